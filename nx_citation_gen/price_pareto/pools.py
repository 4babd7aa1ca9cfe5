"""The pools that references are drawn from: two per community, all in one array.

Pool `2c` lists community c's members, for accidental references. Pool `2c + 1` is its urn, which holds a
member once per citation received, for preferential ones. A uniform entry is a draw in O(1).

Under ageing, older entries do not shrink: newer ones get larger weights. A pool is cut into eras, within
which the weights differ by less than `ERA_SPREAD` and each of which has its own unit, so nothing overflows.
"""

from typing import NamedTuple

import numpy as np

from ..core.jit import helper, prefetch
from ..core.parameters import Array

# Columns of `Pools.table`. SPAN is SIZE rounded up: it seldom changes, so a draw can be prefetched.
BASE, SIZE, SPAN, ROOM = range(4)
# Columns of `Pools.eras`: the first slot, the bound on all earlier weight, and the previous era's unit.
FIRST, EARLIER, UNIT = range(3)
ERA_SPREAD = 2.0


class Pools(NamedTuple):
    table: Array
    entries: Array
    spare: Array  # its one item is where the unused part of `entries` begins
    weights: Array  # of each entry; this and the rest are empty without ageing
    next_weight: Array
    era: Array  # each pool's current row of `eras`
    eras: Array


def make_pools(sizes: Array, urn_room: Array, spare: int, ageing: bool) -> Pools:
    """Empty pools. Memory that is never written, such as most of the spare room, costs nothing."""
    table = np.zeros((2 * len(sizes), 4), np.int64)
    table[0::2, ROOM], table[1::2, ROOM] = sizes, urn_room
    ends = table[:, ROOM].cumsum()
    table[:, BASE] = ends - table[:, ROOM]
    entries = np.empty(ends[-1] + spare, np.int32)
    most_eras = (sizes + 2).repeat(2 * ageing)
    eras = np.zeros((most_eras.sum(), 3))
    weights = np.empty(len(entries) * ageing, np.float32)
    return Pools(table, entries, ends[-1:], weights, np.ones(len(most_eras)), most_eras.cumsum() - most_eras, eras)


@helper
def append(pools: Pools, pool: int, node: int, ageing: bool) -> bool:
    """Add an entry. False if the spare room has run out."""
    table = pools.table
    size = table[pool, SIZE]
    if size == table[pool, SPAN]:
        if size == table[pool, ROOM] and not _move_to_spare_room(pools, pool, ageing):
            return False
        table[pool, SPAN] = min(size + 1 + (size >> 8), table[pool, ROOM])
    place = table[pool, BASE] + size
    pools.entries[place] = node
    table[pool, SIZE] = size + 1
    if ageing:
        if pools.next_weight[pool] > ERA_SPREAD:
            _open_era(pools, pool, size)
        pools.weights[place] = pools.next_weight[pool]
    return True


@helper
def _move_to_spare_room(pools: Pools, pool: int, ageing: bool) -> bool:
    size, old, new = pools.table[pool, SIZE], pools.table[pool, BASE], pools.spare[0]
    room = 2 * size + 1
    if new + room > len(pools.entries):
        return False
    for slot in range(size):
        pools.entries[new + slot] = pools.entries[old + slot]
        if ageing:
            pools.weights[new + slot] = pools.weights[old + slot]
    pools.table[pool, BASE], pools.table[pool, ROOM], pools.spare[0] = new, room, new + room
    return True


@helper
def _open_era(pools: Pools, pool: int, size: int) -> None:
    if size > 0:
        eras, last = pools.eras, pools.era[pool]
        unit = 1 / pools.next_weight[pool]
        heaviest = pools.weights[pools.table[pool, BASE] + size - 1]
        eras[last + 1, FIRST] = size
        eras[last + 1, EARLIER] = (eras[last, EARLIER] + (size - eras[last, FIRST]) * heaviest) * unit
        eras[last + 1, UNIT] = unit
        pools.era[pool] = last + 1
    pools.next_weight[pool] = 1.0


@helper
def propose_by_age(pools: Pools, pool: int, top: int, era: int, u: float) -> int:
    """A slot below `top`, which lies in `era`, in proportion to its weight; or `top` to try again.

    Every entry is proposed as if it were the heaviest of its era, and kept in proportion to its weight.
    """
    base, end = pools.table[pool, BASE], top
    while True:  # ends at the first era at the latest, where `earlier` is 0
        first, earlier = pools.eras[era, FIRST], pools.eras[era, EARLIER]
        heaviest = pools.weights[base + end - 1]
        point = u * (earlier + (end - first) * heaviest)
        if point >= earlier:
            place = first + (point - earlier) / heaviest
            slot = min(int(place), end - 1)
            return slot if (place - slot) * heaviest < pools.weights[base + slot] else top
        u, end, era = point / earlier, int(first), era - 1


@helper
def prefetch_draw(pools: Pools, pool: int, u: float) -> None:
    prefetch(pools.entries, pools.table[pool, BASE] + int(u * pools.table[pool, SPAN]))
