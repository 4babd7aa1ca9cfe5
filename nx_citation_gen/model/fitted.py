"""A model that knows when it comes from a fit. Its graphs are then replicas, also after it has been saved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..basics.parameters import whole_number
from ..graph.citation_graph import CitationGraph
from .delivery import deliver
from .extensions import Plantable
from .theory.prediction import Scenario

if TYPE_CHECKING:
    from .fitting.replicas import Replicas


@dataclass(frozen=True)
class Fittable(Plantable):
    """Real communities are often too small for their edges at another size. Replicas make room, and are not refused."""

    fitted_nodes: int | None = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fitted_nodes is not None:
            self.keep(fitted_nodes=whole_number("fitted_nodes", self.fitted_nodes, 1))

    def _makes_replicas(self, N: int, multigraph: bool) -> bool:
        """Whether the model is as a fit leaves it: without exact sizes, a cap or the further keywords."""
        if not self.fitted_nodes or self._demand is None or N < 2 or multigraph or self.communities.sizes is not None:
            return False
        return not self._demand.max_degree and self.mu_weight is None and self._planting.plain

    def _new_replicas(self, N: int) -> Replicas:
        from .fitting.replicas import Replicas

        return Replicas(self, N)

    def _replicas(self, N: int) -> Replicas:
        """A loop over seeds sets them up once."""
        replicas = vars(self).get("_last_replicas")
        if replicas is None or replicas.N != N:
            self.keep(_last_replicas=(replicas := self._new_replicas(N)))
        return replicas

    def _check_request(self, N: int) -> None:
        if self._makes_replicas(N, False):
            self._replicas(N)
        else:
            super()._check_request(N)

    def _for_theory(self, scenario: Scenario) -> Scenario:
        if len(scenario.initial) or not self._makes_replicas(scenario.N, scenario.multigraph):
            return super()._for_theory(scenario)
        replicas = self._replicas(scenario.N)
        return replace(scenario, model=replicas.model, replica=replicas.sample)

    def _sample(
        self,
        N: int,
        key: int,
        initial_graph: Any = None,
        multigraph: bool = False,
        latent: bool = False,
        form: str = "arrays",
        grow: Callable[..., CitationGraph] = deliver,
    ) -> CitationGraph:
        if initial_graph is not None or not self._makes_replicas(N := whole_number("N", N), multigraph):
            return super()._sample(N, key, initial_graph, multigraph, latent, form, grow)
        g = self._finished(self._replicas(N).sample(key, multigraph=multigraph, latent=latent, form=form))
        return g.unchecked_copy(model=g.model and self)
