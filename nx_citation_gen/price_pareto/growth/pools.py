"""The pools that references are drawn from: two per community, all in one array.

With k communities, pool `c` lists the members of community c, for accidental references. Pool `k + c` is
its urn, which holds a member once per citation received, for preferential ones.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...native.primitives import below, helper, prefetch, rare_helper, seldom, unsigned
from ...native.types import Int32s, Int64s
from .ageing import Ageing, total_units, weigh_next

SPAN_BITS = 8  # one draw in about 2 ** 8 falls between a pool's size and its span


class Pools(NamedTuple):
    k: int
    entries: Int32s
    spare: Int64s  # its one item is where the unused part of `entries` begins
    # For each pool:
    base: Int64s
    size: Int64s
    span: Int64s  # the size, rounded up; it seldom changes, so a draw can be prefetched
    room: Int64s


def make_pools(sizes: Array, urn_room: Array | int, spare: int) -> Pools:
    """Empty pools. Memory that is never written, such as most of the spare room, costs nothing."""
    k = len(sizes)
    room, size, span = np.empty(2 * k, np.int64), np.zeros(2 * k, np.int64), np.zeros(2 * k, np.int64)
    room[:k], room[k:] = sizes + (sizes >> SPAN_BITS), urn_room
    ends = np.add.accumulate(room)
    return Pools(k, np.empty(ends[-1] + spare, np.int32), ends[-1:], ends - room, size, span, room)


@helper
def append(pools: Pools, ageing: Ageing | None, pool: int, node: int) -> bool:
    """Add an entry. False if the spare room has run out."""
    pool = unsigned(pool)
    size = pools.size[pool]
    if seldom(size == pools.span[pool]):
        reach = size
        if ageing is not None:
            era = ageing.era[pool]
            reach = int(min(size, total_units(ageing, era, size) / ageing.unit[era] / ageing.next_weight[pool]))
        pools.span[pool] = size + 1 + (reach >> SPAN_BITS)
        if pools.span[pool] > pools.room[pool] and not _move_to_spare_room(pools, ageing, pool):
            return False
    place = unsigned(pools.base[pool] + size)
    pools.entries[place] = node
    prefetch(pools.entries, place + unsigned(24))  # the next line of the cache
    pools.size[pool] = size + 1
    if ageing is not None:
        ageing.weight[place] = weigh_next(ageing, pool, size)
    return True


@rare_helper
def _move_to_spare_room(pools: Pools, ageing: Ageing | None, pool: int) -> bool:
    size, old, new = pools.size[pool], pools.base[pool], pools.spare[0]
    room = 2 * pools.span[pool]
    if new + room > len(pools.entries):
        return False
    for slot in range(size):
        pools.entries[new + slot] = pools.entries[old + slot]
        if ageing is not None:
            ageing.weight[new + slot] = ageing.weight[old + slot]
    pools.base[pool], pools.room[pool], pools.spare[0] = new, room, new + room
    return True


@helper
def admit(pools: Pools, ageing: Ageing | None, community: int, node: int) -> None:
    """A node arrives, and all that its community held before ages by one step."""
    if ageing is not None:
        ageing.next_weight[community] /= ageing.q[community]
        ageing.next_weight[pools.k + community] /= ageing.q[community]
    append(pools, ageing, community, node)


@helper
def keep_by_age(pools: Pools, ageing: Ageing, pool: int, top: int, slot: int, level: float) -> int:
    """The entry in a proposed slot, if that is below `top` and its weight above `level`; or else -1."""
    base = pools.base[unsigned(pool)]
    if slot >= top:
        return -1
    surely = level < ageing.lightest[unsigned(pool)] - 1e-6  # most often, which spares a read from memory
    kept = surely | (level < ageing.weight[unsigned(base + slot * (not surely))])
    return pools.entries[unsigned(base + slot)] | (kept - 1)


@helper
def prefetch_draw(pools: Pools, pool: int, key: int) -> None:
    prefetch(pools.entries, pools.base[unsigned(pool)] + below(key, pools.span[unsigned(pool)]))


@helper
def prefetch_end(pools: Pools, pool: int) -> None:
    """Prefetch all that `append` will touch."""
    prefetch(pools.span, pool)
    prefetch(pools.room, pool)
    prefetch(pools.entries, pools.base[unsigned(pool)] + pools.size[unsigned(pool)])
