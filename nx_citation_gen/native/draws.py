"""Arrays of random numbers, from a key, the same on every platform and version of NumPy."""

import numpy as np

from ..basics.parameters import Array
from .kernel import Kernel
from .primitives import below
from .stream import branch, uniform
from .types import Int32s, Int64s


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
