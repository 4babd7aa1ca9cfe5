"""How far chains of citations lead, and what they hold together."""

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.counts import STEP
from ..native.kernel import Kernel
from ..native.types import Int32s
from .adjacency import Adjacency, references
from .order import eades_order
from .snowball import breadth_first
from .undirected import Undirected


def depth(g: CitationGraph) -> Array:
    """The edges on the longest path from each node, without those that point against Eades' order.

    An acyclic graph loses no edge, however its nodes are numbered.
    """
    oldest_first, depths = np.empty(len(g), np.int32), np.full(len(g), -1, np.int32)
    oldest_first[eades_order(g)] = np.arange(len(g), dtype=np.int32)
    _deepen.over(0, len(g), references(g), oldest_first, depths, work=2 * STEP * (len(g) + g.number_of_edges()))
    return depths


def giant_share(u: Undirected) -> float:
    """The share of the nodes that are in the largest connected component."""
    return int(np.bincount(breadth_first(u, np.arange(u.nodes))[1]).max(initial=0)) / max(u.nodes, 1)


def strong_component_sizes(g: CitationGraph) -> Array:
    """One size for each strongly connected component, single nodes included."""
    from scipy.sparse.csgraph import connected_components

    return np.bincount(connected_components(g.to_scipy(), connection="strong")[1])


@Kernel
def _deepen(start: int, stop: int, cited: Adjacency, oldest_first: Int32s, depths: Int32s) -> None:
    for place in range(start, stop):
        node, deepest = oldest_first[place], -1
        for edge in range(cited.indptr[node], cited.indptr[node + 1]):
            deepest = max(deepest, depths[cited.indices[edge]])  # still -1 at the end of a back-edge
        depths[node] = deepest + 1
