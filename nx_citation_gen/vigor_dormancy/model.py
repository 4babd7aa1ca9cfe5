"""The parameters of the vigorousness-dormancy model."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics import memory
from ..basics.parameters import COUNT, POSITIVE, SHARE, Array, PerCommunity, per_community, refuse
from ..core.model import Model
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..sampling.communities import Communities
from .growth import grow_edges

if TYPE_CHECKING:
    from ..fitting.result import Fit
    from ..theory.prediction import Prediction, Scenario


@dataclass(frozen=True)
class VigorDormancy(Model):
    """The vigorousness-dormancy model, with one field or several.

    The parameters are those of :func:`vigor_dormancy_graph`. They are checked once, here.

    Examples
    --------
    >>> ncg.VigorDormancy(m=5, m0=20, alpha=7).sample(1000, seed=1).number_of_edges()
    4900
    """

    m: PerCommunity
    m0: PerCommunity = field(metadata={"help": "Initial nodes per field, above m."})
    alpha: PerCommunity = field(metadata={"help": "Offset in the deactivation weight; inf is allowed."})
    p: PerCommunity | None = None
    mu: PerCommunity = 0.0

    def __post_init__(self) -> None:
        communities = Communities(1 if self.p is None else self.p)
        count = len(communities)
        self._set(
            communities=communities,
            p=None if self.p is None else communities.p,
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

    @classmethod
    def fit(cls, G: Any, method: str = "likelihood", *, seed: Any = 0) -> Fit:
        """Estimate the parameters of one field from a citation graph.

        As in the paper, ``m = ceil(E / N)`` and ``m0 = N - E / m``.

        Parameters
        ----------
        G : directed NetworkX graph, igraph graph or CitationGraph
            Edges point from the citing node to the cited one.
        method : {"likelihood", "scan"}
            Find alpha by maximum likelihood, or by the paper's scan of simulated graphs.
        seed : integer, random_state, or None, default 0
            For the simulated graphs.

        Raises
        ------
        ParameterError
            If the graph is undirected, or has too few edges or nodes.

        Examples
        --------
        >>> model = ncg.VigorDormancy.fit(ncg.VigorDormancy(5, 20, 12).sample(30_000, seed=1)).model
        >>> model.m, model.m0, 11 < model.alpha[0] < 13
        ((5,), (20,), True)
        """
        from .fit import fit

        return fit(G, method, seed)

    @property
    def leaving_share(self) -> Array:
        """For each field, the share of its references that leave it."""
        return self.each("mu")

    def _initial(self, N: int, initial_graph: Any) -> CitationGraph:
        if initial_graph is not None:
            raise ParameterError("initial_graph needs the Price-Pareto model: a graph does not show who is vigorous")
        m0 = self.each("m0")
        if 1 < N < m0.sum():
            refuse("N", f"at least {m0.sum()}, the number of initial nodes (m0, summed over the fields)", N)
        memory.require("arrays", N, 0)
        community = np.arange(len(m0), dtype=np.int32).repeat(np.minimum(m0, N))[:N]
        return CitationGraph(np.zeros(len(community) + 1, np.int64), np.empty(0, np.int32), community)

    def _size(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> tuple[float, float]:
        return (np.maximum(sizes - self.each("m0"), 0) * self.each("m")).sum(), 0

    def _grow(
        self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool
    ) -> tuple[Array, Array]:
        return grow_edges(self, community, sizes, key)

    def _interchangeable(self, initial: CitationGraph) -> Array:
        position = np.arange(len(initial)) - np.searchsorted(initial.community, initial.community)
        return 2 * initial.community + (position >= self.each("m")[initial.community])

    def _recurrence(self, scenario: Scenario) -> Prediction | None:
        from .theory import recurrence

        return recurrence(self, scenario)

    def _published(self, scenario: Scenario) -> Prediction:
        from .mean_field import Published

        return Published(self, scenario)
