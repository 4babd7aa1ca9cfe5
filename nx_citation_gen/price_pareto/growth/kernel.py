"""The growth process: each node in turn cites older ones, then joins its community's pools."""

from ...basics.parameters import Array
from ...native.kernel import Kernel
from ...native.primitives import below, helper, prefetch, seldom, unsigned
from ...native.stream import branch, unit
from ...native.types import Int32s, Int64s
from ...sampling.cited import has_cited
from ...sampling.community_choice import SizeTable
from .ageing import Ageing, propose
from .cap import Cap, count_citation, is_full, join
from .plan import MANY_COMMUNITIES, Plan, Rules, plan_batch
from .pools import Pools, admit, append, keep_by_age, prefetch_end
from .quotas import FlowQuotas
from .redraw import Cited, redraw_across, redraw_within


@Kernel
def grow(
    start: int,
    stop: int,
    key: int,
    rules: Rules,
    quotas: FlowQuotas | None,
    community: Int32s,
    indptr: Int64s,
    indices: Int32s,
    pools: Pools,
    ageing: Ageing | None,
    cap: Cap | None,
    size_table: SizeTable,
    plan: Plan,
    cited: Cited,
) -> bool:
    """Add the nodes from `start` to `stop`. False if the pools or the plan run out of room.

    On entry `indptr[node + 1]` is the out-degree that the node wants, or its weight in the budget;
    on exit, where its references end.
    """
    first = start
    while first < stop:
        last = plan_batch(plan, first, stop, key, rules, quotas, community, indptr[1:], pools, size_table, cap, ageing)
        if last < 0:
            return False
        if pools.k > MANY_COMMUNITIES:
            _prefetch_pools(plan, community, first, last, pools, cited)
        for node in range(first, last):
            row, own, edge = node - first, community[node] + 0, indptr[node]
            low, internal, end = plan.start[row], plan.internal[row], plan.start[row + 1]
            # Accidental citations count before the preferential draws, which matters only if they may repeat.
            high = end if rules.simple else plan.preferential[row]
            if quotas is not None:
                _count_leaving(quotas, plan, row, rules.simple)
            while low < end:
                _draw(plan, max(low, internal) if rules.anywhere else low, high, internal, pools, ageing, cap)
                if seldom(rules.winners_take_all or (rules.simple and end - internal == pools.size[own])):
                    for slot in range(end - internal):  # the targets are forced, so spare the redraws
                        plan.target[internal + slot] = pools.entries[pools.base[own] + slot]
                found = _settle(
                    plan, row, low, high, node, own, rules, quotas, community, pools, ageing, cap, size_table, cited
                )
                if not _record(plan, low, found, internal, own, pools, ageing, indices, edge):
                    return False
                edge, low, high = edge + found - low, high, end
            if quotas is not None:
                _count_leaving(quotas, plan, row, False)
            indptr[node + 1] = edge
            admit(pools, ageing, own, node)
            if cap is not None:
                cap.free[node] -= edge - indptr[node]
                join(cap, pools, own, node, rules.simple)
        first = last
    return True


@helper
def _prefetch_pools(plan: Plan, community: Array, first: int, last: int, pools: Pools, cited: Cited) -> None:
    """Prefetch the ends of all the pools that the planned nodes will add to."""
    for node in range(first, last):
        prefetch(cited.citer, pools.k + community[node])
        prefetch_end(pools, community[node] + 0)
        prefetch_end(pools, pools.k + community[node])
        for reference in range(plan.start[node - first], plan.internal[node - first]):
            prefetch_end(pools, pools.k + plan.cited_community[unsigned(reference)])


@helper
def _count_leaving(quotas: FlowQuotas, plan: Plan, row: int, counting: bool) -> None:
    """Count the node's leaving references by community, or else clear those counts."""
    for reference in range(plan.start[row], plan.internal[row]):
        cited_community = plan.cited_community[reference]
        quotas.references[cited_community] = quotas.references[cited_community] + 1 if counting else 0


