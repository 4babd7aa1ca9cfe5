"""The LFR benchmark for communities of given sizes: draw the degrees, place the nodes, and wire those degrees."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..basics.parameters import SHARE, Array, Rule, number, refuse, whole_number
from ..errors import InfeasibleError, ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.counts import row_bounds
from ..model.base import Model
from ..model.process import Edges, parameter
from ..native.draws import uniforms
from ..native.stream import branch
from ..sampling.rounding import round_at_random
from .degrees import PowerLaw
from .placement import Places, make_room, place, room, split_degrees
from .wiring import inner_edges, leaving_edges, switch_edges

EXPONENT: Rule = ("between 1 and 20", lambda x: 1 <= x <= 20)
# What every graph keeps to, as a share and, for small graphs, in edges.
MEAN_DEGREE, MIXING, COMMUNITY_MIXING = (0.01, 2), (0.005, 1.5), (0.04, 2.5)
# A model is accepted if one of a few fixed keys gives a graph. A seed whose own draws all fail gets that graph.
DRAWS = 300


class Wired(NamedTuple):
    places: Places
    inner: Array
    leaving: Array


@dataclass(frozen=True)
class LFR(Model):
    """The model behind :func:`lfr_citation_graph`: LFR graphs whose communities have the exact sizes `p`.

    `degree_exponent` is that function's ``tau1``, and the other parameters have its names. The power law of the
    degrees ends at `max_degree`. A model whose communities have no room for it is refused when it is first sampled.

    See Also
    --------
    lfr_citation_graph, power_law_sizes

    Examples
    --------
    >>> ncg.LFR([32] * 4, 2, 0.25, max_degree=16, average_degree=16).sample(128, seed=1).number_of_edges()
    1024
    """

    p: Any
    degree_exponent: float = parameter("The exponent of LFR's power law of degrees.")
    mu: float = parameter("The share of edges that leave a community.")
    max_degree: int = parameter("The highest degree.")
    average_degree: float | None = parameter("LFR's mean degree.", None)
    min_degree: int | None = parameter("LFR's lowest degree, in place of the mean.", None)

    def check_parameters(self) -> None:
        if (sizes := self.communities.sizes) is None or not sizes.all():
            refuse("p", "the exact sizes of the communities, each 1 or more", self.p)
        if (self.average_degree is None) == (self.min_degree is None):
            raise ParameterError("give exactly one of min_degree and average_degree")
        highest = whole_number("max_degree", self.max_degree, 1, sizes.sum() - 1)
        self.keep(degree_exponent=number("degree_exponent", self.degree_exponent, EXPONENT), max_degree=highest)
        self.keep(mu=number("mu", self.mu, SHARE))
        self.communities.check_mixing(self.mu)
        if self.min_degree is None:
            possible: Rule = f"from 1 to max_degree = {highest}", lambda x: 1 <= x <= highest
            self.keep(average_degree=number("average_degree", self.average_degree, possible))
        else:
            self.keep(min_degree=whole_number("min_degree", self.min_degree, 1, highest))

    @property
    def leaving_share(self) -> Array:
        """The mixing of each community, over both ends of its edges."""
        return self.each("mu")

    def expected_edges(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> float:
        return sizes.sum() * self._degrees.mean / 2

    def working_bytes(self, nodes: float, edges: float) -> float:
        return 100 * nodes + 50 * edges

    def grow(self, community: Array, sizes: Array, key: int, initial: CitationGraph, multigraph: bool) -> Edges:
        if self.sure_key is None:
            raise InfeasibleError(
                f"these communities have no room for degrees up to {self.max_degree} with mu = {self.mu:g}; "
                "lower max_degree, or make the sizes larger or more equal"
            )
        keys = chain((branch(key, draw) for draw in range(DRAWS)), [self.sure_key])
        places, inner, leaving = next(filter(None, map(self._wired, keys)))
        switch_edges(inner, places.inner, places.first, branch(key, -2))
        # The order of arrival follows the degrees alone, or it would tell more about the communities than the graph
        # does. It therefore replaces the order that was given.
        arrivals = ((1 + uniforms(branch(key, -1), len(community))) / places.degree).argsort()
        community[:] = self._largest_first[places.community[arrivals]]
        time = np.empty_like(arrivals)
        time[arrivals] = np.arange(len(time))
        one, other = time[np.append(inner, leaving)].reshape(-1, 2).T
        citing = np.maximum(one, other)
        cited = np.sort(citing << 32 | np.minimum(one, other)).astype(np.int32)
        indptr = row_bounds(np.bincount(citing, minlength=len(time)))
        return Edges(indptr, cited, facts={"simple": True, "in_time_order": True})

    @cached_property
    def _degrees(self) -> PowerLaw:
        return PowerLaw(sum(self.p), self.degree_exponent, self.average_degree, self.min_degree, self.max_degree)

    @cached_property
    def _largest_first(self) -> Array:
        return np.argsort(-self.each("p"), kind="stable")

    @cached_property
    def sure_key(self) -> int | None:
        """A fixed key that gives a graph, or None if the model is to be refused.

        :meta private:
        """
        tries = 1 + 1000 // (sum(self.p) + 100)  # small graphs vary more, and cost less
        return next((key for key in range(tries) if self._wired(key)), None)

    def _wired(self, key: int) -> Wired | None:
        """One draw of the graph, or None if its degrees find no room."""
        sizes, mu, distribution = self.each("p")[self._largest_first], self.mu, self._degrees
        n, ceiling = distribution.n, int(room(sizes[0], mu))
        degrees = distribution.sequence(uniforms(branch(key, 0), n), ceiling)
        places = place(degrees, sizes, mu, branch(key, 1))
        if distribution.lowest == distribution.highest:
            _make_even(places)
        elif degrees[0] > ceiling or not make_room(places, branch(key, 2)):
            return None
        ends = np.add.reduceat(places.degree, places.first[:-1])
        leaving = ends - 2 * round_at_random(((1 - mu) * ends / 2).round(9), 0.5)
        leaving = np.minimum(leaving, leaving.sum() - leaving)  # no more can leave than the others take
        if not self._as_asked(places.degree, ends, leaving):
            return None
        split_degrees(places, ends - leaving)
        inner = inner_edges(places.inner, places.community, places.first)
        outer = leaving_edges(places.degree - places.inner, places.community, branch(key, 3))
        return None if inner is None or outer is None else Wired(places, inner, outer)

    def _as_asked(self, degree: Array, ends: Array, leaving: Array) -> bool:
        """Whole edges can be too coarse for a tiny or regular graph."""
        edges, wanted = ends.sum() / 2, len(degree) * self._degrees.mean / 2
        return bool(
            degree.min() >= (self.min_degree or 1)
            and edges % 1 == 0 <= leaving.min()
            and _within(MEAN_DEGREE, edges - wanted, wanted)
            and _within(MIXING, leaving.sum() / 2 - self.mu * edges, edges)
            and _within(COMMUNITY_MIXING, leaving - self.mu * ends, ends)
        )


def _within(bound: tuple[float, float], error: Array | float, total: Array | float) -> bool:
    return bool(np.all(abs(error) <= np.maximum(bound[0] * total, bound[1])))


def _make_even(places: Places) -> None:
    """In a regular graph no trade can mend an odd sum, of all degrees or of a community that no edge leaves."""
    ends = np.add.reduceat(places.degree, places.first[:-1])
    places.degree[places.first[:-1]] -= ends % 2 * (places.mu * ends < 1)
    places.degree[1] -= places.degree.sum() % 2
