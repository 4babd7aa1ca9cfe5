"""The upper level of LFR's hierarchical benchmark, whose groups have sizes from a power law."""

import heapq
import math

import numpy as np

from ..basics.arrays import stable_order
from ..basics.parameters import Array
from ..errors import UnmetError
from ..sampling.sizes import power_law_sizes, sizes_exist, with_sum


def in_groups(
    sizes: Array, least: Array, largest: int, bounds: tuple[int, int], exponent: float, several: Array, key: int
) -> tuple[Array, tuple[int, ...]]:
    """Deal the communities out to groups within the bounds, and fit their sizes to those. Returns sizes and parents.

    Each size stays between its `least` and `largest`. `several` counts the communities of each overlapping node.
    """
    total, (low, high) = int(sizes.sum()), bounds
    # A node can be in a group twice, but counts once. With this margin, few draws are rejected for that.
    twice = low**2 * float(several @ (several - 1)) / total**2
    low += math.ceil(twice + 4 * math.sqrt(twice))
    unmet = UnmetError(f"the communities fit in no groups of {bounds[0]} to {high} nodes; widen these bounds")
    if low > high or not sizes_exist(total, low, high):
        raise unmet
    wanted = power_law_sizes(total, exponent, low, high, key)
    emptiest, parents = sorted((-size, group) for group, size in enumerate(wanted)), np.empty(len(sizes), np.int64)
    for community in np.argsort(-sizes, kind="stable").tolist():
        lack, parents[community] = emptiest[0]
        heapq.heapreplace(emptiest, (lack + int(sizes[community]), emptiest[0][1]))
    fitted, counts = sizes.copy(), np.bincount(parents, minlength=len(wanted))
    filled, lowest = (np.bincount(parents, counted, len(wanted)).astype(np.int64) for counted in (sizes, least))
    lowest, highest = np.maximum(lowest, low), np.minimum(counts * largest, high)
    if (lowest > highest).any() or not lowest.sum() <= total <= highest.sum():
        raise unmet
    totals = with_sum(filled.clip(lowest, highest), lowest, highest, total)
    for members, size in zip(np.split(stable_order(parents), counts.cumsum()[:-1]), totals.tolist(), strict=True):
        fitted[members] = with_sum(sizes[members], least[members], largest, size)
    return fitted, tuple(parents.tolist())
