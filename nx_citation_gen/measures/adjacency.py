"""Lists of neighbours in compressed sparse rows, which is what the measures' kernels walk."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import row_bounds
from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.counts import STEP
from ..native.kernel import Kernel
from ..native.types import Int32s, Int64s


class Adjacency(NamedTuple):
    """The neighbours of `v` are ``indices[indptr[v]:indptr[v + 1]]``, in no special order."""

    indptr: Int64s
    indices: Int32s

    @property
    def nodes(self) -> int:
        return len(self.indptr) - 1

    def degree(self) -> Array:
        return self.indptr[1:] - self.indptr[:-1]

    def sources(self) -> Array:
        return np.arange(self.nodes, dtype=np.int32).repeat(self.degree())


def references(g: CitationGraph) -> Adjacency:
    """Whom each node cites."""
    return Adjacency(g.indptr, g.indices)


def citations(g: CitationGraph) -> Adjacency:
    """Who cites each node."""
    indptr, indices = row_bounds(g.in_degree()), np.empty(g.number_of_edges(), np.int32)
    _transpose.over(0, len(g), references(g), indptr[:-1].copy(), indices, work=2 * STEP * len(indices))
    return Adjacency(indptr, indices)


@Kernel
def _transpose(start: int, stop: int, cited: Adjacency, next_slot: Int64s, citing: Int32s) -> None:
    for node in range(start, stop):
        for edge in range(cited.indptr[node], cited.indptr[node + 1]):
            target = cited.indices[edge]
            citing[next_slot[target]] = node
            next_slot[target] += 1
