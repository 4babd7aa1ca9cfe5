"""The edges that a detector gets."""

import numpy as np

from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.export import edge_weights
from ..graph.selection import select


def each_edge_once(g: CitationGraph, directed: bool) -> CitationGraph:
    """With no edge column but the weights.

    The weights of repeated edges add up. Without directions, a pair that is linked both ways gets the mean of the two,
    so that an undirected graph, which is held both ways, keeps its own.
    """
    weights = edge_weights(g, "weight") if "weight" in g.edge_data else None
    if weights is not None and not (np.isfinite(weights) & (weights >= 0)).all():
        raise ParameterError("each edge's 'weight' must be a finite number, 0 or more")
    g = g.unchecked_copy(edge_data={} if weights is None else {"weight": weights})
    if g.simple and (directed or g.in_time_order):
        return g
    if not directed and weights is not None:
        g = each_edge_once(g, directed=True)
    ends = np.array([g.sources(), g.indices], np.int64)
    one, other = ends if directed else np.sort(ends, axis=0)
    _, first, pair = np.unique(one * len(g) + other, return_index=True, return_inverse=True)
    if weights is not None:
        merged = np.bincount(pair, g.edge_data["weight"]) / (1 if directed else np.bincount(pair))
        g = g.unchecked_copy(edge_data={"weight": merged[pair]})
    return select(g, edges=np.sort(first))
