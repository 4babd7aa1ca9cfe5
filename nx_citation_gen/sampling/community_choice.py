"""Choose a community in proportion to its size, in O(1), from tables that stay in the cache.

The tables count the nodes up to a horizon a little ahead, and are rebuilt when growth reaches it. A draw
that lands on a node yet to arrive is repeated.
"""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..native.primitives import below, helper, rare_helper, unsigned
from ..native.stream import branch
from ..native.types import Int64s, UInt32s

HORIZON, SHIFT = range(2)
TRIES = 16


class SizeTable(NamedTuple):
    state: Int64s  # HORIZON and SHIFT
    sizes: Int64s  # at the horizon; one more item, always 0, stands for avoiding no community
    starts: Int64s  # of each community, with the nodes lined up by community
    guide: UInt32s  # the community at every (1 << SHIFT)th place of that line


def make_size_table(count: int) -> SizeTable:
    sizes, starts = np.zeros(count + 1, np.int64), np.zeros(count + 1, np.int64)
    return SizeTable(np.zeros(2, np.int64), sizes, starts, np.zeros(max(4 * count, min(32 * count, 4096)), np.uint32))


@rare_helper
def advance(size_table: SizeTable, community: Array, node: int) -> None:
    """Move the horizon past `node`, far enough to pay for the rebuild."""
    horizon = min(node + len(size_table.guide) // 8 + 1 + node // 256, len(community))
    for counted in range(size_table.state[HORIZON], horizon):
        size_table.sizes[community[counted]] += 1
    shift = 0
    while horizon >> shift >= len(size_table.guide):
        shift += 1
    cell = 0
    for index in range(len(size_table.sizes) - 1):
        end = size_table.starts[index + 1] = size_table.starts[index] + size_table.sizes[index]
        while cell << shift < end:
            size_table.guide[cell] = index
            cell += 1
    size_table.state[HORIZON], size_table.state[SHIFT] = horizon, shift


@helper
def try_community(size_table: SizeTable, arrived: Array, avoid: int, key: int) -> int:
    """A community other than `avoid`, in proportion to its `arrived` members, or -1 to try again."""
    skipped, skip_from = size_table.sizes[unsigned(avoid)], size_table.starts[unsigned(avoid)]
    for attempt in range(TRIES):
        place = below(branch(key, attempt), size_table.state[HORIZON] - skipped)
        place += skipped * (place >= skip_from)
        chosen = size_table.guide[unsigned(place >> size_table.state[SHIFT])] + 0
        while place >= size_table.starts[unsigned(chosen + 1)]:
            chosen += 1
        if place - size_table.starts[unsigned(chosen)] < arrived[unsigned(chosen)]:
            return chosen
    return -1
