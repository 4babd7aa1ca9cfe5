"""Plan a batch of nodes: split each list, give each reference its community, and prefetch its target.

None of this depends on who was cited, so the memory reads of a whole batch can overlap.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...basics.primitives import helper, unsigned
from ...basics.stream import branch, uniform
from ...sampling.community_choice import HORIZON, SizeTable, advance, try_community
from ...sampling.rounding import round_with_carry
from .pools import Pools, prefetch_draw

BATCH = 128  # references, or nodes


class Rules(NamedTuple):
    rho: Array
    exact_mixing: bool  # or else the paper's, where accidental references go anywhere
    mu: Array
    carry: Array  # of each community's leaving references
    simple: bool
    prefetching: bool


class Plan(NamedTuple):
    arrived: Array  # each community's members, up to the last node planned
    # For each node: where its list starts, and where in it the later references do.
    start: Array
    preferential: Array  # after the accidental ones
    internal: Array  # after those that choose a community
    # For each reference:
    cited_community: Array  # the community, or -1 if it is still to be chosen
    key: Array
    target: Array


def make_plan(arrived: Array, longest_list: int) -> Plan:
    return Plan(arrived, *np.zeros((3, BATCH + 1), np.int64), *np.empty((3, BATCH + 2 * longest_list), np.int64))


@helper
def plan_batch(
    plan: Plan,
    start: int,
    stop: int,
    key: int,
    rules: Rules,
    community: Array,
    wanted: Array,
    pools: Pools,
    size_table: SizeTable,
    by_age: bool,
) -> int:
    """Plan nodes from `start` on, and return the first that is not planned."""
    if start >= size_table.state[HORIZON]:
        advance(size_table, community, start)
    node, planned = start, 0
    while node < min(stop, start + BATCH, size_table.state[HORIZON]) and planned < BATCH:
        own, node_key = community[node], branch(key, node)
        members = plan.arrived[own]
        length, accidental, across = _split(rules, own, wanted[node], members, node - members, node_key)
        across *= pools.k > 1
        row = node - start
        plan.preferential[row], plan.internal[row] = planned + accidental, planned + across
        plan.start[row + 1] = planned + length
        avoid = own if rules.exact_mixing else pools.k
        for reference in range(length):
            draw = branch(node_key, reference)
            cited_community = try_community(size_table, plan.arrived, avoid, draw) if reference < across else own
            plan.cited_community[unsigned(planned)], plan.key[unsigned(planned)] = cited_community, draw
            planned += 1
            if rules.prefetching and cited_community >= 0:
                prefetch_draw(pools, cited_community + pools.k * (reference >= accidental), by_age, draw)
        plan.arrived[own] = members + 1
        node += 1
    return node


@helper
def _split(rules: Rules, own: int, wanted: int, members: int, others: int, key: int) -> tuple[int, int, int]:
    """The list's length, and how many of its references are accidental, and choose a community."""
    u = uniform(key, -2)
    if not rules.exact_mixing:
        accidental = _round((1 - rules.rho[own]) * wanted, u)
        preferential = wanted - accidental
        if rules.simple or members + others == 0:
            accidental = min(accidental, members + others)
        if rules.simple or members == 0:
            preferential = min(preferential, members)
        return accidental + preferential, accidental, accidental

    # Too few targets on either side shorten the whole list, which keeps the mixing.
    mu, length = rules.mu[own], wanted
    if (rules.simple or members == 0) and (1 - mu) * length > members:
        length = int(members / (1 - mu) + 1e-9)
    if (rules.simple or others == 0) and mu * length > others:
        length = int(others / mu + 1e-9)
    leaving = round_with_carry(mu * length, rules.carry, own, key)
    # Round the accidental share in step with the leaving one, so that accidental references leave first.
    fraction = mu * length - int(mu * length)
    u = 1 - fraction * (1 - u) if leaving > mu * length else (1 - fraction) * u
    accidental = _round((1 - rules.rho[own]) * length, u)
    if rules.simple and leaving >= others:  # all outsiders get cited, so skip the costlier weighted draws
        return length, max(accidental, others), others
    return length, accidental, leaving


@helper
def _round(amount: float, u: float) -> int:
    """Round up if the uniform `u` is in the top part of [0, 1) that the fraction covers."""
    whole = int(amount)
    return whole + (u > 1 - (amount - whole))
