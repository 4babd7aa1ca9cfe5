"""Triangles and clustering, whatever the direction of the edges."""

import numpy as np

from ..basics.parameters import Array
from ..graph.counts import STEP
from ..native.kernel import Kernel
from ..native.primitives import unsigned
from ..native.types import Int8s, Int32s, Int64s
from .adjacency import Adjacency
from .undirected import Undirected


def triangles(u: Undirected) -> Array:
    """How many triangles each node is in."""
    upward, counts = toward_hubs(u), np.zeros(u.nodes, np.int64)
    _count_triangles.over(0, u.nodes, upward, np.zeros(u.nodes, np.int8), counts, work=two_step_work(upward))
    return counts


def transitivity(u: Undirected, triangles_at: Array | None = None) -> float:
    """The share of paths of two edges that are closed; as in NetworkX, 0 if there are none.

    Pass ``triangles(u)`` if it is at hand.
    """
    closed = triangles(u) if triangles_at is None else triangles_at
    return float(closed.sum() / max(pairs(u.degree()).sum(), 1))


def local_clustering(u: Undirected, triangles_at: Array | None = None) -> Array:
    """For each node, the share of its pairs of neighbours that are linked; as in NetworkX, 0 if there are none."""
    closed = triangles(u) if triangles_at is None else triangles_at
    return closed / np.maximum(pairs(u.degree()), 1)


def pairs(count: Array) -> Array:
    return count * (count - 1) // 2


def toward_hubs(u: Undirected) -> Adjacency:
    """Each edge once, pointing to its end of higher degree.

    Two steps then find each triangle once, and no node keeps more edges than the square root of twice their number.
    """
    indptr, indices = np.zeros(u.nodes + 1, np.int64), np.empty(len(u.indices) // 2 + 1, np.int32)
    standing = u.degree() << 32 | np.arange(u.nodes, dtype=np.int64)
    _keep_upward.over(0, u.nodes, u, standing, indptr, indices, work=STEP * len(u.indices))
    return Adjacency(indptr, indices[:-1])


def two_step_work(upward: Adjacency) -> float:
    return STEP * (len(upward.indices) + float(np.square(upward.degree()).sum()))


@Kernel
def _keep_upward(start: int, stop: int, u: Undirected, standing: Int64s, indptr: Int64s, indices: Int32s) -> None:
    for node in range(start, stop):
        end = indptr[node]
        for edge in range(u.indptr[node], u.indptr[node + 1]):
            neighbour = u.indices[unsigned(edge)]
            indices[unsigned(end)] = neighbour  # written even if it is not kept, since a branch would be mispredicted
            end += standing[unsigned(neighbour)] > standing[node]
        indptr[node + 1] = end


@Kernel
def _count_triangles(start: int, stop: int, upward: Adjacency, is_neighbour: Int8s, counts: Int64s) -> None:
    indptr, indices = upward
    for first in range(start, stop):
        for edge in range(indptr[first], indptr[first + 1]):
            is_neighbour[indices[edge]] = 1
        for edge in range(indptr[first], indptr[first + 1]):
            second, found = indices[edge], 0
            for onward in range(indptr[second], indptr[second + 1]):
                third = unsigned(indices[unsigned(onward)])
                counts[third] += is_neighbour[third]
                found += is_neighbour[third]
            counts[first] += found
            counts[second] += found
        for edge in range(indptr[first], indptr[first + 1]):
            is_neighbour[indices[edge]] = 0
