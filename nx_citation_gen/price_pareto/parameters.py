"""The parameters of the Price-Pareto model, and what follows from them alone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics.arrays import read_only
from ..basics.parameters import SHARE, Array, PerCommunity, Rule, number, per_community, refuse, up_to
from ..core.model import Model
from ..errors import ParameterError
from ..graph.citation_graph import NO_NODES, CitationGraph
from ..sampling.lengths import check_variance, length_laws
from ..sampling.process import parameter

if TYPE_CHECKING:
    pass

DECAY: Rule = ("above 0 and at most 1", lambda q: 0 < q <= 1)
MAX_M = 1e9
MAX_VARIANCE = 1e12


@dataclass(frozen=True)
class Parameters(Model):
    p: PerCommunity = parameter("Number of communities, their probabilities, or exact sizes.")
    m: PerCommunity = parameter("References per node.")
    rho: PerCommunity = parameter("Preferential share of the references.")
    mu: PerCommunity | None = parameter("Share of references that leave a community.", None)
    q: float = parameter("Ageing factor per arrival, in (0, 1].", 1.0)
    out_variance: PerCommunity | None = parameter("Variance of the references per node.", None)

    def check_parameters(self) -> None:
        communities = self.communities
        count = len(communities)
        self.keep(
            m=per_community("m", self.m, count, up_to(MAX_M)),
            rho=per_community("rho", self.rho, count, SHARE),
            q=number("q", self.q, DECAY),
        )
        if self.mu is not None:
            self.keep(mu=per_community("mu", self.mu, count, SHARE))
            communities.check_mixing(self.mu)
        if self.out_variance is not None:
            self.keep(out_variance=per_community("out_variance", self.out_variance, count, up_to(MAX_VARIANCE)))
            check_variance(self.each("m"), self.each("out_variance"))

    @cached_property
    def leaving_share(self) -> Array:
        """For each community, the share of its references that leave it in a large graph."""
        if self.mu is None:
            return read_only((1 - self.each("rho")) * (1 - self.communities.shares))
        return self.each("mu")

    @cached_property
    def citation_rates(self) -> tuple[Array, Array]:
        """The accidental and preferential citations, `a` and `b`, that a community gets per new member."""
        m, rho = self.each("m"), self.each("rho")
        accidental_away = np.minimum(self.leaving_share, 1 - rho)
        preferential_away = self.leaving_share - accidental_away
        return (
            read_only(m * (1 - rho - accidental_away) + self.communities.inflow(m * accidental_away)),
            read_only(m * np.maximum(rho - preferential_away, 0) + self.communities.inflow(m * preferential_away)),
        )

    @cached_property
    def length_laws(self) -> Array:
        """The law of each community's list lengths."""
        return read_only(length_laws(self.each("m"), None if self.out_variance is None else self.each("out_variance")))

    def starting_graph(self, N: int, initial_graph: Any) -> CitationGraph:
        if initial_graph is None:
            return NO_NODES
        from ..graph.intake import as_initial_graph

        initial = as_initial_graph(initial_graph, len(self.communities), self.labels)
        if initial.number_of_nodes() > N:
            refuse("N", f"at least {initial.number_of_nodes()}, the size of initial_graph", N)
        return initial

    def expected_edges(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> float:
        if initial.multigraph and not multigraph:
            raise ParameterError(
                "initial_graph has repeated edges, which a simple graph would lose; "
                "pass create_using=nx.MultiDiGraph (to sample: multigraph=True), or remove them"
            )
        N, m = max(sizes.sum(), 1), self.each("m")
        if not multigraph:  # node t cites at most t others
            m = np.minimum(m, N) * (1 - np.minimum(m, N) / (2 * N))
        return initial.number_of_edges() + (sizes * m).sum() * (1 - initial.number_of_nodes() / N)

    def working_bytes(self, nodes: float, edges: float) -> float:
        return 4 * (edges + nodes) * (self.q < 1) + 80 * nodes * min(1, 16 * (1 - self.q))
