"""The parameters of the Price-Pareto model, and what follows from them alone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..basics.arrays import read_only
from ..basics.parameters import SHARE, Array, PerCommunity, Rule, per_community, refuse, up_to, whole_number
from ..errors import ParameterError
from ..graph.citation_graph import NO_NODES, CitationGraph
from ..model.fitted import Fittable
from ..model.process import parameter
from ..sampling.flows import as_flows
from ..sampling.lengths import checked_variance, length_distributions, spread_of
from ..sampling.room import Demand

DECAY: Rule = ("above 0 and at most 1", lambda q: (q > 0) & (q <= 1))
EXPONENT: Rule = ("above 0 and at most 2", lambda a: (a > 0) & (a <= 2))
MAX_M = 1e9


@dataclass(frozen=True)
class Parameters(Fittable):
    p: PerCommunity = parameter("Number of communities, their probabilities, or exact sizes.")
    m: PerCommunity = parameter("References per node.")
    rho: PerCommunity = parameter("Preferential share of the references.")
    mu: PerCommunity | None = parameter("Share of references that leave a community.", None)
    q: PerCommunity = parameter("Ageing factor per arrival, in (0, 1].", 1.0)
    out_variance: PerCommunity | None = parameter("Variance of the references per node.", None)
    flows: Any = parameter("Where each community's leaving references go, row by row.", None, per_community=False)
    max_degree: int | None = parameter("The most references and citations of one node, together.", None)
    densification: PerCommunity = parameter("With mu or flows: references grow as members to this power.", 1.0)

    def check_parameters(self) -> None:
        communities = self.communities
        count = len(communities)
        self.keep(
            m=per_community("m", self.m, count, up_to(MAX_M)),
            rho=per_community("rho", self.rho, count, SHARE),
            q=per_community("q", self.q, count, DECAY),
            densification=per_community("densification", self.densification, count, EXPONENT),
        )
        if self.mu is not None:
            self.keep(mu=per_community("mu", self.mu, count, SHARE))
            communities.check_mixing(self.mu)
        self.keep(out_variance=checked_variance(self.each("m"), self.out_variance))
        if self.flows is not None:
            self.keep(flows=as_flows(self.flows, count))
            self.flows.check(communities, self.leaving_share)
        if self.densifies and not self.exact_mixing:
            refuse("densification", "1 unless mu or flows is set", self.densification)
        if self.max_degree is not None:
            self.keep(max_degree=whole_number("max_degree", self.max_degree, 1))
            if self.max_degree < self.each("m").max():
                refuse("max_degree", f"at least m, {self.each('m').max():g}, as references count too", self.max_degree)

    @property
    def exact_mixing(self) -> bool:
        """Whether `mu` or `flows` sets the mixing. In the paper it follows from `rho`."""
        return self.mu is not None or self.flows is not None

    @cached_property
    def ages(self) -> bool:
        """Whether any community's `q` is below 1."""
        return bool(self.each("q").min() < 1)

    @cached_property
    def densifies(self) -> bool:
        """Whether reference lists lengthen or shorten as their community grows."""
        return bool((self.each("densification") != 1).any())

    @cached_property
    def _purely_preferential(self) -> bool:
        """Whether every `rho` is 1, and all members of a community set out to make equally many references."""
        return self.out_variance is None and bool((self.each("rho") == 1).all()) and not (self.each("m") % 1).any()

    @cached_property
    def _demand(self) -> Demand | None:
        if not self.exact_mixing:
            return None
        m, exponent = self.each("m"), self.each("densification").clip(min=1e-9)
        spread = spread_of(m, self.out_variance) * np.maximum(exponent, 1 / exponent)
        return Demand(m, self.leaving_share, self.flows, spread, self.max_degree)

    def inflow(self, leaving: Array) -> Array:
        """What each community receives per member, when each member of community j sends out `leaving[j]`."""
        if self.flows is None:
            return self.communities.inflow(leaving)
        (source, target, share), p = self.flows.routes, self.communities.shares
        return np.bincount(target, (p * leaving)[source] * share, len(p)) / np.where(p > 0, p, 1)

    @cached_property
    def leaving_share(self) -> Array:
        """For each community, the share of its references that leave it in a large graph."""
        if not self.exact_mixing:
            return read_only((1 - self.each("rho")) * (1 - self.communities.shares))
        return self.flows.mixing if self.mu is None else self.each("mu")

    @cached_property
    def citation_rates(self) -> tuple[Array, Array]:
        """The accidental and preferential citations, `a` and `b`, that a community gets per new member."""
        m, rho = self.each("m"), self.each("rho")
        accidental_away = np.minimum(self.leaving_share, 1 - rho)
        preferential_away = self.leaving_share - accidental_away
        return (
            read_only(m * (1 - rho - accidental_away) + self.inflow(m * accidental_away)),
            read_only(m * np.maximum(rho - preferential_away, 0) + self.inflow(m * preferential_away)),
        )

    @cached_property
    def length_distributions(self) -> Array:
        """The distribution of each community's out-degrees."""
        return length_distributions(self.each("m"), self.out_variance)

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
        if not multigraph and self.exact_mixing:  # later members make up for the first, as far as there are pairs
            mu = np.clip(self.leaving_share, 1e-100, 1 - 1e-16)
            m = np.minimum(m, np.minimum(sizes / (1 - mu), N / mu) / 2)
        elif not multigraph:  # node t cites at most t others
            m = np.minimum(m, N) * (1 - np.minimum(m, N) / (2 * N))
        return initial.number_of_edges() + (sizes * m).sum() * (1 - initial.number_of_nodes() / N)

    def working_bytes(self, nodes: float, edges: float) -> float:
        return (
            48 * nodes * self.densifies
            + 4 * nodes * (self.max_degree is not None)
            + 4 * (edges + nodes) * self.ages
            + 80 * nodes * min(1, 16 * (1 - self.each("q").min()))
        )
