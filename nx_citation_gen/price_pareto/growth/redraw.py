"""Find a target when the first draw fails, most often because the node has cited it already.

Draws are repeated until they have cost as much as a scan of all candidates would. Then a scan finishes the
job, with the same distribution. That bounds the work for every seed.
"""

from typing import NamedTuple

import numpy as np

from ...native.primitives import below, helper
from ...native.stream import branch, uniform
from ...native.types import Int64s
from ...sampling.cited import has_cited, make_cited_set
from ...sampling.community_choice import SizeTable, try_community
from .ageing import Ageing, propose
from .pools import Pools, keep_by_age, try_uniform


class Cited(NamedTuple):
    """What the current node has cited. Entries name their citer, so nothing needs clearing."""

    edges: Int64s  # a set
    # For each pool: while `citer` cites, only the slots below `top`, which ends in `era`, are left.
    citer: Int64s
    top: Int64s
    era: Int64s


def make_cited(longest_list: int, pool_count: int) -> Cited:
    return Cited(make_cited_set(longest_list), *np.zeros((3, pool_count), np.int64))


@helper
def redraw_within(
    cited: Cited, citer: int, pools: Pools, ageing: Ageing | None, pool: int, by_age: bool, key: int
) -> int:
    """An entry of the pool by weight, or else a uniform member of its community; -1 if all are cited."""
    for attempt in range(1 + (pool >= pools.k or by_age)):
        target = _from_pool(cited, citer, pools, ageing, pool, by_age, branch(key, attempt))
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
            cited_community = _scan_communities(cited, citer, pools, avoid, is_uniform, branch(draw, 0))
        elif cited_community < 0:
            cited_community = try_community(size_table, pools.size, avoid, branch(draw, 0))
        if cited_community >= 0 and is_uniform and attempt < citer:
            target = pools.entries[pools.base[cited_community] + below(draw, pools.size[cited_community])]
            if not has_cited(cited.edges, citer, target, False):
                return target
        elif cited_community >= 0:
            target = redraw_within(cited, citer, pools, ageing, offset + cited_community, by_age, branch(draw, 1))
            if target >= 0:
                return target
        cited_community = -1
    return -1


@helper
def _from_pool(cited: Cited, citer: int, pools: Pools, ageing: Ageing | None, pool: int, by_age: bool, key: int) -> int:
    base, top, era = pools.base[pool], pools.size[pool], 0
    if ageing is not None:
        era = ageing.era[pool] * by_age
    if cited.citer[pool] == citer:
        top, era = cited.top[pool], cited.era[pool]
    # The newest entries may hold nearly all the weight: leave out those already cited.
    while top > 0 and has_cited(cited.edges, citer, pools.entries[base + top - 1], False):
        top -= 1
    if ageing is not None:
        while by_age and 0 < top <= ageing.first[era]:
            era -= 1
    cited.citer[pool], cited.top[pool], cited.era[pool] = citer, top, era

    for attempt in range(top):
        if ageing is not None and by_age:
            slot, level = propose(ageing, era, top, uniform(key, attempt))
            target = keep_by_age(pools, ageing, pool, top, slot, level)
        else:
            target = try_uniform(pools, pool, top, top, branch(key, attempt))
        if target >= 0 and not has_cited(cited.edges, citer, target, False):
            return target

    chosen, total, scale = -1, 0.0, 1.0
    for slot in range(top - 1, -1, -1):  # weighted reservoir sampling
        weight = 1.0
        if ageing is not None and by_age:
            if slot < ageing.first[era]:
                scale, era = scale * ageing.previous_unit[era], era - 1
            weight = scale * ageing.weight[base + slot]
        if not has_cited(cited.edges, citer, pools.entries[base + slot], False):
            total += weight
            if uniform(key, top + slot) * total < weight:
                chosen = pools.entries[base + slot]
    return chosen


@helper
def _scan_communities(cited: Cited, citer: int, pools: Pools, avoid: int, is_uniform: bool, key: int) -> int:
    """A community with a member not yet cited: in proportion to such members if uniform, else to size."""
    chosen, total = -1, 0
    for community in range(pools.k):
        base, size, weight = pools.base[community], pools.size[community], 0
        for slot in range(size if community != avoid else 0):
            weight += not has_cited(cited.edges, citer, pools.entries[base + slot], False)
        if weight > 0:
            weight = weight if is_uniform else size
            total += weight
            if below(branch(key, community), total) < weight:
                chosen = community
    return chosen
