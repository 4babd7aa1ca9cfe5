"""The growth process under `max_degree`. Each list depends on who is full, so nothing is planned ahead."""

from ...basics.parameters import Array
from ...native.kernel import Kernel
from ...native.primitives import helper
from ...native.stream import branch, uniform
from ...native.types import Int32s, Int64s
from ...sampling.cited import has_cited
from .budgets import share_of, spend
from .candidates import (
    BY_CANDIDATES,
    BY_SIZE,
    AgedWeights,
    Candidates,
    count_citation,
    draw_member,
    set_choosable,
    set_citable,
)
from .plan import Rules, split_as_in_paper
from .routes import FlowQuotas, take_routes
from .sum_trees import draw

ANY = -1  # community


@Kernel
def grow_capped(
    start: int,
    stop: int,
    key: int,
    given: int,
    rules: Rules,
    routes: FlowQuotas | None,
    indptr: Int64s,
    indices: Int32s,
    candidates: Candidates,
    aged: AgedWeights | None,
    room: Int64s,
    cited: Int64s,
) -> None:
    """Add the nodes from `start` to `stop`, as `grow` does. Those before `given` have their references already.

    `room` counts the references that one node could make to each community, and lastly to all of them.
    """
    community, free = candidates.community, candidates.free
    for node in range(start, stop):
        own, node_key, first = community[node], branch(key, node), indptr[node]
        counted, hidden = first, 0
        if node >= given:
            wanted = indptr[node + 1]
            length, accidental, across = _split(rules, routes, candidates, room, node, wanted, indices, first, node_key)
            if across and rules.exact_mixing and candidates.chooses_community:
                set_choosable(candidates, own, False)
            end = first
            for reference in range(length):
                if reference == accidental and not rules.simple:  # accidental citations count from here on
                    _count(candidates, aged, indices, counted, end, node, False)
                    counted = end
                within = own if reference >= across else ANY if routes is None else indices[end]
                target, repeats = _draw_uncited(
                    candidates,
                    aged,
                    cited,
                    node,
                    rules.simple,
                    within,
                    reference >= accidental,
                    branch(node_key, reference),
                )
                hidden += repeats
                if target < 0:  # at the paper's mixing, accidental references can use up the community
                    break
                indices[end] = target
                end += 1
                free[target] -= 1
                if free[target] == 0 or not rules.simple:
                    room[community[target]] -= 1
                    room[-1] -= 1
                if free[target] == 0:
                    set_citable(candidates, aged, target, False)
            indptr[node + 1] = end
            free[node] -= end - first
        _count(candidates, aged, indices, counted, indptr[node + 1], node, hidden > 0)
        candidates.arrived[own] += 1
        set_citable(candidates, aged, node, free[node] > 0)
        offered = min(free[node], 1) if rules.simple else free[node]
        room[own] += offered
        room[-1] += offered


@helper
def _split(
    rules: Rules,
    routes: FlowQuotas | None,
    candidates: Candidates,
    room: Array,
    node: int,
    wanted: int,
    indices: Array,
    first: int,
    key: int,
) -> tuple[int, int, int]:
    """The list's length, and how many of its references are accidental, and choose a community."""
    own, cap, u = candidates.community[node], candidates.free[node], uniform(key, -2)
    if not rules.exact_mixing:
        accidental, preferential = split_as_in_paper(rules.rho[own], min(wanted, cap), room[own], room[-1], True, u)
        return accidental + preferential, accidental, accidental * (len(candidates.arrived) > 1)
    share = share_of(rules.budgets, own, wanted, candidates.arrived[own], rules.simple, u)
    staying, leaving = min(share.staying, room[own]), min(share.leaving, room[-1] - room[own])
    if staying + leaving > cap:
        leaving = int(cap * leaving / (staying + leaving) + 0.5)
        staying = cap - leaving
    if routes is not None:
        leaving = take_routes(routes, own, share, leaving, room, True, indices, first, branch(key, -3))
    return staying + leaving, spend(rules.budgets, rules.accidental, own, staying, leaving, key), leaving


@helper
def _draw_uncited(
    candidates: Candidates,
    aged: AgedWeights | None,
    cited: Array,
    citer: int,
    simple: bool,
    within: int,
    preferential: bool,
    key: int,
) -> tuple[int, int]:
    """A target, or -1; and how many draws failed. A node that comes up again is hidden, so few can fail."""
    by_size, chosen = preferential or aged is not None, within
    for attempt in range(2 * citer + 1):
        draw_key = branch(key, attempt)
        if chosen == ANY:
            chosen = draw(candidates.communities, BY_SIZE if by_size else BY_CANDIDATES, branch(draw_key, -1))
        target = draw_member(candidates, aged, chosen, preferential, draw_key)
        if target >= 0 and simple and has_cited(cited, citer, target, True):
            set_citable(candidates, aged, target, False)
        elif target >= 0 or within != ANY:
            return target, attempt
        if target < 0 or not by_size:
            chosen = within
    return -1, 1


@helper
def _count(
    candidates: Candidates, aged: AgedWeights | None, indices: Array, low: int, high: int, citer: int, any_hidden: bool
) -> None:
    """Add these citations to their targets' weights, and show again those that have room."""
    for edge in range(low, high):
        target = indices[edge]
        citable = candidates.free[target] > 0 and target < citer
        count_citation(candidates, aged, target, citable)
        if citable and any_hidden:
            set_citable(candidates, aged, target, True)
