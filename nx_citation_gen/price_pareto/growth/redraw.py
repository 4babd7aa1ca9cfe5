"""Find a target when the first draw fails, most often because the node has cited it already or it is full.

Draws are repeated until they have cost as much as a scan of all candidates would. Then a scan finishes the
job, with the same distribution. That bounds the work for every seed.
"""

from typing import NamedTuple

import numpy as np

from ...native.primitives import below, helper, prefetch, unsigned
from ...native.stream import branch, uniform
from ...native.types import Int64s
from ...sampling.cited import has_cited, make_cited_set
from ...sampling.community_choice import SizeTable, try_community
from .ageing import Ageing, propose
from .cap import Cap, choose_community, meets_full, tidy
from .pools import Pools, keep_by_age

PREFETCH_AHEAD = 8  # draws


class Cited(NamedTuple):
    """What the current node has cited, and what that leaves of each pool."""

    edges: Int64s  # a set
    # For each pool: while `citer` cites, only the slots below `top`, which ends in `era`, are left.
    citer: Int64s
    top: Int64s
    era: Int64s


def make_cited(longest: int, pool_count: int) -> Cited:
    return Cited(make_cited_set(longest), *[np.zeros(pool_count, np.int64) for _ in range(3)])


@helper
def redraw_within(
    cited: Cited, citer: int, pools: Pools, ageing: Ageing | None, cap: Cap | None, pool: int, by_age: bool, key: int
) -> int:
    """An entry of the pool by weight, or else a uniform member of its community; -1 if all are cited."""
    for attempt in range(1 + (pool >= pools.k or by_age)):
        target = _from_pool(cited, citer, pools, ageing, cap, pool, by_age, branch(key, attempt))
        if target >= 0:
            return target
        pool, by_age = pool % pools.k, False
    return -1


@helper
def redraw_across(
    cited: Cited,
    citer: int,
    pools: Pools,
    ageing: Ageing | None,
    cap: Cap | None,
    size_table: SizeTable,
    cited_community: int,
    avoid: int,
    offset: int,
    key: int,
) -> int:
    """A target outside community `avoid`, from the pools at `offset`: in `cited_community` unless that is -1.

    A uniform reference draws its community again with each repeat, which makes it uniform over the nodes
    not yet cited. A weighted one does so only once it has cited the whole community.
    """
    by_age = ageing is not None
    is_uniform = offset == 0 and not by_age
    for attempt in range(citer + 1):
        draw = branch(key, attempt)
        if attempt == citer:
            cited_community = _scan_communities(cited, citer, pools, cap, avoid, is_uniform, branch(draw, 0))
        elif cap is not None and cited_community < 0:
            cited_community = choose_community(cap, avoid, not is_uniform, branch(draw, 0))
        elif cited_community < 0:
            cited_community = try_community(size_table, pools.size, avoid, branch(draw, 0))
        if cited_community >= 0 and is_uniform and attempt < citer:
            slot = below(draw, pools.size[cited_community])
            if _is_citable(cited, citer, pools, cap, cited_community, slot):
                return pools.entries[pools.base[cited_community] + slot]
            _tidy(cited, pools, ageing, cap, cited_community)
        elif cited_community >= 0:
            target = redraw_within(cited, citer, pools, ageing, cap, offset + cited_community, by_age, branch(draw, 1))
            if target >= 0:
                return target
        cited_community = -1
    return -1


@helper
def _from_pool(
    cited: Cited, citer: int, pools: Pools, ageing: Ageing | None, cap: Cap | None, pool: int, by_age: bool, key: int
) -> int:
    _tidy(cited, pools, ageing, cap, pool)
    base, top, era = pools.base[pool], pools.size[pool], 0
    if ageing is not None:
        era = ageing.era[pool] * by_age
    if cited.citer[pool] == citer:
        top, era = cited.top[pool], cited.era[pool]
    # The newest entries may hold nearly all the weight: leave out those that cannot be cited.
    while top > 0 and not _is_citable(cited, citer, pools, cap, pool, top - 1):
        top -= 1
    if ageing is not None:
        while by_age and 0 < top <= ageing.first[era]:
            era -= 1
    cited.citer[pool], cited.top[pool], cited.era[pool] = citer, top, era

    for attempt in range(1, PREFETCH_AHEAD):
        prefetch(pools.entries, base + below(branch(key, attempt), top))
    for attempt in range(top):
        if ageing is not None and by_age:
            slot, level = propose(ageing, era, top, uniform(key, attempt))
            target = keep_by_age(pools, ageing, pool, top, slot, level)
        else:
            slot = below(branch(key, attempt), top)
            prefetch(pools.entries, base + below(branch(key, attempt + PREFETCH_AHEAD), top))
            target = pools.entries[unsigned(base + slot)]
        if target >= 0 and _is_citable(cited, citer, pools, cap, pool, slot):
            return target

    chosen, total, scale = -1, 0.0, 1.0
    for slot in range(top - 1, -1, -1):  # weighted reservoir sampling
        weight = 1.0
        if ageing is not None and by_age:
            if slot < ageing.first[era]:
                scale, era = scale / ageing.growth[era], era - 1
            weight = scale * ageing.weight[base + slot]
        if _is_citable(cited, citer, pools, cap, pool, slot):
            total += weight
            if uniform(key, top + slot) * total < weight:
                chosen = pools.entries[base + slot]
    return chosen


@helper
def _scan_communities(
    cited: Cited, citer: int, pools: Pools, cap: Cap | None, avoid: int, is_uniform: bool, key: int
) -> int:
    """A community with a member that can be cited: in proportion to such members if uniform, else to size."""
    chosen, total = -1, 0
    for community in range(pools.k):
        size, weight = pools.size[community] if cap is None else cap.arrived[community], 0
        for slot in range(pools.size[community] if community != avoid else 0):
            weight += _is_citable(cited, citer, pools, cap, community, slot)
        if weight > 0:
            weight = weight if is_uniform else size
            total += weight
            if below(branch(key, community), total) < weight:
                chosen = community
    return chosen


@helper
def _is_citable(cited: Cited, citer: int, pools: Pools, cap: Cap | None, pool: int, slot: int) -> bool:
    target = pools.entries[unsigned(pools.base[pool] + slot)]
    return not (meets_full(cap, pools, pool, slot) or has_cited(cited.edges, citer, target, False))


@helper
def _tidy(cited: Cited, pools: Pools, ageing: Ageing | None, cap: Cap | None, pool: int) -> None:
    if cap is not None and tidy(cap, pools, ageing, pool):
        cited.citer[pool] = 0  # its slots have moved
