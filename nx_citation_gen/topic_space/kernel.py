"""The growth process: each paper in turn finds references on the shelf, copies some of theirs, and goes on show."""

from typing import NamedTuple

from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.primitives import below, helper, prefetch, rare_helper, unsigned
from ..native.stream import branch, uniform, unit
from ..native.types import Float32s, Floats, Floats2D, Int32s, Int64s
from ..sampling.cited import has_cited
from ..sampling.routes import NO_ROUTE, Routes, destination, route_to
from .budget import ARRIVED, FEWEST_LEAVING, LEAVING, MOST_LEAVING, REFERENCES, Budget
from .shelf import EMPTY, NODE_BITS, Shelf, look_near, look_within, make_room, prefetch_place, show

# A reference is proposed by copying, then from nearby, then from a whole arc. The tries are numbered, and each way
# ends at one of these numbers. Those of copying start wherever `copy_tries` puts them, which may be below 0.
COPYING_ENDS, NEARBY_ENDS, ARC_ENDS = 8, 24, 32
WIDENING = 1.25  # of the search nearby, at each failure
SLACK = 4  # reference lists: how far a community may run ahead of its mixing, or behind it
MOST_DRAWN = 64  # members, of which the last resort takes the youngest
PREFETCH_AHEAD = 2


class Papers(NamedTuple):
    place: Floats
    appeal: Float32s
    arc: Floats2D  # where each community's arc starts and ends
    copying: float
    copy_tries: int
    mean_length: Floats  # of each community


class Scratch(NamedTuple):
    cited: Int64s
    # For each community: while `citer` cites, only its first `unseen` members have not been looked at.
    citer: Int64s
    unseen: Int64s


@Kernel
def grow(
    start: int,
    stop: int,
    key: int,
    papers: Papers,
    shelf: Shelf,
    routes: Routes,
    budget: Budget,
    scratch: Scratch,
    indices: Int32s,
) -> None:
    account, indptr, drawn = budget.account, budget.indptr, min(1 + int(shelf.ageing), MOST_DRAWN)
    for node in range(start, stop):
        own, place, node_key = routes.community[node] + 0, papers.place[node], branch(key, node)
        per_paper = make_room(shelf, node)
        prefetch_place(shelf, papers.place[min(node + PREFETCH_AHEAD, len(papers.place) - 1)])
        first, length = indptr[node], indptr[node + 1] - indptr[node]
        searched = length - int(papers.copying * (length - 1) + uniform(node_key, -3))

        # The rest of the community's budget must stay within what its later papers can do.
        account[own, FEWEST_LEAVING] -= max(length - account[own, ARRIVED], 0)
        account[own, MOST_LEAVING] -= budget.reachable[node]
        may_leave = min(budget.reachable[node], account[own, LEAVING] - account[own, FEWEST_LEAVING])
        may_stay = min(account[own, ARRIVED], length - (account[own, LEAVING] - account[own, MOST_LEAVING]))
        mu, slack = budget.mu[own], min(SLACK * (1 + papers.mean_length[own]), 1 + account[own, REFERENCES] / 8)
        surplus = mu * account[own, REFERENCES] - account[own, LEAVING]

        left = 0
        for made in range(length):
            reference_key, unit_distance = branch(node_key, made), shelf.width * per_paper
            target = cited_community = route = EMPTY
            for attempt in range(COPYING_ENDS - papers.copy_tries * (made >= searched), ARC_ENDS):
                draw = branch(reference_key, attempt)
                if attempt < COPYING_ENDS:
                    entry = _copy(routes, indptr, indices, first, searched, draw)
                elif attempt < NEARBY_ENDS:
                    entry = look_near(shelf, place, unit_distance, draw)
                    unit_distance = (unit_distance + 1) * WIDENING
                else:
                    leaves = may_leave > 0 and (may_stay <= 0 or uniform(draw, 0) < mu)
                    arc = destination(routes, own, branch(draw, 1)) if leaves else own
                    entry = look_within(shelf, papers.arc[arc, 0], papers.arc[arc, 1], unit(draw))
                cited_community, tolerance = entry >> 32, slack * ((draw & 0xFFFF) + 1) * 2.0**-16
                leaves = cited_community != own
                wanted = (may_leave > 0) & (surplus < tolerance) if leaves else (may_stay > 0) & (-surplus < tolerance)
                if wanted and leaves and routes.by_flows:
                    route = route_to(routes, own, cited_community)
                    wanted = _flow_is_open(routes, budget, route, account[own, LEAVING] - left, tolerance)
                if wanted and entry != EMPTY and not has_cited(scratch.cited, node, entry & NODE_BITS, True):
                    target = entry & NODE_BITS
                    break
            if target == EMPTY:
                leaves = may_leave > 0 and (may_stay <= 0 or surplus < 0)
                target = _any_uncited(routes, budget, scratch, node, own, leaves, drawn, branch(reference_key, -1))
                cited_community = routes.community[target]
                route = route_to(routes, own, cited_community)
            indices[unsigned(first + made)] = target
            prefetch(indptr, target)
            leaving = int(cited_community != own)
            if leaving and routes.by_flows:
                budget.unspent[route] -= 1
            left, may_leave, may_stay, surplus = (
                left + leaving,
                may_leave - leaving,
                may_stay - 1 + leaving,
                surplus + leaving - mu,
            )
            if made == searched - 1:
                for edge in range(first, first + searched):
                    prefetch(indices, indptr[unsigned(indices[unsigned(edge)])])

        account[own, REFERENCES] -= length
        account[own, LEAVING] -= left
        account[own, ARRIVED] += 1
        show(shelf, own << 32 | node, place, papers.appeal[node], per_paper, node_key)


