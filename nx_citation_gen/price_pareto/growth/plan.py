"""Plan a batch of nodes: decide the kind of each reference, and the pool that it is drawn from.

None of this depends on who was cited, so the memory that each draw will read can be prefetched. Under a cap it does
depend on who is full, so a batch is then one node.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...native.primitives import below, helper, prefetch, seldom, unsigned
from ...native.stream import branch, uniform
from ...native.types import Floats, Floats2D, Int64s, Int64s2D
from ...sampling.community_choice import HORIZON, SizeTable, advance, try_community
from .ageing import Ageing
from .budgets import share_of, spend
from .cap import Cap, choose_community
from .pools import Pools, prefetch_draw
from .quotas import FlowQuotas, take_quotas

BATCH = 512  # references, or nodes
PREFETCH_AHEAD = 4  # nodes
MANY_COMMUNITIES = 4000  # their tables outgrow the cache


class Rules(NamedTuple):
    rho: Floats
    exact_mixing: bool  # or else the paper's mixing, where accidental references go anywhere
    budgets: Int64s2D
    accidental: Floats2D  # for each community, the shares of its staying and of its leaving references
    anywhere: bool  # whether an accidental reference is to a uniform earlier node, which can be planned too
    winners_take_all: bool  # whether every node is bound to cite the first members of its community
    simple: bool
    longest: int  # the largest out-degree that there is room for


class Plan(NamedTuple):
    arrived: Int64s  # each community's members, up to the last node planned
    level: Floats  # with ageing, for each reference, what its target's weight must exceed
    # For each node: where its references start, and where the later kinds of them do.
    start: Int64s
    preferential: Int64s  # after the accidental ones
    internal: Int64s  # after those that choose a community
    # For each reference:
    cited_community: Int64s  # only for those that choose one; -1 if it is still to be chosen
    pool: Int64s
    key: Int64s
    target: Int64s


def make_plan(arrived: Array, longest: int) -> Plan:
    rows, places = BATCH + 1, BATCH + 2 * longest
    by_node = [np.zeros(rows, np.int64) for _ in range(3)]
    return Plan(arrived, np.empty(places), *by_node, *[np.empty(places, np.int64) for _ in range(4)])


@helper
def plan_batch(
    plan: Plan,
    start: int,
    stop: int,
    key: int,
    rules: Rules,
    quotas: FlowQuotas | None,
    community: Array,
    wanted: Array,
    pools: Pools,
    size_table: SizeTable,
    cap: Cap | None,
    ageing: Ageing | None,
) -> int:
    """Plan nodes from `start` on, and return the first that is not planned; -1 if an out-degree is too large."""
    if start >= size_table.state[HORIZON]:
        advance(size_table, community, start)
    node, planned, k = start, 0, pools.k
    citable, limited, nodes = plan.arrived, rules.simple, BATCH
    if cap is not None:
        citable, limited, nodes = cap.room, True, 1
    while node < min(stop, start + nodes, size_table.state[HORIZON]) and planned < BATCH:
        own, node_key = community[node] + 0, branch(key, node)
        if seldom(k > MANY_COMMUNITIES):
            _prefetch_community(plan, rules, pools, community[min(node + PREFETCH_AHEAD, stop - 1)] + 0)
        members, u = plan.arrived[own], uniform(node_key, -2)
        insiders, everyone = citable[own], node if cap is None else cap.room[k]
        others = everyone - insiders
        if rules.exact_mixing:
            share = share_of(rules.budgets, own, wanted[node], members, rules.simple, u)
            staying, across = _fitting(share.staying, insiders, limited), _fitting(share.leaving, others, limited)
            if cap is not None and staying + across > cap.degree:
                across = int(cap.degree * across / (staying + across) + 0.5)
                staying = cap.degree - across
            if staying + across > rules.longest:
                return -1
            if quotas is not None:
                order = branch(node_key, -3)
                across = take_quotas(quotas, own, share, across, citable, limited, plan.cited_community, planned, order)
            length = staying + across
            accidental = spend(rules.budgets, rules.accidental, own, staying, across, node_key)
            if rules.simple and across == others:  # all outsiders get cited, so skip the costlier weighted draws
                accidental = max(accidental, others)
        else:
            length = wanted[node] if cap is None else min(wanted[node], cap.degree)
            accidental, preferential = _split_as_in_paper(rules.rho[own], length, insiders, everyone, limited, u)
            length, across = accidental + preferential, accidental * (k > 1)
        row = node - start
        plan.preferential[row], plan.internal[row] = planned + accidental, planned + across
        plan.start[row + 1] = planned + length
        avoid = own if rules.exact_mixing else k
        for reference in range(length):
            place, chosen = unsigned(planned + reference), own
            draw = plan.key[place] = branch(node_key, reference)
            if reference < across:
                if rules.anywhere:
                    plan.target[place] = below(draw, node)
                    prefetch(community, plan.target[place])
                    continue
                if quotas is not None:
                    chosen = plan.cited_community[place]
                elif cap is not None:
                    by_size = ageing is not None or reference >= accidental
                    chosen = choose_community(cap, avoid, by_size, branch(draw, 0))
                else:
                    chosen = try_community(size_table, plan.arrived, avoid, draw)
                plan.cited_community[place] = chosen
            pool = plan.pool[place] = max(chosen, 0) + k * (reference >= accidental)
            if ageing is None and cap is None:
                prefetch_draw(pools, pool, draw)
        planned += length
        plan.arrived[own] = members + 1
        node += 1
    for row in range(node - start if rules.anywhere else 0):  # a loop of its own, so that the reads overlap
        for reference in range(plan.start[row], plan.internal[row]):
            plan.cited_community[unsigned(reference)] = community[unsigned(plan.target[unsigned(reference)])]
    return node


@helper
def _prefetch_community(plan: Plan, rules: Rules, pools: Pools, own: int) -> None:
    """Prefetch what is needed to plan a member of this community."""
    prefetch(plan.arrived, own)
    prefetch(rules.rho, own)
    prefetch(rules.budgets, 4 * own)
    prefetch(rules.accidental, 2 * own)
    prefetch(pools.base, pools.k + own)
    prefetch(pools.span, pools.k + own)


@helper
def _split_as_in_paper(
    rho: float, wanted: int, insiders: int, everyone: int, limited: bool, u: float
) -> tuple[int, int]:
    """The numbers of accidental and of preferential references."""
    amount = (1 - rho) * wanted
    accidental = int(amount) + (u > 1 - (amount - int(amount)))
    return _fitting(accidental, everyone, limited), _fitting(wanted - accidental, insiders, limited)


@helper
def _fitting(references: int, room: int, limited: bool) -> int:
    """As many of the references as there is room for. Unless that is `limited`, one target can take them all."""
    return min(references, room) if limited or room == 0 else references
