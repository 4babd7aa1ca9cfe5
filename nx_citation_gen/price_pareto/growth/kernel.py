"""The growth process: each node in turn cites older ones, then joins its community's pools."""

from ...basics.jit import Kernel
from ...basics.parameters import Array
from ...basics.primitives import helper, unsigned
from ...basics.stream import branch
from ...sampling.cited import has_cited
from ...sampling.community_choice import SizeTable
from .ageing import Ageing
from .plan import Plan, Rules, plan_batch
from .pools import Pools, admit, append, try_by_age, try_uniform
from .redraw import Cited, redraw_across, redraw_within
from .routes import Routes


@Kernel
def grow(
    start: int,
    stop: int,
    key: int,
    rules: Rules,
    routes: Routes | None,
    community: Array,
    indptr: Array,
    indices: Array,
    pools: Pools,
    ageing: Ageing | None,
    size_table: SizeTable,
    plan: Plan,
    cited: Cited,
) -> bool:
    """Add the nodes from `start` to `stop`. False if the pools or the plan run out of room.

    On entry `indptr[node + 1]` is the length of list that the node wants, or its weight in the budget;
    on exit, where its list ends.
    """
    first = start
    while first < stop:
        last = plan_batch(plan, first, stop, key, rules, routes, community, indptr[1:], pools, ageing, size_table)
        if last < 0:
            return False
        for node in range(first, last):
            row, own, edge = node - first, community[node], indptr[node]
            low, end = plan.start[row], plan.start[row + 1]
            # Accidental citations count before the preferential draws, which matters only if they may repeat.
            high = end if rules.simple else plan.preferential[row]
            if routes is not None:
                _tally(routes, plan, row, rules.simple)
            while low < end:
                _draw(plan, row, low, high, pools, ageing)
                if rules.exact_mixing and rules.simple and end - plan.internal[row] == pools.size[own]:
                    for slot in range(pools.size[own]):  # it cites every member, so spare the repeats
                        plan.target[plan.internal[row] + slot] = pools.entries[pools.base[own] + slot]
                found = _settle(
                    plan, row, low, high, node, own, rules, routes, community, pools, ageing, size_table, cited
                )
                for reference in range(low, found):
                    target = indices[unsigned(edge)] = plan.target[unsigned(reference)]
                    edge += 1
                    if not append(pools, ageing, pools.k + plan.cited_community[unsigned(reference)], target):
                        return False
                low, high = high, end
            if routes is not None:
                _tally(routes, plan, row, False)
            indptr[node + 1] = edge
            admit(pools, ageing, own, node)
        first = last
    return True


@helper
def _tally(routes: Routes, plan: Plan, row: int, counting: bool) -> None:
    """Count the node's leaving references by community, or else clear those counts."""
    for reference in range(plan.start[row], plan.internal[row]):
        cited_community = plan.cited_community[reference]
        routes.tally[cited_community] = routes.tally[cited_community] + 1 if counting else 0


@helper
def _draw(plan: Plan, row: int, low: int, high: int, pools: Pools, ageing: Ageing | None) -> None:
    """One try for each reference. No try waits for another, so the processor overlaps them."""
    preferential = plan.preferential[row]
    for reference in range(low, high):
        cited_community, key, target = plan.cited_community[unsigned(reference)], plan.key[unsigned(reference)], -1
        if cited_community >= 0:
            pool = unsigned(cited_community + pools.k * (reference >= preferential))
            if ageing is not None:
                target = try_by_age(pools, ageing, pool, ageing.era[pool], pools.size[pool], pools.span[pool], key)
            else:
                target = try_uniform(pools, pool, pools.size[pool], pools.span[pool], key)
        plan.target[unsigned(reference)] = target


@helper
def _settle(
    plan: Plan,
    row: int,
    low: int,
    high: int,
    node: int,
    own: int,
    rules: Rules,
    routes: Routes | None,
    community: Array,
    pools: Pools,
    ageing: Ageing | None,
    size_table: SizeTable,
    cited: Cited,
) -> int:
    """Replace the failed and repeated draws. Returns where the list ends: early if the community runs out."""
    uncited_members, by_age = pools.size[own], ageing is not None
    for reference in range(low, high):
        cited_community, target = plan.cited_community[unsigned(reference)], plan.target[unsigned(reference)]
        if target < 0 or (rules.simple and has_cited(cited.edges, node, target, True)):
            key, offset = branch(plan.key[reference], -1), pools.k * (reference >= plan.preferential[row])
            if reference < plan.internal[row] and routes is not None:
                cites_all = routes.tally[cited_community] == pools.size[cited_community]
                pool = cited_community if cites_all else offset + cited_community
                target = redraw_within(cited, node, pools, ageing, pool, by_age and not cites_all, key)
            elif reference < plan.internal[row]:
                cited_community = -1 if target >= 0 and offset == 0 and not by_age else cited_community
                avoid = own if rules.exact_mixing else pools.k
                target = redraw_across(cited, node, pools, ageing, size_table, cited_community, avoid, offset, key)
            elif uncited_members == 0:
                return reference
            else:
                cites_all = rules.simple and high - reference >= uncited_members  # then weights do not matter
                pool = own if cites_all else offset + own
                target = redraw_within(cited, node, pools, ageing, pool, by_age and not cites_all, key)
            has_cited(cited.edges, node, target, rules.simple)
            cited_community = plan.cited_community[reference] = community[target]
            plan.target[reference] = target
        uncited_members -= rules.simple and cited_community == own
    return high


@Kernel
def replay(
    start: int, stop: int, community: Array, indptr: Array, indices: Array, pools: Pools, ageing: Ageing | None
) -> bool:
    """Put nodes whose references are given into the pools. False if the pools run out of room."""
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            if not append(pools, ageing, pools.k + community[indices[edge]], indices[edge]):
                return False
        admit(pools, ageing, community[node], node)
    return True
