"""Choose a community in proportion to its size, in O(1), from tables that stay in the cache.

The tables count the nodes up to a horizon a little ahead, and are rebuilt when growth reaches it. A draw
that lands on a node yet to arrive is repeated.
"""

from typing import NamedTuple

import numpy as np

from ..basics.jit import below, helper, rare_helper, unsigned
from ..basics.parameters import Array
from ..basics.stream import branch

HORIZON, SHIFT = range(2)
TRIES = 16


class Census(NamedTuple):
    state: Array  # HORIZON and SHIFT
    sizes: Array  # at the horizon; one more item, always 0, stands for avoiding no community
    starts: Array  # of each community, with the nodes lined up by community
    guide: Array  # the community at every (1 << SHIFT)th place of that line


def make_census(count: int) -> Census:
    sizes, starts = np.zeros((2, count + 1), np.int64)
    return Census(np.zeros(2, np.int64), sizes, starts, np.zeros(max(4 * count, min(32 * count, 4096)), np.uint32))


@rare_helper
def advance(census: Census, community: Array, node: int) -> None:
    """Move the horizon past `node`, far enough to pay for the rebuild."""
    horizon = min(node + len(census.guide) // 8 + 1 + node // 256, len(community))
    for counted in range(census.state[HORIZON], horizon):
        census.sizes[community[counted]] += 1
    shift = 0
    while horizon >> shift >= len(census.guide):
        shift += 1
    cell = 0
    for index in range(len(census.sizes) - 1):
        end = census.starts[index + 1] = census.starts[index] + census.sizes[index]
        while cell << shift < end:
            census.guide[cell] = index
            cell += 1
    census.state[HORIZON], census.state[SHIFT] = horizon, shift


@helper
def try_community(census: Census, arrived: Array, avoid: int, key: int) -> int:
    """A community other than `avoid`, in proportion to its `arrived` members, or -1 to try again."""
    skipped, skip_from = census.sizes[unsigned(avoid)], census.starts[unsigned(avoid)]
    for attempt in range(TRIES):
        place = below(branch(key, attempt), census.state[HORIZON] - skipped)
        place += skipped * (place >= skip_from)
        chosen = census.guide[unsigned(place >> census.state[SHIFT])] + 0
        while place >= census.starts[unsigned(chosen + 1)]:
            chosen += 1
        if place - census.starts[unsigned(chosen)] < arrived[unsigned(chosen)]:
            return chosen
    return -1
