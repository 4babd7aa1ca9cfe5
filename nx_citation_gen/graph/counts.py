"""Statistics of a graph's arrays. Passes over the edges need no temporary array of their size."""

import numpy as np

from ..basics.jit import Kernel
from ..basics.parameters import Array
from .citation_graph import CitationGraph

# These steps are this much cheaper than drawing a reference, which is the unit of work.
STEP = 0.05


def in_degree(g: CitationGraph) -> Array:
    counts = np.zeros(len(g), np.int32 if g.number_of_edges() < 2**31 else np.int64)
    _count.over(0, g.number_of_edges(), g.indices, counts, work=STEP * g.number_of_edges())
    return counts.astype(np.int64, copy=False)


def leaving_references(g: CitationGraph) -> Array:
    """For each node, its references into another community."""
    return sum_over_leaving(g, np.ones(len(g), np.float32))


def sum_over_leaving(g: CitationGraph, values: Array) -> Array:
    """For each node, the sum of `values` over the nodes that it cites in other communities."""
    sums = np.zeros(len(g))
    arrays = g.indptr, g.indices, g.community, values.astype(np.float32, copy=False), sums
    _sum_leaving.over(0, len(g), *arrays, work=STEP * g.number_of_edges())
    return sums


def ks_by_community(one: tuple[Array, Array], other: tuple[Array, Array], count: int) -> Array:
    """The Kolmogorov-Smirnov distance between two samples of (community, degree), in each community."""
    samples = [np.sort(community.astype(np.int64) << 32 | degree) for community, degree in (one, other)]
    points = np.union1d(*(keys[np.diff(keys, prepend=-1) > 0] for keys in samples))
    owner, cdfs = points >> 32, []
    for keys in samples:
        bounds = np.searchsorted(keys, np.arange(count + 1) << 32)
        cdfs.append((np.searchsorted(keys, points, "right") - bounds[owner]) / np.maximum(np.diff(bounds), 1)[owner])
    distance = np.zeros(count)
    np.maximum.at(distance, owner, abs(cdfs[0] - cdfs[1]))
    return distance


def ranks_within(community: Array, count: int) -> Array:
    """For each node, how many members of its community came before it."""
    ranks = np.empty(len(community), np.int64)
    _rank.over(0, len(community), community, np.zeros(count, np.int64), ranks, work=STEP * len(community))
    return ranks


def sorted_within(community: Array, degree: Array) -> tuple[Array, Array]:
    """Both arrays, by community and then by falling degree."""
    keys = np.sort(community.astype(np.int64) << 32 | (2**32 - 1 - degree))
    return (keys >> 32).astype(np.int32), 2**32 - 1 - (keys & (2**32 - 1))


def gini_by_community(community: Array, degree: Array, count: int) -> Array:
    """The Gini index of each community's degrees, with denominator n - 1; 0 where it has no meaning."""
    community, degree = sorted_within(community, degree)
    sizes, totals = np.bincount(community, minlength=count), np.bincount(community, degree, count)
    below = np.bincount(community, degree * ranks_within(community, count), count)
    scale = (sizes - 1) * totals
    return np.divide(scale - 2 * below, scale, out=np.zeros(count), where=scale > 0)


def first_citations(g: CitationGraph) -> Array:
    """For each edge, whether it is the first from its source to its target."""
    first, last_citer = np.empty(g.number_of_edges(), bool), np.full(len(g), -1, np.int32)
    _mark_first.over(0, len(g), g.indptr, g.indices, last_citer, first, work=2 * STEP * g.number_of_edges())
    return first


@Kernel
def _count(start: int, stop: int, items: Array, counts: Array) -> None:
    for index in range(start, stop):
        counts[items[index]] += 1


@Kernel
def _sum_leaving(
    start: int, stop: int, indptr: Array, indices: Array, community: Array, values: Array, sums: Array
) -> None:
    for node in range(start, stop):
        own, total = community[node], 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            total += values[indices[edge]] * (community[indices[edge]] != own)
        sums[node] = total


@Kernel
def _rank(start: int, stop: int, community: Array, sizes: Array, ranks: Array) -> None:
    for node in range(start, stop):
        ranks[node] = sizes[community[node]]
        sizes[community[node]] += 1


@Kernel
def _mark_first(start: int, stop: int, indptr: Array, indices: Array, last_citer: Array, first: Array) -> None:
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            first[edge] = last_citer[indices[edge]] != node
            last_citer[indices[edge]] = node
