"""Breadth-first search over a whole graph, and the samples that it gives."""

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.selection import select
from ..native.kernel import Kernel
from ..native.types import Int32s
from .undirected import Undirected


def snowball(g: CitationGraph, u: Undirected, size: int, key: int) -> CitationGraph:
    """The subgraph of the first `size` nodes that searches from random nodes meet. It keeps the local structure."""
    return select(g, nodes=breadth_first(u, np.random.default_rng(key).permutation(len(g)))[0][:size])


def breadth_first(u: Undirected, starts: Array) -> tuple[Array, Array]:
    """Search from each node in the order given: the nodes as they are met, and for each the start that led to it."""
    met, origin = np.empty(u.nodes, np.int32), np.full(u.nodes, -1, np.int32)
    _search(u, starts.astype(np.int32), met, origin)
    return met, origin


@Kernel
def _search(u: Undirected, starts: Int32s, met: Int32s, origin: Int32s) -> None:
    done = size = 0
    for start in starts:
        if origin[start] < 0:
            met[size], origin[start] = start, start
            size += 1
        while done < size:
            for neighbour in u.indices[u.indptr[met[done]] : u.indptr[met[done] + 1]]:
                if origin[neighbour] < 0:
                    met[size], origin[neighbour] = neighbour, start
                    size += 1
            done += 1
