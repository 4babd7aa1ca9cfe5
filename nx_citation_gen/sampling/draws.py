"""Arrays of random numbers, from a key."""

import numpy as np

from ..basics.jit import Kernel
from ..basics.parameters import Array
from ..basics.primitives import below
from ..basics.stream import branch, uniform


def uniforms(count: int, key: int) -> Array:
    values = np.empty(count)
    _fill.over(0, count, key, values, work=count / 4)
    return values


def shuffled(items: Array, key: int) -> Array:
    """The same array, shuffled in place."""
    _shuffle.over(0, len(items), key, items, work=len(items) / 3)
    return items


@Kernel
def _fill(start: int, stop: int, key: int, values: Array) -> None:
    for index in range(start, stop):
        values[index] = uniform(key, index)


@Kernel
def _shuffle(start: int, stop: int, key: int, items: Array) -> None:
    for index in range(start, stop):
        other = below(branch(key, index), index + 1)
        items[index], items[other] = items[other], items[index]
