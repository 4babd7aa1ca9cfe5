"""The census of connected triads, exactly. Triangles are listed, and the rest follows from the degrees.

So a hub costs no more than its edges, although it is in as many triads as it has pairs of neighbours.
"""

from itertools import product

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.counts import STEP
from ..native.kernel import Kernel
from ..native.primitives import unsigned
from ..native.types import Int8s, Int32s, Int64s3D
from .adjacency import Adjacency, citations, references
from .local import pairs, toward_hubs, two_step_work
from .undirected import Undirected

# How a node is tied to a neighbour. 0 is not at all.
CITES, CITED, MUTUAL = 1, 2, 3
FROM_OTHER_END = {CITES: CITED, CITED: CITES, MUTUAL: MUTUAL}

# Holland and Leinhardt's names. An open triad is known by the two ties of its middle node.
OPEN = {
    (CITES, CITES): "021D",
    (CITED, CITED): "021U",
    (CITES, CITED): "021C",
    (CITED, MUTUAL): "111D",
    (CITES, MUTUAL): "111U",
    (MUTUAL, MUTUAL): "201",
}
# A triangle is known by the open triads that its three corners would be the middle of.
CLOSED = {
    ("021C", "021D", "021U"): "030T",
    ("021C", "021C", "021C"): "030C",
    ("021D", "111D", "111D"): "120D",
    ("021U", "111U", "111U"): "120U",
    ("021C", "111D", "111U"): "120C",
    ("111D", "111U", "201"): "210",
    ("201", "201", "201"): "300",
}
FEED_FORWARD_LOOP = "030T"


def triad_census(g: CitationGraph, u: Undirected) -> dict[str, int]:
    """The number of each of the 13 connected triads in a simple graph, by the names that NetworkX uses."""
    mutual = g.out_degree() + g.in_degree() - u.degree()
    ties = {CITES: g.out_degree() - mutual, CITED: g.in_degree() - mutual, MUTUAL: mutual}
    census = {name: int(pairs(ties[a]).sum() if a == b else ties[a] @ ties[b]) for (a, b), name in OPEN.items()}
    census |= dict.fromkeys(CLOSED.values(), 0)
    triangles, back = _triangles_by_ties(g, u), FROM_OTHER_END
    for ab, bc, ac in product(ties, repeat=3):
        a, b, c = sorted(OPEN[min(two), max(two)] for two in [(ab, ac), (back[ab], bc), (back[ac], back[bc])])
        census[CLOSED[a, b, c]] += int(triangles[ab, bc, ac])
        for corner in (a, b, c):  # counted as open above
            census[corner] -= int(triangles[ab, bc, ac])
    return census


def _triangles_by_ties(g: CitationGraph, u: Undirected) -> Array:
    upward, counts = toward_hubs(u), np.zeros((4, 4, 4), np.int64)
    ties, tie_to = np.zeros(len(upward.indices), np.int8), np.zeros(len(g), np.int8)
    for links, tie in [(references(g), CITES), (citations(g), CITED)]:
        _add_tie.over(0, len(g), upward, links, tie, np.full(len(g), -1, np.int32), ties, work=2 * STEP * len(ties))
    _classify.over(0, len(g), upward, ties, tie_to, counts, work=two_step_work(upward))
    return counts


@Kernel
def _add_tie(
    start: int, stop: int, upward: Adjacency, links: Adjacency, tie: int, listed_by: Int32s, ties: Int8s
) -> None:
    for node in range(start, stop):
        for edge in range(links.indptr[node], links.indptr[node + 1]):
            listed_by[links.indices[edge]] = node
        for edge in range(upward.indptr[node], upward.indptr[node + 1]):
            ties[edge] += tie * (listed_by[upward.indices[edge]] == node)


@Kernel
def _classify(start: int, stop: int, upward: Adjacency, ties: Int8s, tie_to: Int8s, counts: Int64s3D) -> None:
    indptr, indices = upward
    for first in range(start, stop):
        for edge in range(indptr[first], indptr[first + 1]):
            tie_to[indices[edge]] = ties[edge]
        for edge in range(indptr[first], indptr[first + 1]):
            for onward in range(indptr[indices[edge]], indptr[indices[edge] + 1]):
                closing = tie_to[unsigned(indices[unsigned(onward)])]
                if closing:
                    counts[ties[edge], ties[onward], closing] += 1
        for edge in range(indptr[first], indptr[first + 1]):
            tie_to[indices[edge]] = 0
