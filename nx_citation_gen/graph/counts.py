"""Counting passes over a graph's arrays."""

import zlib

import numpy as np

from ..basics.arrays import row_bounds
from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.types import Bools, Float32s, Floats, Int32s, Int64s, UInt32s
from .protocol import GraphArrays

# These steps are this much cheaper than drawing a reference, which is the unit of work.
STEP = 0.05


def in_degree(g: GraphArrays) -> Array:
    return occurrences(g.indices, len(g)).astype(np.int64, copy=False)


def occurrences(items: Array, count: int) -> Array:
    """Like `np.bincount`, without its copy of the items."""
    counts = np.zeros(count, np.int32 if len(items) < 2**31 else np.int64)
    _count.over(0, len(items), np.ascontiguousarray(items, np.int32), counts, work=STEP * len(items))
    return counts


def grouped(group: Array, sizes: Array) -> tuple[Array, Array]:
    """Where each group starts and the last one ends; and the items, group by group, in their order."""
    first, items = row_bounds(sizes), np.empty(len(group), np.int32)
    _place.over(0, len(group), group, first.copy(), items, work=2 * STEP * len(group))
    return first, items


def leaving_references(g: GraphArrays) -> Array:
    """For each node, its references into another community."""
    return sum_over_leaving(g, np.ones(len(g), np.float32))


def sum_over_leaving(g: GraphArrays, values: Array) -> Array:
    """For each node, the sum of `values` over the nodes that it cites in other communities."""
    sums = np.zeros(len(g))
    arrays = g.indptr, g.indices, g.community, np.ascontiguousarray(values, np.float32), sums
    _sum_leaving.over(0, len(g), *arrays, work=STEP * g.number_of_edges())
    return sums


def ranks_within(community: Array, count: int) -> Array:
    """For each node, how many members of its community came before it."""
    ranks = np.empty(len(community), np.int64)
    _rank.over(0, len(community), community, np.zeros(count, np.int64), ranks, work=STEP * len(community))
    return ranks


def checksum(g: GraphArrays) -> str:
    """A checksum of the communities and the edges, whatever the order within each list of references."""
    sums = np.empty(len(g.indptr), np.uint32)
    sums[0] = 1
    _sum_scrambled.over(0, len(sums) - 1, g.indptr, g.indices, sums, work=STEP * len(g.indices))
    return f"crc-{zlib.crc32(g.indptr.data, zlib.crc32(g.community.data, zlib.crc32(sums.data))):08x}"


def first_citations(g: GraphArrays) -> Array:
    """For each edge, whether it is the first from its source to its target."""
    first, last_citer = np.empty(g.number_of_edges(), bool), np.full(len(g), -1, np.int32)
    _mark_first.over(0, len(g), g.indptr, g.indices, last_citer, first, work=2 * STEP * g.number_of_edges())
    return first


@Kernel
def _count(start: int, stop: int, items: Int32s, counts: Int32s | Int64s) -> None:
    for index in range(start, stop):
        counts[items[index]] += 1


@Kernel
def _sum_leaving(
    start: int, stop: int, indptr: Int64s, indices: Int32s, community: Int32s, values: Float32s, sums: Floats
) -> None:
    for node in range(start, stop):
        own, total = community[node], 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            # Arithmetic, since a comparison becomes a branch that shuffled reference lists keep mispredicting.
            total += values[indices[edge]] * min(abs(community[indices[edge]] - own), 1.0)
        sums[node] = total


@Kernel
def _sum_scrambled(start: int, stop: int, indptr: Int64s, indices: Int32s, sums: UInt32s) -> None:
    """Running sums, in 32 bits. Stored graphs hold their checksum, so this must not change."""
    for node in range(start, stop):
        total = 0
        for edge in range(indptr[node], indptr[node + 1]):
            total += ((indices[edge] * 0x2545F491 & 0xFFFFFFFF | 1) * indices[edge]) & 0xFFFFFFFF
        sums[node + 1] = (sums[node] + total) & 0xFFFFFFFF


@Kernel
def _place(start: int, stop: int, group: Int32s, free: Int64s, items: Int32s) -> None:
    for item in range(start, stop):
        items[free[group[item]]] = item
        free[group[item]] += 1


@Kernel
def _rank(start: int, stop: int, community: Int32s, sizes: Int64s, ranks: Int64s) -> None:
    for node in range(start, stop):
        ranks[node] = sizes[community[node]]
        sizes[community[node]] += 1


@Kernel
def _mark_first(start: int, stop: int, indptr: Int64s, indices: Int32s, last_citer: Int32s, first: Bools) -> None:
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            first[edge] = last_citer[indices[edge]] != node
            last_citer[indices[edge]] = node
