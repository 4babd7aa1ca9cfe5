"""The one way to select or reorder a graph's nodes and edges, with all that they carry."""

from typing import Any

import numpy as np

from ..basics.arrays import ranges, row_bounds, stable_order
from ..basics.parameters import Array
from .citation_graph import CitationGraph


def select(g: CitationGraph, *, nodes: Array | None = None, edges: Array | None = None) -> CitationGraph:
    """The graph of these nodes and of these edges between them. Each is a mask, or distinct positions in a new order.

    Nodes keep their names, communities and columns, and edges their columns. Edges stay grouped by the citing node,
    so their new order holds within each reference list. A graph that is changed no longer has its model.
    """
    if edges is not None and not (edges.dtype == bool and edges.all()):
        if edges.dtype == bool:
            indptr = g.indptr - np.searchsorted(np.flatnonzero(~edges), g.indptr)
        else:
            sources = g.sources()[edges]
            indptr, edges = row_bounds(np.bincount(sources, minlength=len(g))), edges[stable_order(sources)]
        of_nodes = {"truth": g.truth, "ids": g.ids, "node_data": g.node_data, "initial_nodes": g.initial_nodes}
        g = _with_edges(g, edges, indptr=indptr, indices=g.indices[edges], **of_nodes)
    if nodes is None:
        return g
    nodes = np.flatnonzero(nodes) if nodes.dtype == bool else nodes
    number, lengths = np.full(len(g), -1, np.int32), g.out_degree()[nodes]
    number[nodes] = np.arange(len(nodes))
    indptr, edges = row_bounds(lengths), ranges(g.indptr[nodes], lengths)
    indices = number[g.indices[edges]]
    if len(nodes) < len(g):
        kept = indices >= 0
        indptr, indices, edges = indptr - np.searchsorted(np.flatnonzero(~kept), indptr), indices[kept], edges[kept]
    ids = nodes if g.ids is None else g.ids[nodes]
    node_data = {name: column[nodes] for name, column in g.node_data.items()}
    truth = g.truth.take(nodes)
    return _with_edges(g, edges, indptr=indptr, indices=indices, truth=truth, ids=ids, node_data=node_data)


def _with_edges(g: CitationGraph, edges: Array, **fields: Any) -> CitationGraph:
    edge_data = {name: column[edges] for name, column in g.edge_data.items()}
    return CitationGraph.unchecked(**fields, edge_data=edge_data, notes=g.notes, multigraph=g.multigraph)
