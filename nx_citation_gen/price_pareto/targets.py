"""Choose one target that the citing node has not cited yet.

A repeated target is drawn again. Once the redraws have cost as much as a scan of all candidates would, a
scan finishes the job, with the same distribution. That bounds the work for every seed.
"""

from typing import NamedTuple

import numpy as np

from ..core.jit import helper
from ..core.parameters import Array
from ..core.stream import branch, uniform, unit
from .pools import BASE, FIRST, SIZE, SPAN, UNIT, Pools, propose_by_age

# Columns of `Cited.windows`: while CITER cites, only the slots below TOP, in ERA, are left to draw from.
CITER, TOP, ERA = range(3)


class Cited(NamedTuple):
    """What the current node has cited. Entries name their citer, so nothing needs clearing."""

    edges: Array  # an open-addressing hash set of `citer << 32 | target`
    windows: Array


def make_cited(longest_list: int, pool_count: int) -> Cited:
    slots = 1 << max(11, (4 * longest_list).bit_length())
    return Cited(np.zeros(slots, np.int64), np.zeros((pool_count, 3), np.int64))


@helper
def _place(cited: Cited, citer: int, target: int) -> int:
    """Where the edge is in the set, or else a free place for it. At most a quarter of the set is in use."""
    mask = len(cited.edges) - 1
    place = (target * 0x9E3779B1 >> 16) & mask
    while cited.edges[place] >> 32 == citer and cited.edges[place] != citer << 32 | target:
        place = (place + 1) & mask
    return place


@helper
def has_cited(cited: Cited, citer: int, target: int) -> bool:
    return cited.edges[_place(cited, citer, target)] >> 32 == citer


@helper
def mark_cited(cited: Cited, citer: int, target: int) -> None:
    cited.edges[_place(cited, citer, target)] = citer << 32 | target


@helper
def pick_older(cited: Cited, citer: int, community: Array, avoid: int, listed: Array, count: int, key: int) -> int:
    """A uniform older node outside community `avoid`; one must exist.

    With a `count` above 0, the first `count` of `listed` are the nodes to choose from.
    """
    for _ in range(citer):
        node = listed[int(unit(key) * count)] if count else int(unit(key) * citer)
        if community[node] != avoid and not has_cited(cited, citer, node):
            return node
        key = branch(key, 1)
    chosen, seen = -1, 0
    for node in range(citer):
        if community[node] != avoid and not has_cited(cited, citer, node):
            seen += 1
            if uniform(key, node) * seen < 1:
                chosen = node
    return chosen


@helper
def pick_from_pool(cited: Cited, citer: int, pools: Pools, pool: int, by_age: bool, key: int) -> int:
    """An entry of the pool, in proportion to its weight; -1 if the citer has cited them all."""
    base, top, span = pools.table[pool, BASE], pools.table[pool, SIZE], pools.table[pool, SPAN]
    era = pools.era[pool] if by_age else 0
    if by_age and cited.windows[pool, CITER] == citer:
        top, era = cited.windows[pool, TOP], cited.windows[pool, ERA]
    tries = 0
    while tries < top:
        slot = propose_by_age(pools, pool, top, era, unit(key)) if by_age else int(unit(key) * span)
        if slot < top:
            node = pools.entries[base + slot]
            if not has_cited(cited, citer, node):
                return node
            # The newest entries may hold nearly all the weight: leave out those already cited.
            if cited.windows[pool, CITER] == citer:
                top = cited.windows[pool, TOP]
            while top > 0 and has_cited(cited, citer, pools.entries[base + top - 1]):
                top -= 1
            while by_age and 0 < top <= pools.eras[era, FIRST]:
                era -= 1
            cited.windows[pool, CITER], cited.windows[pool, TOP], cited.windows[pool, ERA] = citer, top, era
            span = top
        key = branch(key, 1)
        tries += 1
    return _scan(cited, citer, pools, base, top, era, by_age, key)


@helper
def _scan(cited: Cited, citer: int, pools: Pools, base: int, top: int, era: int, by_age: bool, key: int) -> int:
    """Weighted reservoir sampling, from the newest entry back."""
    chosen, total, scale = -1, 0.0, 1.0
    for slot in range(top - 1, -1, -1):
        if by_age and slot < pools.eras[era, FIRST]:
            # Until there is a candidate no unit is fixed, so the first one cannot underflow.
            scale = scale * pools.eras[era, UNIT] if chosen >= 0 else 1.0
            era -= 1
        node = pools.entries[base + slot]
        if not has_cited(cited, citer, node):
            weight = scale * pools.weights[base + slot] if by_age else 1.0
            total += weight
            if uniform(key, slot) * total < weight:
                chosen = node
    return chosen
