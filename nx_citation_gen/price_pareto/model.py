"""The parameters of the Price-Pareto model."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics.parameters import SHARE, Array, PerCommunity, Rule, number, per_community, refuse, up_to
from ..core.model import Model
from ..errors import ParameterError
from ..graph.citation_graph import NO_NODES, CitationGraph
from ..sampling.communities import Communities
from ..sampling.lengths import check_variance, length_laws
from .growth.layout import grow_edges

if TYPE_CHECKING:
    from ..fitting.result import Fit
    from ..theory.prediction import Prediction, Scenario

DECAY: Rule = ("above 0 and at most 1", lambda q: 0 < q <= 1)
MAX_M = 1e9
MAX_VARIANCE = 1e12


@dataclass(frozen=True)
class PricePareto(Model):
    """The Price-Pareto model with communities.

    The parameters are those of :func:`community_price_pareto_graph`. They are checked once, here.

    Examples
    --------
    >>> model = ncg.PricePareto(p=[0.3, 0.7], m=5, rho=0.5, mu=0.2)
    >>> model.sample(1000, seed=1).number_of_nodes()
    1000
    >>> model.expected_mixing()
    0.2
    """

    p: PerCommunity = field(metadata={"help": "Number of communities, their probabilities, or exact sizes."})
    m: PerCommunity = field(metadata={"help": "References per node."})
    rho: PerCommunity = field(metadata={"help": "Preferential share of the references."})
    mu: PerCommunity | None = field(default=None, metadata={"help": "Share of references that leave a community."})
    q: float = field(default=1.0, metadata={"help": "Ageing factor per arrival, in (0, 1]."})
    out_variance: PerCommunity | None = field(default=None, metadata={"help": "Variance of the references per node."})

    def __post_init__(self) -> None:
        communities = Communities(self.p)
        count = len(communities)
        self._set(
            communities=communities,
            p=communities.p,
            m=per_community("m", self.m, count, up_to(MAX_M)),
            rho=per_community("rho", self.rho, count, SHARE),
            q=number("q", self.q, DECAY),
        )
        if self.mu is not None:
            self._set(mu=per_community("mu", self.mu, count, SHARE))
            communities.check_mixing(self.mu)
        if self.out_variance is not None:
            self._set(out_variance=per_community("out_variance", self.out_variance, count, up_to(MAX_VARIANCE)))
            check_variance(self.each("m"), self.each("out_variance"))

    @classmethod
    def fit(
        cls, G: Any, community: Any = "community", method: str = "calibrated", *, decay: bool = False, seed: Any = 0
    ) -> Fit:
        """Estimate the parameters from a citation graph.

        Parameters
        ----------
        G : directed NetworkX graph, igraph graph or CitationGraph
            Edges point from the citing node to the cited one.
        community : str, mapping, list of sets or None
            A node attribute, labels by node, a partition, ``"leiden"`` to detect one, or None for one
            community. Nodes without a label are left out.
        method : {"calibrated", "gini", "intra", "indegree", "msle"}
            The default makes replicas match the graph. The others are the paper's: equations 19, 20 and 21,
            and the least squares of appendix A.
        decay : bool, default False
            With ``"msle"``, fit `q` too.
        seed : integer, random_state, or None, default 0
            For Leiden, the calibration runs and the restarts.

        Raises
        ------
        ParameterError
            If the graph is undirected, or has no labelled edge.

        Examples
        --------
        >>> g = ncg.PricePareto(2, 5, [0.3, 0.6], mu=0.2).sample(30_000, seed=1)
        >>> [round(rho, 1) for rho in ncg.PricePareto.fit(g).model.rho]
        [0.3, 0.6]
        """
        from .fitting.fit import fit

        return fit(G, community, method, decay, seed)

    @cached_property
    def leaving_share(self) -> Array:
        """For each community, the share of its references that leave it in a large graph."""
        if self.mu is None:
            return (1 - self.each("rho")) * (1 - self.communities.shares)
        return self.each("mu")

    @cached_property
    def citation_rates(self) -> tuple[Array, Array]:
        """The accidental and preferential citations, `a` and `b`, that a community gets per new member."""
        m, rho = self.each("m"), self.each("rho")
        accidental_away = np.minimum(self.leaving_share, 1 - rho)
        preferential_away = self.leaving_share - accidental_away
        return (
            m * (1 - rho - accidental_away) + self.communities.inflow(m * accidental_away),
            m * np.maximum(rho - preferential_away, 0) + self.communities.inflow(m * preferential_away),
        )

    @cached_property
    def _length_laws(self) -> Array:
        return length_laws(self.each("m"), None if self.out_variance is None else self.each("out_variance"))

    def _initial(self, N: int, initial_graph: Any) -> CitationGraph:
        if initial_graph is None:
            return NO_NODES
        from ..graph.intake import as_initial_graph

        initial = as_initial_graph(initial_graph, len(self.communities))
        if initial.number_of_nodes() > N:
            refuse("N", f"at least {initial.number_of_nodes()}, the size of initial_graph", N)
        return initial

    def _size(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> tuple[float, float]:
        if initial.multigraph and not multigraph:
            raise ParameterError(
                "initial_graph has repeated edges, which a simple graph would lose; "
                "pass create_using=nx.MultiDiGraph (to sample: multigraph=True), or remove them"
            )
        N, m = max(sizes.sum(), 1), self.each("m")
        if not multigraph:  # node t cites at most t others
            m = np.minimum(m, N) * (1 - np.minimum(m, N) / (2 * N))
        edges = initial.number_of_edges() + (sizes * m).sum() * (1 - initial.number_of_nodes() / N)
        return edges, 4 * (edges + N) * (self.q < 1) + 80 * N * min(1, 16 * (1 - self.q))

    def _grow(
        self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool
    ) -> tuple[Array, Array]:
        return grow_edges(self, community, sizes, key, initial, not multigraph)

    def _recurrence(self, scenario: Scenario) -> Prediction | None:
        from .theory.recurrence import recurrence

        return recurrence(self, scenario)

    def _published(self, scenario: Scenario) -> Prediction:
        from .theory.mean_field import Published

        return Published(self, scenario)
