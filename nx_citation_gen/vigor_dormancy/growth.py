"""Lay out the arrays for one graph and run the kernel on them."""

import numpy as np

from ..basics.arrays import starts_of
from ..basics.parameters import Array
from .kernel import Fields, grow
from .parameters import Parameters


def grow_edges(model: Parameters, community: Array, sizes: Array, key: int) -> tuple[Array, Array]:
    """CSR arrays for nodes of known fields, starting with the initial nodes. A field's first `m` are vigorous."""
    N, m, m0, k = len(community), model.each("m"), model.each("m0"), len(sizes)
    initial, vigorous, longest, first_vigorous, offset, slope = model._layout
    indptr = np.zeros(N + 1, np.int64)
    if initial >= N:
        return indptr, np.empty(0, np.int32)
    indices = np.empty((sizes - m0).dot(m), np.int32)
    fields = Fields(
        m=m,
        mu=model.each("mu"),
        carry=np.empty(k),
        offset=offset,
        slope=slope,
        first_vigorous=first_vigorous,
        vigorous=np.empty(vigorous, np.int32),
        degree=np.zeros(vigorous, np.int64),
        first_dormant=starts_of(sizes - m),
        dormant_count=-m,
        dormant=np.empty(N - vigorous, np.int64),
        picked_by=np.zeros(vigorous, np.int32),
        weights=np.empty(longest + 2),
    )
    grow.over(0, N, key, initial, fields, community, indptr, indices, work=len(indices) / 4 + 3 * N)
    return indptr, indices
