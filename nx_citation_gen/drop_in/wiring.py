"""Simple random graphs with exactly the given degrees: inside each community, and between the communities.

An array of `ends` lists edges as their nodes, two by two.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import row_bounds
from ..basics.parameters import Array
from ..native.draws import shuffle_rows, shuffled
from ..native.kernel import Kernel
from ..native.primitives import below, bisect, helper
from ..native.stream import branch
from ..native.types import Int8s, Int32s, Int64s

SWITCHES = 10  # tried for each inner edge
STEPS = 100  # for each leaving or repeated edge, after which the search for partners ends
CELLS = 16  # for each edge, in a table of pairs


class Pairs(NamedTuple):
    """Counts the edges between the pairs of `nodes` nodes from `first` on, in `cells` cells from the table's start.

    In a sparse graph pairs share cells. A few free ones then look taken, which costs only another draw.
    """

    table: Int8s
    cells: int
    first: int
    nodes: int


class Labels(NamedTuple):
    """Node `v` has ``labels[bounds[v]:bounds[v + 1]]``. Nodes that share one are not to be joined."""

    bounds: Int64s
    labels: Int32s


def inner_edges(degree: Array, community: Array, first: Array) -> Array | None:
    """Some graph inside each community, which has the nodes from its `first` on. None only if there is none."""
    node = np.lexsort((-degree, community))
    ends, last = np.empty(degree.sum(), np.int32), np.empty(degree.max() + 1, np.int64)
    arrays = first, row_bounds(degree)[first], node, degree[node], last, ends
    return ends if _havel_hakimi.over(0, len(first) - 1, *arrays, work=len(ends)) else None


def switch_edges(ends: Array, degree: Array, first: Array, key: int) -> None:
    """Make those graphs random, keeping their degrees."""
    bounds = row_bounds(degree)[first]
    table = np.zeros(_cells(np.diff(bounds).max()), np.int8)
    _switch.over(0, len(first) - 1, key, first, bounds, table, ends, work=SWITCHES * len(ends) / 2)


def mend_repeats(ends: Array, degree: Array, first: Array, key: int) -> bool:
    """Two nodes may have been joined in each of two communities. Switch those edges away; False if some remain."""
    bounds, pairs, repeats = row_bounds(degree)[first], _no_pairs(ends, int(ends.max(initial=0)) + 1), _repeats(ends)
    _count.over(0, len(ends) // 2, pairs, ends, work=len(ends))
    _mend.over(0, len(repeats), key, repeats, bounds, pairs, ends, work=STEPS * len(repeats))
    return not len(_repeats(ends))


def leaving_edges(ends: Array, lengths: Array, apart: Labels, key: int) -> Array | None:
    """Match the ends at random within stretches of these lengths. None if the search finds no simple graph."""
    bounds, edges = row_bounds(lengths), len(ends) // 2
    if len(lengths) == 1:
        shuffled(ends, branch(key, 0))
    else:
        shuffle_rows(bounds, ends, branch(key, 0))
    steps = np.array([STEPS * (edges + 100)], np.int64)
    arrays = bounds, apart, _no_pairs(ends, len(apart.bounds) - 1), steps, ends
    return ends if _join.over(0, edges, branch(key, 1), *arrays, work=len(ends)) else None


def _no_pairs(ends: Array, nodes: int) -> Pairs:
    return Pairs(np.zeros(_cells(len(ends)), np.int8), _cells(len(ends)), 0, nodes)


def _repeats(ends: Array) -> Array:
    """Where each edge starts whose nodes are joined more than once."""
    pairs = np.minimum(ends[::2], ends[1::2]).astype(np.int64) << 32 | np.maximum(ends[::2], ends[1::2])
    ordered = np.sort(pairs)
    repeated = np.append(ordered[1:][ordered[1:] == ordered[:-1]], 2**62)
    return 2 * np.flatnonzero(repeated[np.searchsorted(repeated, pairs)] == pairs).astype(np.int64)


@Kernel
def _havel_hakimi(
    start: int, stop: int, first: Int64s, bounds: Int64s, node: Int64s, needs: Int64s, last: Int64s, ends: Int32s
) -> bool:
    """Each node joins those that need the most edges. Among equals it takes the last, so `needs` stays descending."""
    for community in range(start, stop):
        end, members = bounds[community], range(first[community], first[community + 1])
        for rank in members:
            for need in range(needs[rank] + 1):
                last[need] = rank  # the last node that needs at least so many
        for rank in members:
            if needs[rank] and rank + needs[rank] > last[1]:
                return False
            for partner in range(rank + needs[rank], rank, -1):
                need = needs[partner]
                ends[end], ends[end + 1] = node[rank], node[last[need]]
                needs[last[need]] -= 1
                last[need] -= 1
                end += 2
    return True


@Kernel
def _switch(start: int, stop: int, key: int, first: Int64s, bounds: Int64s, table: Int8s, ends: Int32s) -> None:
    """Each edge in turn tries to swap an end with a random one."""
    for community in range(start, stop):
        low, high = bounds[community], bounds[community + 1]
        pairs = Pairs(table, _cells(high - low), first[community], first[community + 1] - first[community])
        for end in range(low, high, 2):
            table[_cell(pairs, ends[end], ends[end + 1])] += 1
        for sweep in range(SWITCHES):
            for end in range(low + sweep % 2, high, 2):
                _swap(pairs, ends, end, low + below(branch(key, SWITCHES * end + sweep), high - low))
        for end in range(low, high, 2):
            table[_cell(pairs, ends[end], ends[end + 1])] = 0


@Kernel
def _count(start: int, stop: int, pairs: Pairs, ends: Int32s) -> None:
    for edge in range(start, stop):
        pairs.table[_cell(pairs, ends[2 * edge], ends[2 * edge + 1])] += 1


@Kernel
def _mend(start: int, stop: int, key: int, repeats: Int64s, bounds: Int64s, pairs: Pairs, ends: Int32s) -> None:
    for index in range(start, stop):
        end = repeats[index]
        for step in range(STEPS):
            if pairs.table[_cell(pairs, ends[end], ends[end + 1])] > 1:
                _swap(pairs, ends, end, _any_end(bounds, end, branch(key, STEPS * index + step)))


@helper
def _swap(pairs: Pairs, ends: Int32s, end: int, other: int) -> None:
    """Two ends change places, unless that makes a loop or repeats an edge."""
    table, u, v, x, y = pairs.table, ends[end], ends[end ^ 1], ends[other], ends[other ^ 1]
    one, two = _cell(pairs, x, v), _cell(pairs, u, y)
    if (x != v) & (u != y) & (table[one] == 0) & (table[two] == 0):
        table[_cell(pairs, u, v)] -= 1
        table[_cell(pairs, x, y)] -= 1
        table[one] += 1
        table[two] += 1
        ends[end], ends[other] = x, u


@Kernel
def _join(
    start: int, stop: int, key: int, bounds: Int64s, apart: Labels, pairs: Pairs, steps: Int64s, ends: Int32s
) -> bool:
    """While two ends cannot be joined, one of them takes a random end, and so frees that end's mate."""
    for edge in range(start, stop):
        while not _can_join(pairs, apart, ends[2 * edge], ends[2 * edge + 1]):
            steps[0] -= 1
            if steps[0] < 0:
                return False
            draw = branch(key, steps[0])
            end, other = 2 * edge + (draw & 1), _any_end(bounds, 2 * edge, draw)
            if _can_join(pairs, apart, ends[end], ends[other]):
                if other < 2 * edge:  # its edge was already made
                    pairs.table[_cell(pairs, ends[other], ends[other ^ 1])] -= 1
                    pairs.table[_cell(pairs, ends[other], ends[end])] += 1
                    ends[end], ends[other ^ 1] = ends[other ^ 1], ends[end]
                else:
                    ends[end ^ 1], ends[other] = ends[other], ends[end ^ 1]
        pairs.table[_cell(pairs, ends[2 * edge], ends[2 * edge + 1])] += 1
    return True


@helper
def _any_end(bounds: Int64s, end: int, key: int) -> int:
    """A uniform end from the same stretch as this one."""
    after = bisect(bounds, end + 1, 0, len(bounds))
    return bounds[after - 1] + below(key, bounds[after] - bounds[after - 1])


@helper
def _can_join(pairs: Pairs, apart: Labels, u: int, v: int) -> bool:
    shared = False
    for own in range(apart.bounds[u], apart.bounds[u + 1]):
        for theirs in range(apart.bounds[v], apart.bounds[v + 1]):
            shared |= apart.labels[own] == apart.labels[theirs]
    return not shared and pairs.table[_cell(pairs, u, v)] == 0


@helper
def _cells(ends: int) -> int:
    return CELLS * ends // 2 + 2**14


@helper
def _cell(pairs: Pairs, u: int, v: int) -> int:
    pair = (min(u, v) - pairs.first) * pairs.nodes + max(u, v) - pairs.first
    return pair if pairs.nodes**2 <= pairs.cells else below(branch(0, pair), pairs.cells)
