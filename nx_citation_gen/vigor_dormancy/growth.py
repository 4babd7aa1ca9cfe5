"""Lay out the arrays for one graph and run the kernel on them."""

import numpy as np

from ..basics.arrays import starts_of
from ..basics.parameters import Array
from .kernel import Fields, Scratch, grow
from .parameters import Parameters

# Below this, alpha changes no probability that a float can hold, and 1 / alpha could overflow.
SMALLEST_ALPHA = 1e-100


def grow_edges(model: Parameters, community: Array, sizes: Array, key: int) -> tuple[Array, Array]:
    """CSR arrays for nodes of known fields, starting with the initial nodes. A field's first `m` are vigorous."""
    N, m, m0 = len(community), model.each("m"), model.each("m0")
    indptr = np.zeros(N + 1, np.int64)
    if m0.sum() >= N:
        return indptr, np.empty(0, np.int32)
    indices = np.empty(m @ (sizes - m0), np.int32)
    alpha = np.maximum(model.each("alpha"), SMALLEST_ALPHA)
    first_initial, first_dormant = starts_of(m0), starts_of(sizes - m)
    dormant = np.empty(N - m.sum(), np.int64)
    by_field = community[: m0.sum()].argsort(kind="stable")
    dormant[_ranges(first_dormant, m0 - m)] = by_field[_ranges(first_initial + m, m0 - m)]
    vigorous = by_field[_ranges(first_initial, m)].astype(np.int32)
    fields = Fields(
        m=m,
        mu=model.each("mu"),
        carry=np.full(len(m), np.nan),
        offset=np.minimum(alpha, 1),
        slope=1 / np.maximum(alpha, 1),
        first_vigorous=starts_of(m),
        vigorous=vigorous,
        degree=np.zeros(len(vigorous), np.int64),
        first_dormant=first_dormant,
        dormant_count=m0 - m,
        dormant=dormant,
    )
    scratch = Scratch(np.zeros_like(vigorous), np.empty(m.max(), np.int32), np.empty(m.max() + 2))
    grow.over(int(m0.sum()), N, key, fields, scratch, community, indptr, indices, work=len(indices) / 4 + 3 * N)
    return indptr, indices


def _ranges(starts: Array, lengths: Array) -> Array:
    """Ranges of integers, joined."""
    return np.arange(lengths.sum()) + (starts - starts_of(lengths)).repeat(lengths)
