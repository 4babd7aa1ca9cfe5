"""One draw of an LFR graph: choose the degrees, place the nodes, and wire those degrees."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..basics.arrays import row_bounds, stable_order, tail_sums
from ..basics.parameters import Array
from ..native.draws import shuffled, uniforms
from ..native.stream import branch
from ..sampling.planting.request import Planting
from .degrees import PowerLaw
from .ends import CLOSE, ends_to_outliers, even_rest, leaving_ends
from .placement import Places, make_room, place, room, split_degrees
from .wiring import Labels, inner_edges, leaving_edges, mend_repeats, switch_edges

# The errors that a graph may have: as a share, and for small graphs in edges.
MEAN_DEGREE, MIXING, COMMUNITY_MIXING = (0.01, 2), (0.005, 1.5), (0.04, 2.5)
DRAWS, SAME_COVER = 300, 20  # at most so many for a seed, and so many in a row with the same overlapping nodes
ROUNDS = 12  # of making up for the ends that could not leave
CROWDED = 0.7, 0.4, 0.01  # tried in turn: see `leaving_ends`


class Wired(NamedTuple):
    places: Places
    degree: Array  # of each node
    ends: Array


@dataclass(frozen=True, eq=False)
class Plan:
    """What all the graphs of one model and size have in common."""

    sizes: Array  # descending
    groups: list[Array]  # each community's group at each level, from itself to the whole graph
    distribution: PowerLaw
    least_degree: int
    mu: float
    planting: Planting
    least_group: int  # the fewest nodes that a group at level 1 may have

    @cached_property
    def sure_key(self) -> int | None:
        """A fixed key that gives a graph, or None if the request is to be refused."""
        # Small graphs vary more, and cost less.
        tries = (1 if self.planting.plain else 3) + 1000 // (self.distribution.n + 100)
        return next((key for key in range(tries) if self._draw(key, key, None)), None)

    def wired(self, key: int) -> Wired:
        """The first of the key's draws that succeeds, or else that of `sure_key`."""
        assert self.sure_key is not None
        # Who overlaps changes only now and then, or success would favour the draws in which the hubs do.
        keys = ((branch(key, draw), branch(key, draw - draw % SAME_COVER)) for draw in range(DRAWS))
        draws = (self._draw(*pair, branch(key, -2)) for pair in chain(keys, [(self.sure_key, self.sure_key)]))
        return next(filter(None, draws))

    def _draw(self, key: int, cover_key: int, switch_key: int | None) -> Wired | None:
        """None if the degrees find no room. A draw that only tests for room needs no `switch_key`."""
        n, ceiling = self.distribution.n, int(room(self.sizes[0], self.mu))
        degree = self.distribution.sequence(uniforms(branch(key, 0), n), ceiling)
        counts, to_outliers = self._membership_counts(branch(cover_key, 4)), np.zeros(n, np.int64)
        overlap, partition = bool(counts.max() > 1), bool((counts == 1).all())
        if not partition:
            degree[0] -= degree.sum() % 2
            to_outliers = ends_to_outliers(degree, counts == 0, branch(key, 5))
        if (places := place(degree - to_outliers, counts, self.sizes, self.mu, branch(key, 1))) is None:
            return None
        if partition and self.distribution.lowest == self.distribution.highest:
            _make_even(places)
        elif degree[0] > ceiling or not make_room(places, overlap, branch(key, 2)):
            return None
        if overlap and self.least_group and self._group_sizes(places).min() < self.least_group:
            return None
        if partition:
            places.node[:] = np.arange(n)
        for crowded in CROWDED if overlap else CROWDED[:1]:
            if (leaving := self._split(places, crowded, branch(key, 6))) is None:
                return None
            degree = to_outliers + np.bincount(places.node, places.inner + sum(leaving), n).astype(np.int64)
            inner = inner_edges(places.inner, places.community, places.first)
            if inner is None or not self._as_asked(places, degree, leaving):
                return None
            if outer := self._outer_edges(places, leaving, counts, to_outliers, key):
                break
        else:
            return None
        if overlap:
            switch_key = branch(key, 7)  # the switches decide which edges repeat, and so whether the draw succeeds
        if switch_key is not None:
            switch_edges(inner, places.inner, places.first, switch_key)
        inner = places.node[inner]
        if overlap and not mend_repeats(inner, places.inner, places.first, branch(key, 8)):
            return None
        return Wired(places, degree, np.concatenate([inner, *outer]))

    def _membership_counts(self, key: int) -> Array:
        """Each node's number of communities, whatever its degree."""
        counts, several = np.ones(self.distribution.n, np.int64), self.planting.membership_counts(self.distribution.n)
        counts[: self.planting.outlier_count(len(counts))] = 0
        counts[len(counts) - len(several) :] = several
        return shuffled(counts, key)

    def _group_sizes(self, places: Places) -> Array:
        """A node that is in several communities of one group counts once."""
        return np.bincount(np.unique(self.groups[1][places.community].astype(np.int64) << 32 | places.node) >> 32)

    def _split(self, places: Places, crowded: float, key: int) -> list[Array] | None:
        """Set the inner ends of each place, and return those that leave at each level."""
        ends, share, mixings = _by_community(places, places.degree), self.mu, self.planting.mixings(self.mu)
        for _ in range(ROUNDS):
            out = even_rest(ends, share)
            out = np.minimum(out, out.sum() - out)  # no more can leave than the others take
            if out.min() < 0 or out.sum() % 2:
                return None
            split_degrees.over(0, len(ends), places, ends - out, work=len(places.degree))
            if self.planting.plain:
                return [places.degree - places.inner]
            if (leaving := leaving_ends(places, self.groups, mixings, crowded, key)) is None:
                return None
            missing = max(mixings - tail_sums(np.sum(leaving, axis=1)) / max(ends.sum(), 1))
            if missing < CLOSE or share == 1:
                break
            share = min(share + 1.5 * missing, 1)
        # At a level that no edge is to leave, a group with an odd number of ends loses one.
        return [counts * (mixing > 0) for counts, mixing in zip(leaving or (), mixings, strict=True)]

    def _as_asked(self, places: Places, degree: Array, leaving: list[Array]) -> bool:
        """Whole edges can be too coarse for a tiny or regular graph."""
        wanted, out = len(degree) * self.distribution.mean / 2, tail_sums(np.sum(leaving, axis=1)) / 2
        edges, ends = places.inner.sum() / 2 + out[0], _by_community(places, places.degree)
        return (
            degree.min() >= self.least_degree
            and _within(MEAN_DEGREE, degree.sum() / 2 - wanted, wanted)
            and _within(MIXING, out - self.planting.mixings(self.mu) * edges, edges)
            and (
                not self.planting.plain
                or _within(COMMUNITY_MIXING, _by_community(places, leaving[0]) - self.mu * ends, ends)
            )
        )

    def _outer_edges(
        self, places: Places, leaving: list[Array], counts: Array, to_outliers: Array, key: int
    ) -> list[Array] | None:
        """The edges that leave at each level, and those of the outliers."""
        bounds, communities, stubs = row_bounds(counts), places.community[stable_order(places.node)], []
        for level, ends in enumerate(leaving):
            group = self.groups[level + 1][places.community]
            order, labels = stable_order(group), Labels(bounds, self.groups[level][communities])
            stubs.append((places.node[order].repeat(ends[order]), np.bincount(group, ends).astype(np.int64), labels))
        if to_outliers.any():  # all members get one label, so that each of these edges has an outlier
            nodes = np.arange(len(counts), dtype=np.int32)
            labels = Labels(np.arange(len(counts) + 1, dtype=np.int64), np.where(counts, np.int32(-1), nodes))
            stubs.append((nodes.repeat(to_outliers), to_outliers.sum(keepdims=True), labels))
        edges = []
        for kind, arguments in enumerate(stubs):
            if (joined := leaving_edges(*arguments, branch(key, 3 + 10 * kind))) is None:
                return None
            edges.append(joined)
        return edges


def _by_community(places: Places, counts: Array) -> Array:
    return np.add.reduceat(counts, places.first[:-1])


def _within(bound: tuple[float, float], error: Array | float, total: Array | float) -> bool:
    return bool(np.all(abs(error) <= np.maximum(bound[0] * total, bound[1])))


def _make_even(places: Places) -> None:
    """In a regular graph no trade can mend an odd sum, of all degrees or of a community that no edge leaves."""
    ends = _by_community(places, places.degree)
    places.degree[places.first[:-1]] -= ends % 2 * (places.mu * ends < 1)
    places.degree[1] -= places.degree.sum() % 2
