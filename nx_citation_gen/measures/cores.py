"""Core numbers: how deep in a dense part of the graph each node lies."""

import numpy as np

from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.types import Int64s
from .undirected import Undirected


def core_numbers(u: Undirected) -> Array:
    """For each node, the largest `k` such that it is in a subgraph whose degrees are all at least `k`."""
    degree, left, stack = u.degree().astype(np.int64), np.arange(u.nodes), np.empty(u.nodes, np.int64)
    while len(left):
        k = int(degree[left].min())
        lowest = left[degree[left] == k]
        stack[: len(lowest)] = lowest
        _peel(u, k, degree, stack, len(lowest))
        left = left[degree[left] > k]
    return degree


@Kernel
def _peel(u: Undirected, k: int, degree: Int64s, stack: Int64s, height: int) -> None:
    """Take away the nodes on the stack, and those whose degree then falls to `k`. Each keeps `k` as its core number."""
    while height:
        height -= 1
        node = stack[height]
        for edge in range(u.indptr[node], u.indptr[node + 1]):
            neighbour = u.indices[edge]
            if degree[neighbour] > k:
                degree[neighbour] -= 1
                if degree[neighbour] == k:
                    stack[height] = neighbour
                    height += 1
