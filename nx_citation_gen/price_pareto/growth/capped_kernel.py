"""The growth process under `max_degree`. Each list depends on who is full, so nothing is planned ahead."""

from ...basics.jit import Kernel
from ...basics.parameters import Array
from ...basics.primitives import helper
from ...basics.stream import branch, uniform
from .budgets import share_of, spend
from .candidates import BY_CANDIDATES, BY_SIZE, Candidates, count_citation, draw_member, set_choosable, set_citable
from .plan import Rules, split_as_in_paper
from .routes import Routes, take_routes
from .sum_trees import draw


@Kernel
def grow_capped(
    start: int,
    stop: int,
    key: int,
    given: int,
    rules: Rules,
    routes: Routes | None,
    indptr: Array,
    indices: Array,
    candidates: Candidates,
    room: Array,
) -> None:
    """Add the nodes from `start` to `stop`, as `grow` does. Those before `given` have their references already.

    `room` counts the references that one node could make to each community, and lastly to all of them.
    """
    community, free = candidates.community, candidates.free
    for node in range(start, stop):
        own, node_key, first = community[node], branch(key, node), indptr[node]
        counted = first
        if node >= given:
            wanted = indptr[node + 1]
            length, accidental, across = _split(rules, routes, candidates, room, node, wanted, indices, first, node_key)
            end = first
            for reference in range(length):
                if reference == accidental and not rules.simple:  # accidental citations count from here on
                    _count(candidates, indices, counted, end, node)
                    counted = end
                preferential, draw_key, cited = reference >= accidental, branch(node_key, reference), own
                if reference < across and routes is not None:
                    cited = indices[end]
                elif reference < across:
                    set_choosable(candidates, own, not rules.exact_mixing)
                    tree = BY_SIZE if preferential or candidates.ages else BY_CANDIDATES
                    cited = draw(candidates.communities, tree, branch(draw_key, -1))
                target = draw_member(candidates, cited, preferential, draw_key)
                if target < 0:  # at the paper's mixing, accidental references can use up the community
                    break
                indices[end] = target
                end += 1
                free[target] -= 1
                if free[target] == 0 or not rules.simple:
                    room[cited] -= 1
                    room[-1] -= 1
                if free[target] == 0 or rules.simple:
                    set_citable(candidates, target, False)
            indptr[node + 1] = end
            free[node] -= end - first
        _count(candidates, indices, counted, indptr[node + 1], node)
        candidates.arrived[own] += 1
        set_citable(candidates, node, free[node] > 0)
        offered = min(free[node], 1) if rules.simple else free[node]
        room[own] += offered
        room[-1] += offered


@helper
def _split(
    rules: Rules,
    routes: Routes | None,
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
        return accidental + preferential, accidental, accidental * (candidates.k > 1)
    share = share_of(rules.budgets, own, wanted, candidates.arrived[own], rules.simple, u)
    staying, leaving = min(share.staying, room[own]), min(share.leaving, room[-1] - room[own])
    if staying + leaving > cap:
        leaving = int(cap * leaving / (staying + leaving) + 0.5)
        staying = cap - leaving
    if routes is not None:
        leaving = take_routes(routes, own, share, leaving, room, True, indices, first, branch(key, -3))
    return staying + leaving, spend(rules.budgets, rules.accidental, own, staying, leaving, key), leaving


@helper
def _count(candidates: Candidates, indices: Array, low: int, high: int, citer: int) -> None:
    """Add these citations to their targets' weights, and let those with room be cited again."""
    for edge in range(low, high):
        target = indices[edge]
        count_citation(candidates, target)
        if candidates.free[target] > 0 and target < citer:
            set_citable(candidates, target, True)
