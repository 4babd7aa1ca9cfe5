"""Plan a batch of nodes: split each list, give each reference its community, and prefetch its target.

None of this depends on who was cited, so the memory reads of a whole batch can overlap.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...basics.primitives import helper, unsigned
from ...basics.stream import branch, uniform
from ...sampling.community_choice import HORIZON, SizeTable, advance, try_community
from .ageing import Ageing
from .budgets import share_of, spend
from .pools import Pools, prefetch_draw
from .routes import Routes, take_routes

BATCH = 128  # references, or nodes


class Rules(NamedTuple):
    rho: Array
    exact_mixing: bool  # or else the paper's, where accidental references go anywhere
    budgets: Array
    accidental: Array  # for each community, the shares of its staying and of its leaving references
    simple: bool
    longest: int  # the longest list that there is room for


class Plan(NamedTuple):
    prefetching: bool
    arrived: Array  # each community's members, up to the last node planned
    # For each node: where its list starts, and where in it the later references do.
    start: Array
    preferential: Array  # after the accidental ones
    internal: Array  # after those that choose a community
    # For each reference:
    cited_community: Array  # the community, or -1 if it is still to be chosen
    key: Array
    target: Array


def make_plan(arrived: Array, longest_list: int, prefetching: bool) -> Plan:
    nodes, references = np.zeros((3, BATCH + 1), np.int64), np.empty((3, BATCH + 2 * longest_list), np.int64)
    return Plan(prefetching, arrived, *nodes, *references)


@helper
def plan_batch(
    plan: Plan,
    start: int,
    stop: int,
    key: int,
    rules: Rules,
    routes: Routes | None,
    community: Array,
    wanted: Array,
    pools: Pools,
    ageing: Ageing | None,
    size_table: SizeTable,
) -> int:
    """Plan nodes from `start` on, and return the first that is not planned; -1 if a list is too long."""
    if start >= size_table.state[HORIZON]:
        advance(size_table, community, start)
    node, planned = start, 0
    while node < min(stop, start + BATCH, size_table.state[HORIZON]) and planned < BATCH:
        own, node_key = community[node], branch(key, node)
        members, u = plan.arrived[own], uniform(node_key, -2)
        others = node - members
        if rules.exact_mixing:
            share = share_of(rules.budgets, own, wanted[node], members, rules.simple, u)
            staying, across = (
                fitting(share.staying, members, rules.simple),
                fitting(share.leaving, others, rules.simple),
            )
            if staying + across > rules.longest:
                return -1
            if routes is not None:
                order = branch(node_key, -3)
                across = take_routes(
                    routes, own, share, across, plan.arrived, rules.simple, plan.cited_community, planned, order
                )
            length, accidental = (
                staying + across,
                spend(rules.budgets, rules.accidental, own, staying, across, node_key),
            )
            if rules.simple and across == others:  # all outsiders get cited, so skip the costlier weighted draws
                accidental = max(accidental, others)
        else:
            accidental, preferential = split_as_in_paper(rules.rho[own], wanted[node], members, node, rules.simple, u)
            length, across = accidental + preferential, accidental * (pools.k > 1)
        row = node - start
        plan.preferential[row], plan.internal[row] = planned + accidental, planned + across
        plan.start[row + 1] = planned + length
        avoid = own if rules.exact_mixing else pools.k
        for reference in range(length):
            draw = branch(node_key, reference)
            if reference >= across:
                cited_community = own
            elif routes is None:
                cited_community = try_community(size_table, plan.arrived, avoid, draw)
            else:
                cited_community = plan.cited_community[unsigned(planned)]
            plan.cited_community[unsigned(planned)], plan.key[unsigned(planned)] = cited_community, draw
            planned += 1
            if plan.prefetching and cited_community >= 0:
                prefetch_draw(pools, ageing, cited_community + pools.k * (reference >= accidental), draw)
        plan.arrived[own] = members + 1
        node += 1
    return node


@helper
def split_as_in_paper(rho: float, wanted: int, members: int, everyone: int, simple: bool, u: float) -> tuple[int, int]:
    """The numbers of accidental and of preferential references."""
    amount = (1 - rho) * wanted
    accidental = int(amount) + (u > 1 - (amount - int(amount)))
    return fitting(accidental, everyone, simple), fitting(wanted - accidental, members, simple)


@helper
def fitting(references: int, targets: int, simple: bool) -> int:
    """As many of the references as these targets can take."""
    return min(references, targets) if simple or targets == 0 else references
