"""How many replicas a step of a fit can afford. It depends on the graph alone, so that a seed gives one result."""

import numpy as np

from ...graph.citation_graph import CitationGraph
from ...native.kernel import INTERPRETED_WORK


def affordable_replicas(g: CitationGraph, wanted: int, edges: float, interpreted_share: float) -> int:
    """At most `wanted`, and at most `edges` edges in all, but at least one.

    A small graph is fitted and printed sooner than numba loads, if each step keeps to its share of that work.
    """
    without_numba = INTERPRETED_WORK / (g.number_of_edges() + 2 * len(g))
    most = interpreted_share * without_numba if without_numba >= 12 else edges / g.number_of_edges()
    return int(np.clip(most, 1, wanted))
