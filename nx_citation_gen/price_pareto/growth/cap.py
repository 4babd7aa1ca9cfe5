"""What `max_degree` adds to the growth process: a node that is full can no longer be cited.

A full node's entries stay in the pools, and a draw that meets one is repeated. Once a pool has wasted enough draws to
pay for it, its full entries are removed. Neither changes the distribution.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...native.primitives import below, helper, rare_helper, unsigned
from ...native.types import Int32s, Int64s
from .ageing import Ageing, open_era
from .pools import Pools
from .sum_trees import SumTrees, leaf_at, make_trees, put, weight_of

BY_ENTRIES, BY_SIZE = range(2)  # the trees in `Cap.communities`
ENTRIES_PER_DRAW = 16  # passing over so many entries costs about as much as one wasted draw
NO_SLOT = 2**62


class Cap(NamedTuple):
    degree: int
    free: Int32s  # for each node, the edges that it can still take
    room: Int64s  # the references that one node could make to each community, and lastly to all of them
    arrived: Int64s  # each community's members, full or not
    communities: SumTrees  # the weights by which a reference chooses a community
    # For each pool, since its full entries were last removed:
    wasted: Int64s  # the draws that met one
    deepest: Int64s  # the lowest slot in which they did


def make_cap(degree: int, N: int, k: int, initial: CitationGraph) -> Cap:
    free = np.full(N, degree, np.int32)
    if len(initial):
        free[: len(initial)] = np.maximum(degree - initial.in_degree() - initial.out_degree(), 0)
    room, arrived, wasted = (np.zeros(length, np.int64) for length in (k + 1, k, 2 * k))
    return Cap(degree, free, room, arrived, make_trees(np.array([k, k])), wasted, np.full(2 * k, NO_SLOT, np.int64))


@helper
def join(cap: Cap, pools: Pools, community: int, node: int, simple: bool) -> None:
    """Count a node that has just been admitted to its pool."""
    offered = min(cap.free[node], 1) if simple else cap.free[node]
    cap.room[community] += offered
    cap.room[pools.k] += offered
    cap.arrived[community] += 1
    _reweigh(cap, pools, community)


@helper
def count_citation(cap: Cap, community: Array, target: int, simple: bool) -> None:
    cap.free[unsigned(target)] -= 1
    if cap.free[unsigned(target)] == 0 or not simple:
        cap.room[community[target]] -= 1
        cap.room[len(cap.arrived)] -= 1


@helper
def choose_community(cap: Cap, avoid: int, by_size: bool, key: int) -> int:
    """A community other than `avoid` whose pool is not empty, in proportion to its size or to that pool's entries."""
    tree = BY_SIZE if by_size else BY_ENTRIES
    skipped = weight_of(cap.communities, tree, avoid) if avoid < len(cap.arrived) else 0
    point = below(key, cap.communities.total[tree] - skipped)
    chosen = leaf_at(cap.communities, tree, point)
    return chosen if chosen < avoid else leaf_at(cap.communities, tree, point + skipped)


@helper
def is_full(cap: Cap | None, node: int) -> bool:
    if cap is None:
        return False
    return cap.free[unsigned(node)] == 0


@helper
def meets_full(cap: Cap | None, pools: Pools, pool: int, slot: int) -> bool:
    """Whether the node in this slot is full. If so, the draw is counted as wasted."""
    if cap is not None and is_full(cap, pools.entries[unsigned(pools.base[pool] + slot)]):
        cap.wasted[pool] += 1
        cap.deepest[pool] = min(cap.deepest[pool], slot)
        return True
    return False


@helper
def tidy(cap: Cap, pools: Pools, ageing: Ageing | None, pool: int) -> bool:
    """Remove the pool's full entries, as deep as draws have met them, if that is due. Returns whether it was."""
    if not cap.wasted[pool] or cap.wasted[pool] * ENTRIES_PER_DRAW < pools.size[pool] - cap.deepest[pool]:
        return False
    _remove_full(cap, pools, ageing, pool)
    return True


@rare_helper
def _remove_full(cap: Cap, pools: Pools, ageing: Ageing | None, pool: int) -> None:
    """The other entries keep their order, and with ageing their eras and weights."""
    base, size, kept = pools.base[pool], pools.size[pool], cap.deepest[pool]
    era = last_era = 0
    if ageing is not None:
        era = last_era = ageing.era[pool]
        while ageing.first[era] > kept:
            era -= 1
        ageing.era[pool] = era
    for slot in range(kept, size + 1):
        if ageing is not None:
            while era < last_era and ageing.first[era + 1] <= slot:
                era += 1
                open_era(ageing, pool, kept, ageing.growth[era])
        if slot < size:
            node = pools.entries[unsigned(base + kept)] = pools.entries[unsigned(base + slot)]
            if ageing is not None:
                ageing.weight[unsigned(base + kept)] = ageing.weight[unsigned(base + slot)]
            kept += cap.free[unsigned(node)] > 0
    pools.size[pool] = pools.span[pool] = kept
    cap.wasted[pool], cap.deepest[pool] = 0, NO_SLOT
    if pool < pools.k:
        _reweigh(cap, pools, pool)


@helper
def _reweigh(cap: Cap, pools: Pools, community: int) -> None:
    put(cap.communities, BY_ENTRIES, community, pools.size[community])
    put(cap.communities, BY_SIZE, community, cap.arrived[community] * (pools.size[community] > 0))
