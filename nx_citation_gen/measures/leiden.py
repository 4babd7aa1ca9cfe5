"""One run of the Leiden algorithm on arrays, for searches that need hundreds: igraph's would hold the GIL."""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..graph.counts import grouped
from ..native.draws import shuffled
from ..native.kernel import Kernel
from ..native.primitives import helper, unsigned
from ..native.stream import branch
from ..native.types import Bools, Floats, Int32s, Int64s
from .undirected import Undirected

MOST_LEVELS, MOST_SWEEPS = 30, 12


class Level(NamedTuple):
    """A weighted graph without loops, whose nodes are groups of the original ones."""

    indptr: Int64s
    indices: Int32s
    weight: Int32s
    strength: Int64s  # the summed degree of each group
    # Room to add up one node's links by cluster.
    links: Int64s
    linked: Int32s


def leiden(u: Undirected, key: int, resolution: float = 1) -> tuple[Array, float]:
    """Each node's community, numbered from 0, and the partition's modularity at this resolution."""
    N, total = len(u.indptr) - 1, max(len(u.indices), 1)
    scale, scratch = resolution / total, (np.zeros(N, np.int64), np.zeros(N + 1, np.int32))
    level = Level(u.indptr, u.indices, np.ones(len(u.indices), np.int32), np.diff(u.indptr), *scratch)
    group_of, cluster = np.arange(N, dtype=np.int32), np.arange(N, dtype=np.int32)
    for depth in range(MOST_LEVELS):
        count, work = len(cluster), len(level.indices) / 4
        order, active = shuffled(np.arange(count, dtype=np.int32), branch(key, depth)), np.ones(count, bool)
        volume = np.bincount(cluster, level.strength, count)
        for _ in range(MOST_SWEEPS):
            if active.any():
                _move.over(0, count, level, order, scale, cluster, volume, active, work=work)
        # The next level's nodes are well-connected parts of the clusters, so that these can still split.
        part = np.arange(count, dtype=np.int32)
        _refine.over(0, count, level, order, scale, cluster, part, level.strength.astype(float), work=work)
        part = _renumbered(part)
        if part.max(initial=-1) + 1 == count:
            break
        level, group_of = _merged(level, part), part[group_of]
        parent, cluster = _renumbered(cluster), np.empty(len(level.strength), np.int32)
        cluster[part] = parent
    cluster = _renumbered(cluster)
    level = _merged(level, cluster)
    inside = (len(u.indices) - level.weight.sum()) / total
    return cluster[group_of], float(inside - resolution * ((level.strength / total) ** 2).sum())


def _renumbered(cluster: Array) -> Array:
    return ((np.bincount(cluster) > 0).cumsum(dtype=np.int32) - 1)[cluster]


def _merged(level: Level, part: Array) -> Level:
    first, members = grouped(part, np.bincount(part))
    indptr, (indices, weight) = np.zeros(len(first), np.int64), np.empty((2, len(level.indices)), np.int32)
    _merge.over(0, len(first) - 1, level, part, first, members, indptr, indices, weight, work=len(indices) / 4)
    strength = np.bincount(part, level.strength).astype(np.int64)
    return Level(indptr, indices[: indptr[-1]], weight[: indptr[-1]], strength, level.links, level.linked)


@Kernel
def _move(
    start: int, stop: int, level: Level, order: Int32s, scale: float, cluster: Int32s, volume: Floats, active: Bools
) -> None:
    for node in order[start:stop]:
        if active[node]:
            active[node], former = False, cluster[node]
            volume[former] -= level.strength[node]
            best = _best(level, _add_links(level, node, cluster, 0), former, level.strength[node] * scale, volume)
            cluster[node] = best
            volume[best] += level.strength[node]
            for edge in range(level.indptr[node], level.indptr[node + 1] if best != former else 0):
                neighbour = unsigned(level.indices[unsigned(edge)])
                active[neighbour] |= cluster[neighbour] != best


@Kernel
def _refine(
    start: int, stop: int, level: Level, order: Int32s, scale: float, cluster: Int32s, part: Int32s, volume: Floats
) -> None:
    """Each node that is still alone joins the best part of its own cluster. A part is named after its first node."""
    for node in order[start:stop]:
        if volume[node] == level.strength[node]:
            count = _add_links(level, node, part, 0)
            for index in range(count):
                level.links[level.linked[index]] *= cluster[level.linked[index]] == cluster[node]
            volume[node] = 0
            part[node] = _best(level, count, node, level.strength[node] * scale, volume)
            volume[part[node]] += level.strength[node]


@Kernel
def _merge(
    start: int,
    stop: int,
    level: Level,
    part: Int32s,
    first: Int64s,
    members: Int32s,
    indptr: Int64s,
    indices: Int32s,
    weight: Int32s,
) -> None:
    for own in range(start, stop):
        count, edge = 0, indptr[own]
        for node in members[first[own] : first[own + 1]]:
            count = _add_links(level, node, part, count)
        for other in level.linked[:count]:
            if other != own:
                indices[edge], weight[edge] = other, level.links[other]
                edge += 1
            level.links[other] = 0
        indptr[own + 1] = edge


@helper
def _add_links(level: Level, node: int, cluster: Array, count: int) -> int:
    """Add the node's links to the sums of the `count` clusters linked so far, and return the new count."""
    for edge in range(level.indptr[node], level.indptr[node + 1]):
        other = unsigned(cluster[unsigned(level.indices[unsigned(edge)])])
        level.linked[unsigned(count)] = other
        count += level.links[other] == 0
        level.links[other] += level.weight[unsigned(edge)]
    return count


@helper
def _best(level: Level, count: int, best: int, pull: float, volume: Array) -> int:
    """The linked cluster that gains the most modularity, if it beats `best`. This clears the sums."""
    most = level.links[best] - pull * volume[best]
    for index in range(count):
        other = level.linked[unsigned(index)]
        gain = level.links[unsigned(other)] - pull * volume[unsigned(other)]
        best, most = (other, gain) if gain > most else (best, most)
        level.links[unsigned(other)] = 0
    return best
