"""A part of a graph that keeps its local structure, for detectors that are too slow for the whole."""

import numpy as np

from ..graph.citation_graph import CitationGraph
from ..graph.selection import select
from ..native.kernel import Kernel
from ..native.types import Int32s, Int64s
from .undirected import Undirected


def snowball(g: CitationGraph, u: Undirected, size: int, key: int) -> CitationGraph:
    """The subgraph of the first `size` nodes that breadth-first searches from random nodes meet."""
    starts, met = np.random.default_rng(key).permutation(len(g))[:size], np.empty(size, np.int32)
    number = np.full(len(g), -1, np.int32)
    _gather(u, starts, met, number)
    return select(g, nodes=met)


@Kernel
def _gather(u: Undirected, starts: Int64s, met: Int32s, number: Int32s) -> None:
    done = size = 0
    for start in starts:
        if number[start] < 0 and size < len(met):
            met[size], number[start] = start, size
            size += 1
        while done < size < len(met):
            for edge in range(u.indptr[met[done]], u.indptr[met[done] + 1]):
                neighbour = u.indices[edge]
                if number[neighbour] < 0 and size < len(met):
                    met[size], number[neighbour] = neighbour, size
                    size += 1
            done += 1
