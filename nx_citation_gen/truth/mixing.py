"""Which edges leave their communities."""

import numpy as np

from ..basics.arrays import row_bounds
from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.types import Bools, Int32s, Int64s
from .truth import Truth

STEP = 0.1  # the cost of looking at a membership, where drawing a reference costs 1


def leaving_edges(truth: Truth, indptr: Array, indices: Array) -> Array:
    """For each edge, whether its ends share no community of the finest level. So every edge of an outlier leaves."""
    nodes, communities = truth.memberships()
    bounds = row_bounds(np.bincount(nodes, minlength=len(truth)))
    last_member, leaving = np.full(len(truth.names), -1, np.int32), np.empty(len(indices), bool)
    work = STEP * len(indices) * len(nodes) / max(len(truth), 1)
    _mark_leaving.over(0, len(truth), indptr, indices, bounds, communities, last_member, leaving, work=work)
    return leaving


@Kernel
def _mark_leaving(
    start: int,
    stop: int,
    indptr: Int64s,
    indices: Int32s,
    bounds: Int64s,
    communities: Int32s,
    last_member: Int32s,
    leaving: Bools,
) -> None:
    for node in range(start, stop):
        for place in range(bounds[node], bounds[node + 1]):
            last_member[communities[place]] = node
        for edge in range(indptr[node], indptr[node + 1]):
            shared = False
            for place in range(bounds[indices[edge]], bounds[indices[edge] + 1]):
                shared |= last_member[communities[place]] == node
            leaving[edge] = not shared
