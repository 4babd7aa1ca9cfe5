"""The pools that references are drawn from: two per community, all in one array.

With k communities, pool `c` lists the members of community c, for accidental references. Pool `k + c` is
its urn, which holds a member once per citation received, for preferential ones.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...basics.primitives import below, helper, prefetch, rare_helper, unsigned
from ...basics.stream import unit
from .ageing import Ageing, make_ageing, propose, total_units, weigh_next

SPAN_BITS = 8  # one draw in about 2 ** 8 falls between a pool's size and its span


class Pools(NamedTuple):
    k: int
    entries: Array
    spare: Array  # its one item is where the unused part of `entries` begins
    # For each pool:
    base: Array
    size: Array
    span: Array  # the size, rounded up; it seldom changes, so a draw can be prefetched
    room: Array
    ageing: Ageing


def make_pools(sizes: Array, urn_room: Array, spare: int, q: Array) -> Pools:
    """Empty pools. Memory that is never written, such as most of the spare room, costs nothing."""
    room = np.concatenate([sizes + (sizes >> SPAN_BITS), urn_room.astype(np.int64)])
    ends = room.cumsum()
    entries = np.empty(ends[-1] + spare, np.int32)
    size, span = np.zeros((2, len(room)), np.int64)
    ageing = make_ageing(np.concatenate([q, q]), np.concatenate([sizes, sizes]), len(entries))
    return Pools(len(sizes), entries, ends[-1:], ends - room, size, span, room, ageing)


@helper
def append(pools: Pools, pool: int, node: int, by_age: bool) -> bool:
    """Add an entry. False if the spare room has run out."""
    pool = unsigned(pool)
    size = pools.size[pool]
    if size == pools.span[pool] and not _widen(pools, pool, by_age):
        return False
    place = unsigned(pools.base[pool] + size)
    pools.entries[place] = node
    pools.size[pool] = size + 1
    if by_age:
        pools.ageing.weight[place] = weigh_next(pools.ageing, pool, size)
    return True


@helper
def _widen(pools: Pools, pool: int, by_age: bool) -> bool:
    size = reach = pools.size[pool]
    if by_age:
        ageing, era = pools.ageing, pools.ageing.era[pool]
        reach = int(min(size, total_units(ageing, era, size) / ageing.unit[era] / ageing.next_weight[pool]))
    pools.span[pool] = size + 1 + (reach >> SPAN_BITS)
    return pools.span[pool] <= pools.room[pool] or _move_to_spare_room(pools, pool, by_age)


@rare_helper
def _move_to_spare_room(pools: Pools, pool: int, by_age: bool) -> bool:
    size, old, new = pools.size[pool], pools.base[pool], pools.spare[0]
    room = 2 * pools.span[pool]
    if new + room > len(pools.entries):
        return False
    for slot in range(size):
        pools.entries[new + slot] = pools.entries[old + slot]
        if by_age:
            pools.ageing.weight[new + slot] = pools.ageing.weight[old + slot]
    pools.base[pool], pools.room[pool], pools.spare[0] = new, room, new + room
    return True


@helper
def admit(pools: Pools, community: int, node: int, by_age: bool) -> None:
    """A node arrives, and all that its community held before ages by one step."""
    if by_age:
        pools.ageing.next_weight[community] /= pools.ageing.q[community]
        pools.ageing.next_weight[pools.k + community] /= pools.ageing.q[community]
    append(pools, community, node, by_age)


@helper
def try_draw(pools: Pools, pool: int, era: int, top: int, span: int, by_age: bool, key: int) -> int:
    """An entry below `top` in proportion to its weight, or -1 to try again. `span` is at least `top`."""
    base = pools.base[unsigned(pool)]
    if by_age:
        slot, level = propose(pools.ageing, era, span, unit(key))
        kept = slot < top and level < pools.ageing.weight[unsigned(base + slot)]
    else:
        slot = below(key, span)
        kept = slot < top
    return pools.entries[unsigned(base + slot)] if kept else -1


@helper
def prefetch_draw(pools: Pools, pool: int, by_age: bool, key: int) -> None:
    base, span = pools.base[unsigned(pool)], pools.span[unsigned(pool)]
    slot = below(key, span)
    if by_age:
        slot = propose(pools.ageing, pools.ageing.era[unsigned(pool)], span, unit(key))[0]
        prefetch(pools.ageing.weight, base + slot)
    prefetch(pools.entries, base + slot)