@helper
def _draw(plan: Plan, low: int, high: int, internal: int, pools: Pools, ageing: Ageing | None, cap: Cap | None) -> None:
    """One try for each reference; a failed one gives -1. No try waits for another, so the processor overlaps them."""
    span = pools.span if cap is None else pools.size
    if ageing is not None:
        for reference in range(low, high):
            place = unsigned(reference)
            pool, u = unsigned(plan.pool[place]), unit(plan.key[place])
            plan.target[place], plan.level[place] = propose(ageing, ageing.era[pool], span[pool], u)
            prefetch(pools.entries, pools.base[pool] + plan.target[place])
    for reference in range(low, high):
        place = unsigned(reference)
        pool = unsigned(plan.pool[place])
        size = pools.size[pool]
        if ageing is not None:
            plan.target[place] = keep_by_age(pools, ageing, pool, size, plan.target[place], plan.level[place])
        else:
            slot = below(plan.key[place], span[pool])
            plan.target[place] = pools.entries[unsigned(pools.base[pool] + slot)] if slot < size else -1
        if cap is not None:
            prefetch(cap.free, plan.target[place])
    for reference in range(low, min(high, internal)):
        if seldom(plan.cited_community[unsigned(reference)] < 0):
            plan.target[reference] = -1


@helper
def _settle(
    plan: Plan,
    row: int,
    low: int,
    high: int,
    node: int,
    own: int,
    rules: Rules,
    quotas: FlowQuotas | None,
    community: Array,
    pools: Pools,
    ageing: Ageing | None,
    cap: Cap | None,
    size_table: SizeTable,
    cited: Cited,
) -> int:
    """Replace the failed and repeated draws. Returns where the references end: early if the community runs out."""
    internal, counted, uncited_members = plan.internal[row], low, pools.size[own]
    for reference in range(low, high):
        target = plan.target[unsigned(reference)]
        if seldom(target < 0 or is_full(cap, target) or (rules.simple and has_cited(cited.edges, node, target, True))):
            # Adding `offset` to a community gives the pool to draw from: its members, or its urn.
            key, offset = branch(plan.key[reference], -1), pools.k * (reference >= plan.preferential[row])
            cited_community = plan.cited_community[reference] if reference < internal else own
            if reference < internal and quotas is None:
                cited_community = -1 if target >= 0 and offset == 0 and ageing is None else cited_community
                avoid = own if rules.exact_mixing else pools.k
                target = redraw_across(cited, node, pools, ageing, cap, size_table, cited_community, avoid, offset, key)
            else:
                while counted < reference and rules.simple:
                    uncited_members -= counted >= internal or plan.cited_community[counted] == own
                    counted += 1
                cites_all = rules.simple and high - reference >= uncited_members  # then weights do not matter
                if quotas is not None and reference < internal:
                    cites_all = cap is None and quotas.references[cited_community] == pools.size[cited_community]
                elif uncited_members == 0:
                    return reference
                pool = cited_community if cites_all else offset + cited_community
                target = redraw_within(cited, node, pools, ageing, cap, pool, ageing is not None and not cites_all, key)
                if target < 0:
                    return reference
            has_cited(cited.edges, node, target, rules.simple)
            plan.cited_community[reference], plan.target[reference] = community[target], target
        if cap is not None:
            count_citation(cap, community, target, rules.simple)
    return high


@helper
def _record(
    plan: Plan,
    low: int,
    high: int,
    internal: int,
    own: int,
    pools: Pools,
    ageing: Ageing | None,
    indices: Array,
    edge: int,
) -> bool:
    """Write the targets to the graph and to their urns. False if the urns run out of room."""
    for reference in range(low, min(internal, high)):
        target = indices[unsigned(edge + reference - low)] = plan.target[unsigned(reference)]
        if not append(pools, ageing, pools.k + plan.cited_community[unsigned(reference)], target):
            return False
    for reference in range(max(internal, low), high):  # with one urn, this loop is much the faster
        target = indices[unsigned(edge + reference - low)] = plan.target[unsigned(reference)]
        if not append(pools, ageing, pools.k + own, target):
            return False
    return True


@Kernel
def replay(
    start: int,
    stop: int,
    simple: bool,
    community: Int32s,
    indptr: Int64s,
    indices: Int32s,
    pools: Pools,
    ageing: Ageing | None,
    cap: Cap | None,
) -> bool:
    """Put nodes whose references are given into the pools. False if the pools run out of room."""
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            if not append(pools, ageing, pools.k + community[indices[edge]], indices[edge]):
                return False
        admit(pools, ageing, community[node], node)
        if cap is not None:
            join(cap, pools, community[node], node, simple)
    return True