@helper
def _copy(routes: Routes, indptr: Array, indices: Array, found: int, count: int, key: int) -> int:
    """A uniform reference of one of the `count` papers found, the first of them the likeliest."""
    source = indices[unsigned(found + int(count * unit(key) ** 2))]
    first, length = indptr[unsigned(source)], indptr[unsigned(source + 1)] - indptr[unsigned(source)]
    if length == 0:
        return EMPTY
    target = indices[unsigned(first + below(branch(key, 0), length))]
    return routes.community[unsigned(target)] << 32 | target


@helper
def _flow_is_open(routes: Routes, budget: Budget, route: int, still_to_leave: int, tolerance: float) -> bool:
    if route == NO_ROUTE:
        return False
    return budget.unspent[route] > max(0.0, routes.share[route] * still_to_leave - tolerance)


@rare_helper
def _any_uncited(
    routes: Routes, budget: Budget, scratch: Scratch, node: int, own: int, leaves: bool, drawn: int, key: int
) -> int:
    """The last resort: a member of the own community, or of the first other one that has any left."""
    chosen = destination(routes, own, branch(key, -1)) if leaves else own
    low, count = 0, len(budget.mu)
    if leaves and routes.by_flows:
        low, count = routes.first_route[own], routes.first_route[own + 1] - routes.first_route[own]
        chosen = route_to(routes, own, chosen) - low
    for step in range(2 * count):  # flows that are spent count only in the second round
        candidate = (chosen + step) % count
        if leaves and routes.by_flows:
            if step < count and budget.unspent[low + candidate] <= 0:
                continue
            candidate = routes.target[low + candidate]
        if (candidate != own) == leaves:
            target = _uncited_member(routes, budget, scratch, node, candidate, drawn, branch(key, step))
            if target != EMPTY:
                return target
    return EMPTY


@helper
def _uncited_member(
    routes: Routes, budget: Budget, scratch: Scratch, node: int, community: int, drawn: int, key: int
) -> int:
    """The youngest of `drawn` uniform members, which weights them by age as the shelf does.

    Members that have been looked at are swapped to the back, so a paper looks at each only once.
    """
    if scratch.citer[community] != node:
        scratch.citer[community], scratch.unseen[community] = node, budget.account[community, ARRIVED]
    members, first = routes.members, routes.first_member[community]
    for unseen in range(scratch.unseen[community], 0, -1):
        position, last = first + below(branch(key, unseen), unseen), first + unseen - 1
        for draw in range(1, drawn):
            other = first + below(branch(branch(key, unseen), draw), unseen)
            position = other if members[other] > members[position] else position
        members[position], members[last] = members[last], members[position]
        scratch.unseen[community] = unseen - 1
        if not has_cited(scratch.cited, node, members[last] + 0, True):
            return members[last] + 0
    return EMPTY
