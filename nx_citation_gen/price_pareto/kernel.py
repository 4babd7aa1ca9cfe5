"""The growth process: each node in turn splits its reference list and cites."""

from typing import NamedTuple

from ..core.jit import Kernel, helper, prefetch
from ..core.parameters import Array
from ..core.rounding import round_with_carry
from ..core.stream import branch, uniform, unit
from .pools import SIZE, Pools, append, prefetch_draw
from .targets import Cited, mark_cited, pick_from_pool, pick_older

# Below this many nodes everything is in the cache already.
PREFETCH_FROM = 30_000
PREFETCH_AHEAD = 4
PREFETCH_MOST = 64


class Rules(NamedTuple):
    rho: Array
    mu: Array  # empty for the paper's mixing
    carry: Array  # of each community's leaving references
    q: float
    simple: bool
    given: int  # this many nodes come with their references
    majority: int  # a community so large that its members draw from a list of `outsiders`, or -1
    outsiders: Array


@Kernel
def grow(
    start: int,
    stop: int,
    key: int,
    rules: Rules,
    community: Array,
    indptr: Array,
    indices: Array,
    pools: Pools,
    cited: Cited,
) -> bool:
    """Add the nodes from `start` to `stop`. False if the pools run out of room.

    On entry `indptr[node + 1]` is the length of list that the node wants; on exit, where its list ends.
    """
    ageing, mixed = rules.q < 1, len(rules.mu) > 0
    for node in range(start, stop):
        own, edge, wanted = community[node], indptr[node], indptr[node + 1]
        if PREFETCH_FROM < node < len(community) - PREFETCH_AHEAD:
            _prefetch_targets(node + PREFETCH_AHEAD, key, rules, community, indptr, pools)
        node_key = branch(key, node)
        members = pools.table[2 * own, SIZE]
        length, accidental, roaming = wanted, 0, 0
        if node >= rules.given:
            length, accidental, roaming = _split(rules, own, wanted, members, node - members, node_key)
        avoid = own if mixed else -1
        listed = node - members if own == rules.majority else 0

        for reference in range(length):
            draw = branch(node_key, reference)
            target, home = -1, own
            if node < rules.given:
                target = indices[edge]
                home = community[target]
            elif reference < roaming:
                # A uniform node is in each community in proportion to its size.
                target = pick_older(cited, node, community, avoid, rules.outsiders, listed, draw)
                home = community[target]
                if ageing or reference >= accidental:
                    target, draw = -1, branch(draw, 0)
            elif members == 0:
                break

            pool, by_age = 2 * home + (reference >= accidental), ageing
            if rules.simple and reference >= roaming and length - reference >= members:
                pool, by_age = 2 * home, False  # all who are left get cited, so their weights do not matter
            while target < 0:
                target = pick_from_pool(cited, node, pools, pool, by_age, draw)
                pool, by_age, draw = 2 * home, False, branch(draw, 2)  # none eligible is cited yet: uniform

            if rules.simple and node >= rules.given:
                mark_cited(cited, node, target)
                members -= home == own
            indices[edge] = target
            edge += 1
            if not append(pools, 2 * home + 1, target, ageing):
                return False

        indptr[node + 1] = edge
        if ageing:
            pools.next_weight[2 * own] /= rules.q
            pools.next_weight[2 * own + 1] /= rules.q
        append(pools, 2 * own, node, ageing)
    return True


@helper
def _split(rules: Rules, own: int, wanted: int, members: int, others: int, key: int) -> tuple[int, int, int]:
    """The list's length, and how many of its first references are accidental and choose a community."""
    u = uniform(key, -2)
    if len(rules.mu) == 0:
        accidental = _round((1 - rules.rho[own]) * wanted, u)
        preferential = wanted - accidental
        if rules.simple or members + others == 0:
            accidental = min(accidental, members + others)
        return accidental + preferential, accidental, accidental

    # Too few targets on either side shorten the whole list, which keeps the mixing.
    mu, length = rules.mu[own], wanted
    if (rules.simple or members == 0) and (1 - mu) * length > members + 1e-9:
        length = int(members / (1 - mu) + 1e-9)
    if (rules.simple or others == 0) and mu * length > others + 1e-9 * others:
        length = int(others / mu + 1e-9)
    leaving = round_with_carry(mu * length, rules.carry, own, key)
    # Round the accidental share in step with the leaving one, so that accidental references leave first.
    fraction = mu * length - int(mu * length)
    u = 1 - fraction * (1 - u) if leaving > mu * length else (1 - fraction) * u
    if rules.simple:
        leaving = min(leaving, others)
    return length, _round((1 - rules.rho[own]) * length, u), leaving


@helper
def _round(amount: float, u: float) -> int:
    """Round up if the uniform `u` is in the top part of [0, 1) that the fraction covers."""
    whole = int(amount)
    return whole + (u > 1 - (amount - whole))


@helper
def _prefetch_targets(node: int, key: int, rules: Rules, community: Array, indptr: Array, pools: Pools) -> None:
    """Start the memory reads that a coming node will most likely need. This never changes the graph."""
    own, wanted, node_key = community[node], indptr[node + 1], branch(key, node)
    accidental = (1 - rules.rho[own]) * wanted
    roaming = rules.mu[own] * wanted if len(rules.mu) else accidental
    for reference in range(min(wanted, PREFETCH_MOST)):
        u = unit(branch(node_key, reference))
        if reference < roaming:
            prefetch(community, int(u * node))
        if reference + 1 > roaming:
            prefetch_draw(pools, 2 * own + (reference + 0.5 > accidental), u)
