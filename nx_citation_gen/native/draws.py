"""Arrays of random numbers, from a key, the same on every platform and version of NumPy."""

import numpy as np

from ..basics.parameters import Array
from .kernel import Kernel
from .primitives import below, signed, unsigned
from .stream import branch, uniform
from .types import Int32s, Int64s

MOST_OUTCOMES = 2**24  # one key of 63 bits serves several small draws, until they have this many outcomes together


def uniforms(key: int, count: int) -> Array:
    """The key's first `count` uniform numbers."""
    return np.asarray(uniform(key, np.arange(count, dtype=np.uint64)))  # type: ignore[arg-type]


def shuffled(items: Array, key: int) -> Array:
    """The same array, shuffled in place."""
    _shuffle.over(0, len(items), key, items, work=len(items) / 3)
    return items


@Kernel
def _shuffle(start: int, stop: int, key: int, items: Int32s | Int64s) -> None:
    for index in range(start, stop):
        other = below(branch(key, index), index + 1)
        items[index], items[other] = items[other], items[index]


def shuffle_rows(indptr: Array, items: Array, key: int, first_row: int = 0) -> None:
    """Shuffle each stretch ``items[indptr[row]:indptr[row + 1]]`` in place."""
    _shuffle_rows.over(first_row, len(indptr) - 1, key, indptr, items, work=len(items) / 8)


@Kernel
def _shuffle_rows(start: int, stop: int, key: int, indptr: Int64s, items: Int32s) -> None:
    for row in range(start, stop):
        first, bits, outcomes = indptr[row], 0, MOST_OUTCOMES
        for count in range(2, indptr[row + 1] - first + 1):
            last = unsigned(first + count - 1)
            if outcomes >= MOST_OUTCOMES:
                bits, outcomes = branch(key, first + count), 1
            other = unsigned(first + below(bits, count))
            items[last], items[other] = items[other], items[last]
            bits = signed(unsigned(bits) * unsigned(count) & unsigned(2**63 - 1))  # what the draw left unused
            outcomes *= count
