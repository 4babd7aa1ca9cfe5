"""Shortest paths from some of the nodes. Each source costs at most one pass over the graph."""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..basics.threads import in_threads
from ..graph.counts import STEP
from ..native.kernel import Kernel
from ..native.primitives import bit_count, helper, unsigned
from ..native.types import Floats, Int32s, Int64s
from .adjacency import Adjacency

BATCH = 62  # searches that advance together, one in each bit of an integer
THREAD_STEPS = 10**7  # the edges that one thread follows at a go


class Waves(NamedTuple):
    """A batch of breadth-first searches. Each set of searches is an integer's bits."""

    seen: Int64s  # by node, the searches that have reached it
    arriving: Int64s  # by node, those that reach it in this step
    reached: Int64s  # the nodes at which some arrive
    front: Int64s  # the nodes reached in the step before,
    carried: Int64s  # and by which searches


class Search(NamedTuple):
    """One breadth-first search, with what Brandes' algorithm keeps for each node."""

    queue: Int32s
    distance: Int32s
    paths: Floats  # how many shortest paths lead to it
    onward: Floats  # what each of those is worth to the nodes on it


def pairs_by_distance(links: Adjacency, sources: Array) -> Array:
    """Item `d` counts the pairs of a source and another node that are `d` steps apart."""
    N = links.nodes

    def count(some: Array) -> Array:
        waves, pairs = Waves(*np.zeros((5, N), np.int64)), np.zeros(N, np.int64)
        _spread.over(0, -(-len(some) // BATCH), links, some, waves, pairs, work=_work(links, some))
        return pairs

    pairs = sum(in_threads(count, _shared_out(links, sources, BATCH)), np.zeros(N, np.int64))
    pairs[0] = 0
    return pairs[: np.count_nonzero(pairs) + 1]


def mean_path_length(pairs: Array) -> float:
    """Over the pairs that are connected."""
    return float(pairs @ np.arange(len(pairs)) / pairs.sum()) if pairs.any() else np.nan


def effective_diameter(pairs: Array) -> float:
    """The distance within which 90% of the connected pairs lie, interpolated between whole numbers."""
    return float(np.interp(0.9 * pairs.sum(), pairs.cumsum(), np.arange(len(pairs)))) if pairs.any() else np.nan


def reach_and_betweenness(links: Adjacency, sources: Array) -> tuple[Array, Array]:
    """How many other nodes each source reaches; and for each node, its betweenness (Brandes 2001).

    That is the mean, over the ordered pairs of a source and a third node, of its share of their shortest paths.
    """
    N = links.nodes

    def search(some: Array) -> tuple[Array, Array]:
        state = Search(np.empty(N, np.int32), np.full(N, -1, np.int32), np.zeros(N), np.zeros(N))
        reach, passing = np.empty(len(some), np.int64), np.zeros(N)
        _trace.over(0, len(some), links, some, state, reach, passing, work=2 * _work(links, some))
        return reach, passing

    reaches, total = [], np.zeros(N)
    for reach, passing in in_threads(search, _shared_out(links, sources, 8)):
        reaches.append(reach)
        total += passing
    other_sources = len(sources) - np.bincount(sources, minlength=N)
    return np.concatenate(reaches), total / np.maximum(other_sources * (N - 2.0), 1)


def _shared_out(links: Adjacency, sources: Array, unit: int) -> list[Array]:
    size = unit * max(1, THREAD_STEPS // (unit * (links.nodes + len(links.indices))))
    return [sources[start : start + size] for start in range(0, len(sources), size)]


def _work(links: Adjacency, sources: Array) -> float:
    return STEP * len(sources) * (links.nodes + len(links.indices))


@Kernel
def _spread(start: int, stop: int, links: Adjacency, sources: Int64s, waves: Waves, pairs: Int64s) -> None:
    seen, arriving, reached, front, carried = waves
    for batch in range(start, stop):
        for node in range(len(seen)):
            seen[node] = 0
        size, distance = min(BATCH, len(sources) - batch * BATCH), 0
        for slot in range(size):
            node = reached[slot] = sources[batch * BATCH + slot]
            seen[node] = arriving[node] = 1 << slot
        while size:
            for slot in range(size):
                node = front[slot] = reached[slot]
                carried[slot], arriving[node] = arriving[node], 0
                pairs[distance] += bit_count(carried[slot])
            front_size, size, distance = size, 0, distance + 1
            for slot in range(front_size):
                for edge in range(links.indptr[front[slot]], links.indptr[front[slot] + 1]):
                    neighbour = unsigned(links.indices[unsigned(edge)])
                    new = carried[slot] & ~seen[neighbour]
                    if new:
                        if not arriving[neighbour]:
                            reached[size] = neighbour
                            size += 1
                        arriving[neighbour] |= new
                        seen[neighbour] |= new


@Kernel
def _trace(
    start: int, stop: int, links: Adjacency, sources: Int64s, search: Search, reach: Int64s, passing: Floats
) -> None:
    queue, distance, paths, onward = search
    for index in range(start, stop):
        size = _count_paths(links, sources[index], search)
        reach[index] = size - 1
        for slot in range(size - 1, 0, -1):
            node, worth = queue[slot], 0.0
            for edge in range(links.indptr[node], links.indptr[node + 1]):
                neighbour = unsigned(links.indices[unsigned(edge)])
                worth += onward[neighbour] * (distance[neighbour] > distance[node])
            passing[node] += paths[node] * worth
            onward[node] = worth + 1 / paths[node]
        for slot in range(size):
            distance[queue[slot]], paths[queue[slot]] = -1, 0.0


@helper
def _count_paths(links: Adjacency, source: int, search: Search) -> int:
    """Returns how many nodes the queue holds: those reached, nearest first."""
    queue, distance, paths, _ = search
    queue[0], distance[source], paths[source] = source, 0, 1.0
    done, size = 0, 1
    while done < size:
        node = queue[done]
        further, through = distance[node] + 1, paths[node]
        for edge in range(links.indptr[node], links.indptr[node + 1]):
            neighbour = unsigned(links.indices[unsigned(edge)])
            if distance[neighbour] < 0:
                distance[neighbour], queue[size] = further, neighbour
                size += 1
            paths[neighbour] += through * (distance[neighbour] == further)
        done += 1
    return size
