"""Array idioms that several parts need."""

from typing import Any

import numpy as np

from .parameters import Array, refuse


def starts_of(lengths: Array) -> Array:
    """Where each of these stretches begins when they are laid end to end."""
    return np.add.accumulate(lengths) - lengths


def row_bounds(lengths: Array) -> Array:
    """Where each of these rows starts and the last one ends, as in `indptr`."""
    indptr = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=indptr[1:])
    return indptr


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges with these starts and lengths, laid end to end."""
    return np.arange(lengths.sum(), dtype=np.int64) + (starts - starts_of(lengths)).repeat(lengths)


def stable_order(nodes: Array) -> Array:
    """NumPy sorts values several times faster than it finds a stable order, so the places are packed into them."""
    if len(nodes) >= 2**32:
        return np.argsort(nodes, kind="stable")
    packed = nodes.astype(np.int64) << 32
    packed |= np.arange(len(nodes), dtype=np.int64)
    packed.sort()
    return np.bitwise_and(packed, np.int64(2**32 - 1), out=packed)


def tail_sums(counts: Array) -> Array:
    """Each item plus all that follow it: from a histogram, how many are at least k."""
    return counts[::-1].cumsum()[::-1]


def read_only(array: Array) -> Array:
    """For an array that is cached or shared."""
    array.flags.writeable = False
    return array


def checked_integers(name: str, values: Any, dtype: type, low: int, high: int, meaning: str) -> Array:
    """A flat array of integers from `low` to `high`."""
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        refuse(name, "a flat array of integers", values)
    for extreme in (array.min(), array.max()) if array.size else ():
        if not low <= int(extreme) <= high:
            refuse(name, f"{meaning}, from {low} to {high}", extreme)
    # Its owner could still change a writable one, and kernels need it aligned.
    return array.astype(dtype, order="C", copy=array.flags.writeable or not array.flags.aligned)
