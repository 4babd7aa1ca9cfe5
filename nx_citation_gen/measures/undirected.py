"""A graph without its directions."""

from typing import TypeAlias

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.counts import STEP
from ..native.kernel import Kernel
from ..native.primitives import helper
from ..native.types import Int32s, Int64s
from .adjacency import Adjacency, citations, references

Undirected: TypeAlias = Adjacency  # simple and symmetric: each edge is listed at both of its ends


def undirected(g: CitationGraph) -> Undirected:
    """Two nodes are neighbours if either cites the other. Self-loops are dropped."""
    indptr, indices = np.zeros(len(g) + 1, np.int64), np.empty(2 * g.number_of_edges(), np.int32)
    listed_by = np.full(len(g), -1, np.int32)
    _merge.over(0, len(g), references(g), citations(g), listed_by, indptr, indices, work=2 * STEP * len(indices))
    return Adjacency(indptr, indices[: indptr[-1]])


@Kernel
def _merge(
    start: int, stop: int, cited: Adjacency, citing: Adjacency, listed_by: Int32s, indptr: Int64s, indices: Int32s
) -> None:
    for node in range(start, stop):
        listed_by[node] = node
        end = _append_new(node, cited, listed_by, indices, indptr[node])
        indptr[node + 1] = _append_new(node, citing, listed_by, indices, end)


@helper
def _append_new(node: int, links: Adjacency, listed_by: Array, indices: Array, end: int) -> int:
    for edge in range(links.indptr[node], links.indptr[node + 1]):
        neighbour = links.indices[edge]
        if listed_by[neighbour] != node:
            listed_by[neighbour] = node
            indices[end] = neighbour
            end += 1
    return end
