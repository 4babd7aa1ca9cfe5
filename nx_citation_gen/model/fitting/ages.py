"""What publication times say about a graph: its pace of growth, and how old its references are."""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...graph.chronology import as_numbers
from ...graph.citation_graph import CitationGraph
from ...graph.counts import STEP
from ...native.kernel import Kernel
from ...native.types import Floats, Floats2D, Int32s, Int64s


def reference_ages(g: CitationGraph) -> Array:
    """The age of each reference when it was made: NaN if an end is undated, and below 0 if it is to a later node.

    `g` is a fit's graph or replica. The unit is that of its times, and years for dates.
    """
    times = as_numbers(g.node_data["time"])
    return times.repeat(g.out_degree()) - times[g.indices]


def time_unit(g: CitationGraph) -> str:
    return "years" if g.node_data["time"].dtype.kind == "M" else "the unit of the times"


def replica_times(g: CitationGraph, N: int) -> Array:
    """Times for N nodes in order of arrival, such that each time has the share of nodes that it has in `g`."""
    times = g.node_data["time"]
    known = times[~np.isnan(as_numbers(times))]
    return known[((np.arange(N) + 0.5) * (len(known) / N)).astype(np.int64)]


def share_arrived(times: Array) -> Array:
    """For each node, the share of nodes that came before it. Nodes of one time all stand in the middle of it."""
    _, moment, tied = np.unique(times, return_inverse=True, return_counts=True)
    return ((tied.cumsum() - tied / 2) / len(times))[moment]


def time_span(g: CitationGraph) -> float:
    """How long the graph would take to grow at the pace of its middle 80%, which a few stray times do not move."""
    first, early, late, last = np.nanquantile(as_numbers(g.node_data["time"]), [0, 0.1, 0.9, 1])
    return float((late - early) / 0.8 or last - first)


class AgeSums(NamedTuple):
    """Sums over the citations that each community receives."""

    citations: Array
    in_arrivals: Array  # of their ages, as the number of members that came between the cited node and the citation
    size: Array  # of the community's size when they were made
    in_time: Array  # of their ages, in the unit of the times

    @property
    def mean_age(self) -> float:
        """Of all references, in the unit of the times."""
        return float(self.in_time.sum() / max(self.citations.sum(), 1))


def age_sums(g: CitationGraph, times: Array) -> AgeSums:
    """`times` are numbers that never fall from one node to the next.

    Nodes of one time all stand in the middle of it, so their order plays no part, and a reference between two of
    them has age 0. Undated nodes and references to later times are passed over.
    """
    dated = np.flatnonzero(~np.isnan(times)).astype(np.int32)
    bounds = np.flatnonzero(np.diff(times[dated], prepend=-np.inf, append=np.inf))
    community = np.maximum(g.community, 0)  # an outlier's citations count with those of the first community
    count = community.max() + 1
    sums, state = np.zeros((count, 4)), (np.zeros(count), np.full(len(g), -1.0))
    arrays = g.indptr, g.indices, community, times
    _sum_ages.over(0, len(bounds) - 1, bounds, dated, *arrays, *state, sums, work=4 * STEP * g.number_of_edges())
    return AgeSums(*sums.T)


@Kernel
def _sum_ages(
    start: int,
    stop: int,
    bounds: Int64s,
    dated: Int32s,
    indptr: Int64s,
    indices: Int32s,
    community: Int32s,
    times: Floats,
    size: Floats,
    born: Floats,
    sums: Floats2D,
) -> None:
    for moment in range(start, stop):
        nodes = dated[bounds[moment] : bounds[moment + 1]]
        for node in nodes:
            size[community[node]] += 0.5
        for node in nodes:
            born[node] = size[community[node]]
        for node in nodes:
            for edge in range(indptr[node], indptr[node + 1]):
                birth, cited = born[indices[edge]], community[indices[edge]]
                if birth >= 0:
                    sums[cited, 0] += 1
                    sums[cited, 1] += size[cited] - birth
                    sums[cited, 2] += size[cited]
                    sums[cited, 3] += times[node] - times[indices[edge]]
        for node in nodes:
            size[community[node]] += 0.5
