"""The parameters of the vigorousness-dormancy model, and what follows from them alone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..basics import memory
from ..basics.arrays import starts_of
from ..basics.parameters import COUNT, POSITIVE, SHARE, Array, PerCommunity, per_community, refuse
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph, edgeless
from ..graph.counts import ranks_within
from ..model.extensions import Weighted
from ..model.process import parameter
from ..native.draws import shuffled
from ..native.stream import branch

# Below this, alpha changes no probability that a float can hold, and 1 / alpha could overflow.
SMALLEST_ALPHA = 1e-100


@dataclass(frozen=True)
class Parameters(Weighted):
    m: PerCommunity
    m0: PerCommunity = parameter("Initial nodes per field, above m.")
    alpha: PerCommunity = parameter("Offset in the deactivation weight; inf is allowed.")
    p: PerCommunity | None = None
    mu: PerCommunity = 0.0

    def check_parameters(self) -> None:
        communities = self.communities
        count = len(communities)
        self.keep(
            m=per_community("m", self.m, count, COUNT, int),
            m0=per_community("m0", self.m0, count, COUNT, int),
            alpha=per_community("alpha", self.alpha, count, POSITIVE),
            mu=per_community("mu", self.mu, count, SHARE),
        )
        m, m0, mu = self.each("m"), self.each("m0"), self.each("mu")
        for index in np.flatnonzero(m0 <= m)[:1]:
            refuse("m0", f"greater than m = {m[index]}, so that a dormant node can wake", m0[index])
        communities.check_mixing(self.mu)
        others = m.sum() - m
        for index in np.flatnonzero(mu * m > others + 1e-9)[:1]:
            rule = f"at most {others[index] / m[index]:.10g} for field {index}, "
            refuse("mu", rule + f"as the other fields have {others[index]} vigorous nodes", mu[index])

    @property
    def leaving_share(self) -> Array:
        """For each field, the share of its references that leave it."""
        return self.each("mu")

    @cached_property
    def _layout(self) -> tuple[int, int, int, Array, Array, Array]:
        """The initial and the vigorous nodes, the highest `m`, and three of the kernel's `Fields`, for any N."""
        m, alpha = self.each("m"), np.maximum(self.each("alpha"), SMALLEST_ALPHA)
        counts = int(self.each("m0").sum()), int(m.sum()), int(m.max())
        return *counts, starts_of(m), np.minimum(alpha, 1), 1 / np.maximum(alpha, 1)

    def starting_graph(self, N: int, initial_graph: Any) -> CitationGraph:
        if initial_graph is not None:
            raise ParameterError("initial_graph needs the Price-Pareto model: a graph does not show who is vigorous")
        m0 = self.each("m0")
        if 1 < N < m0.sum():
            refuse("N", f"at least {m0.sum()}, the number of initial nodes (m0, summed over the fields)", N)
        memory.require("arrays", N, 0)
        community = np.arange(len(m0), dtype=np.int32).repeat(np.minimum(m0, N))[:N]
        return edgeless(community)

    def expected_edges(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> float:
        return (np.maximum(sizes - self.each("m0"), 0) * self.each("m")).sum()

    def interchangeable_nodes(self, initial: CitationGraph) -> Array:
        position = ranks_within(initial.community, len(self.communities))
        return 2 * initial.community + (position >= self.each("m")[initial.community])

    def _assign(self, N: int, key: int, initial: CitationGraph) -> tuple[Array, Array]:
        """The vigorous initial nodes come first, then the dormant ones. Both are shuffled, so ids tell no field."""
        m, m0 = self.each("m"), self.each("m0")
        if len(m) == 1 or N < 2:
            return super()._assign(N, key, initial)
        fields = np.arange(len(m), dtype=np.int32)
        parts = [shuffled(fields.repeat(counts), branch(key, -1 - part)) for part, counts in enumerate([m, m0 - m])]
        return self.communities.assign(N, key, np.concatenate(parts))
