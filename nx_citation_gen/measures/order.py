"""An order of publication for a graph that may have cycles: the heuristic of Eades, Lin and Smyth (1993).

Nodes are taken away one by one. One that cites none of the rest is the oldest of them, and one that none of the
rest cites is the newest. Failing both, the newest is the one whose references most outnumber its citations.
"""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.counts import STEP
from ..native.kernel import Kernel
from ..native.primitives import helper
from ..native.types import Int32s, Int64s
from .adjacency import Adjacency, citations, references

UNPLACED = -1
GONE, CERTAIN = -(2**62), 2**30  # a priority below all others, and a surplus of references above all others


class Remaining(NamedTuple):
    """The nodes that have no place yet."""

    references: Int64s  # of each node, to others of them
    citations: Int64s
    lot: Int64s  # each node's number in the draw that settles ties
    tournament: Int64s  # a binary tree of maxima, whose leaf N + v is the priority of node v


def eades_order(g: CitationGraph) -> Array:
    """Each node's place, from 0 for the oldest. In an acyclic graph, every edge points to an earlier place.

    Ties are broken by a fixed random draw. Breaking them by id would favour graphs whose nodes are numbered by age.
    """
    N = len(g)
    if g.in_time_order:
        return np.arange(N, dtype=np.int32)
    sources = g.sources()
    loops = np.bincount(sources[sources == g.indices], minlength=N)
    lot, holder = np.random.default_rng(0).permutation(N), np.empty(N, np.int32)
    holder[lot] = np.arange(N)
    remaining = Remaining(g.out_degree() - loops, g.in_degree() - loops, lot, np.full(2 * N, GONE, np.int64))
    place, oldest_placed = np.full(N, UNPLACED, np.int32), np.zeros(1, np.int64)
    _enter.over(0, N, remaining, work=N)
    arrays = references(g), citations(g), remaining, holder, oldest_placed, place
    _place.over(0, N, *arrays, work=N + 20 * STEP * len(sources))
    return place


def back_edges(g: CitationGraph) -> Array:
    """For each edge, whether it points against Eades' order. Without these, the graph is acyclic."""
    place = eades_order(g)
    return place[g.indices] >= place.repeat(g.out_degree())


@Kernel
def _enter(start: int, stop: int, remaining: Remaining) -> None:
    for node in range(start, stop):
        _rerank(remaining, node)


@Kernel
def _place(
    start: int,
    stop: int,
    cited: Adjacency,
    citing: Adjacency,
    remaining: Remaining,
    holder: Int32s,
    oldest_placed: Int64s,
    place: Int32s,
) -> None:
    for placed in range(start, stop):
        node = holder[remaining.tournament[1] & 0xFFFFFFFF]
        if remaining.references[node] == 0:
            place[node] = oldest_placed[0]
            oldest_placed[0] += 1
        else:
            place[node] = len(place) - 1 - (placed - oldest_placed[0])
        _set_priority(remaining.tournament, len(place) + node, GONE)
        _unlink(node, cited, remaining.citations, remaining, place)
        _unlink(node, citing, remaining.references, remaining, place)


@helper
def _unlink(node: int, links: Adjacency, counts: Array, remaining: Remaining, place: Array) -> None:
    for edge in range(links.indptr[node], links.indptr[node + 1]):
        neighbour = links.indices[edge]
        if place[neighbour] == UNPLACED:
            counts[neighbour] -= 1
            _rerank(remaining, neighbour)


@helper
def _rerank(remaining: Remaining, node: int) -> None:
    made, received = remaining.references[node], remaining.citations[node]
    surplus = made - received if made and received else CERTAIN
    _set_priority(remaining.tournament, len(remaining.lot) + node, surplus * 2**32 + remaining.lot[node])


@helper
def _set_priority(tournament: Array, slot: int, priority: int) -> None:
    while slot and tournament[slot] != priority:
        tournament[slot] = priority
        priority = max(priority, tournament[slot ^ 1])
        slot >>= 1
