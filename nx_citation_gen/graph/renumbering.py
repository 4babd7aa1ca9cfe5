"""Put a graph's nodes in another order."""

import numpy as np

from ..basics.parameters import Array
from .citation_graph import CitationGraph
from .counts import row_bounds


def renumbered(g: CitationGraph, order: Array) -> CitationGraph:
    """The graph whose node `v` is node ``order[v]`` of `g`. It keeps no ids and no model."""
    number, lengths = np.empty(len(g), np.int32), g.out_degree()[order]
    number[order] = np.arange(len(g))
    indptr = row_bounds(lengths)
    edges = np.arange(g.number_of_edges(), dtype=np.int64) + (g.indptr[order] - indptr[:-1]).repeat(lengths)
    return CitationGraph.unchecked(
        indptr=indptr,
        indices=number[g.indices[edges]],
        community=g.community[order],
        labels=g.labels,
        node_data={name: column[order] for name, column in g.node_data.items()},
        multigraph=g.multigraph,
    )
