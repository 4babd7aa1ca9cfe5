"""The keywords that the package's own models share: weights, and overlap, outliers and levels."""

from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

from ..basics.parameters import SHARE, Array, number, up_to
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..sampling.planting.request import Planting, checked_planting
from ..sampling.routes import make_routes
from ..truth.truth import Truth
from .base import Model
from .theory.prediction import Scenario

NEARLY_ALL = 0.99  # of the edges: what is promised with any of these keywords
SMALL = 200_000  # edges; with fewer, chance matters, and a trial graph costs little


def checked_weights(mu_weight: Any, beta: Any) -> dict[str, Any]:
    mu_weight = None if mu_weight is None else number("mu_weight", mu_weight, SHARE)
    return {"mu_weight": mu_weight, "beta": number("beta", beta, up_to(5))}


def keyword(help: str, default: Any) -> Any:
    return field(default=default, metadata={"help": help, "per_community": False, "optional": True})


@dataclass(frozen=True)
class Weighted(Model):
    """A model whose graphs can have weights."""

    _: KW_ONLY
    mu_weight: float | None = keyword("Give the edges weights, with this share of them on the leaving edges.", None)
    beta: float = keyword("With weights: a node's strength is its degree to this power.", 1.5)

    def __post_init__(self) -> None:
        self.keep(**checked_weights(self.mu_weight, self.beta))
        super().__post_init__()

    @property
    def _promised_edges(self) -> float:
        return super()._promised_edges if self.mu_weight is None else NEARLY_ALL

    def _finished(self, g: CitationGraph) -> CitationGraph:
        if self.mu_weight is None:
            return g
        from ..sampling.weights import with_weights

        return with_weights(g, self.mu_weight, self.beta)

    def _for_theory(self, scenario: Scenario) -> Scenario:
        """Weights have no bearing on the degrees."""
        scenario = super()._for_theory(scenario)
        return scenario if self.mu_weight is None else replace(scenario, model=replace(self, mu_weight=None))

    def _needs_trial(self, sizes: Array, initial: CitationGraph) -> bool:
        if self.mu_weight is None:
            return False
        if "weight" in initial.edge_data:
            raise ParameterError("mu_weight would replace the weights of initial_graph; leave it out, or remove them")
        if self.leaving_share is None or self.expected_edges(sizes, initial, False) < SMALL:
            return True
        mu = sizes @ self.leaving_share / sizes.sum()
        return not mu / 3 <= self.mu_weight <= mu or mu > 0.7


@dataclass(frozen=True)
class Plantable(Weighted):
    """A model whose communities can overlap, leave nodes out, and form groups."""

    _: KW_ONLY
    overlap: float = keyword("Share of the nodes that are in several communities.", 0.0)
    memberships: Any = keyword("Their number of communities, or the probabilities of 2, 3, ...", 2)
    outliers: float = keyword("Share of the nodes that are in no community.", 0.0)
    levels: Any = keyword("Coarser levels as GROUPS,MU with ; between them. GROUPS may list each one's parent.", None)

    def __post_init__(self) -> None:
        self.keep(**self._planting._asdict())
        super().__post_init__()
        if not self._planting.plain:
            self._planting.check(len(self.communities), self._finest_mixing())

    def _finest_mixing(self) -> float:
        if self._demand is None:
            raise ParameterError("overlap, outliers and levels need mu or flows, which set the mixing")
        return self._demand.mixing(self.communities.shares)

    @cached_property
    def _planting(self) -> Planting:
        return checked_planting(self.overlap, self.memberships, self.outliers, self.levels)

    @property
    def _outlier_share(self) -> float:
        return self._planting.outliers

    @property
    def _promised_edges(self) -> float:
        return super()._promised_edges if self._planting.plain else NEARLY_ALL

    def _needs_trial(self, sizes: Array, initial: CitationGraph) -> bool:
        if self._planting.plain or self._demand is None:
            return super()._needs_trial(sizes, initial)
        if len(initial):
            raise ParameterError("an initial_graph cannot be continued with overlap, outliers or levels")
        from ..sampling.planting.plant import is_easy

        hard = float(sizes @ self._demand.m) < SMALL or not is_easy(self._planting, self._demand, sizes)
        return hard or super()._needs_trial(sizes, initial)

    def _plant(
        self, community: Array, sizes: Array, indptr: Array, indices: Array, simple: bool, key: int
    ) -> tuple[Truth, Array]:
        from ..sampling.planting.plant import plant

        assert self._demand is not None
        routes = make_routes(self._demand.flows, community, sizes)
        outliers_of = self.communities.outliers_of(len(community))
        return plant(self._planting, self._demand, routes, outliers_of, indptr, indices, simple, key)
