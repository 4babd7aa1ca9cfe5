"""Two finishing steps. Each turns single references to other targets, and keeps the mixing and the flows."""

import numpy as np

from ..basics.arrays import row_bounds, stable_order
from ..basics.parameters import Array
from ..graph.counts import grouped, occurrences
from ..native.draws import shuffled, uniforms
from ..native.kernel import Kernel
from ..native.primitives import below, helper
from ..native.stream import branch, uniform
from ..native.types import Bools, Int8s, Int32s, Int64s
from ..sampling.cited import has_item
from ..sampling.routes import Routes

NEIGHBOURS_TRIED, OTHERS_TRIED = 200, 100
MOST_ADOPTED = 5
CELLS_IN_CACHE = 2048  # papers are adopted stretch by stretch of the ring, in random order within each


def adopt(share: float, place: Array, routes: Routes, indptr: Array, indices: Array, degree: Array, key: int) -> None:
    """A share of the papers with no edge take over references of later papers nearby.

    Each takes as many as a random cited paper without references has, so that these stay alike.
    """
    lengths = np.diff(indptr)
    lone = np.flatnonzero((degree == 0) & (lengths == 0))
    lone = shuffled(lone, branch(key, 0))[: int(share * len(lone) + uniform(key, 1))]
    citing = np.flatnonzero(lengths)
    if not len(lone) or not len(citing):
        return
    usual = degree[(degree > 0) & (lengths == 0)].clip(max=MOST_ADOPTED)
    due = np.resize(shuffled(usual, branch(key, 3)), len(lone)).clip(min=1)
    graph = routes, indptr, indices, degree

    cell = (place * (cells := len(citing) // 2 + 1)).astype(np.int32)  # cheaper than sorting by place
    first, ring = grouped(cell[citing], occurrences(cell[citing], cells + 1))
    order = stable_order(cell[lone] // CELLS_IN_CACHE)
    lone, due = lone[order], due[order]
    _adopt.over(0, len(lone), branch(key, 2), True, lone, due, first[cell[lone]], citing[ring], *graph, work=len(place))

    # Those that are still short turn to any later paper that has a reference to spare.
    lone, due = (column[degree[lone] < due] for column in (lone, due))
    order = shuffled(np.arange(len(lone)), branch(key, 4))
    if len(lone):
        lone, due, citing = lone[order], due[order], citing[np.add.reduceat(degree[indices] > 1, indptr[citing]) > 0]
        later = np.searchsorted(citing, lone)
        _adopt.over(0, len(lone), branch(key, 5), False, lone, due, later, citing, *graph, work=len(place))


@Kernel
def _adopt(
    start: int,
    stop: int,
    key: int,
    nearby: bool,
    lone: Int64s,
    due: Int32s,
    position: Int64s,
    citing: Int64s,
    routes: Routes,
    indptr: Int64s,
    indices: Int32s,
    degree: Int32s,
) -> None:
    """`citing` is in order of place if `nearby`, and else of time. Each lone paper has its `position` in that order."""
    for index in range(start, stop):
        paper, later = lone[index], len(citing) - position[index]
        for attempt in range(NEIGHBOURS_TRIED if nearby else OTHERS_TRIED * (later > 0)):
            draw = branch(branch(key, paper), attempt)
            if nearby:
                citer = citing[(position[index] + (attempt // 2 if attempt % 2 else -1 - attempt // 2)) % len(citing)]
            else:
                citer = citing[position[index] + below(branch(draw, 0), later)]
            edge = indptr[citer] + below(draw, indptr[citer + 1] - indptr[citer])
            former = indices[edge]
            if degree[former] > 1 and citer > paper and _same_flow(routes, citer, former, paper):
                if degree[paper] == 0 or not has_item(indices, indptr[citer], indptr[citer + 1], paper):
                    indices[edge], degree[former], degree[paper] = paper, degree[former] - 1, degree[paper] + 1
                if degree[paper] == due[index]:
                    break


def reciprocate(
    share: float, routes: Routes, indptr: Array, indices: Array, reaches: Array, key: int
) -> tuple[Array, Array]:
    """Make a share of the edges mutual, those between the nearest contemporaries first.

    For each answer that it makes, a paper gives up one of its own references. If that does not reach the share, other
    papers of its community give up theirs. A reference is given up only for an answer that has the same reach.
    """
    N, edges, degree = len(routes.community), len(indices), occurrences(indices, len(routes.community)).astype(np.int32)
    sources, mutual = np.arange(N, dtype=np.int32).repeat(np.diff(indptr)), np.zeros(edges, bool)
    missing = np.array([int(share * edges / 2 + uniform(key, 0))], np.int64)
    delay = (sources - indices) * uniforms(branch(key, 1), edges)
    for most in sorted({min(8 * int(missing[0]), edges), edges}):  # sorting them all is seldom needed
        if missing[0]:
            soonest = np.flatnonzero(delay <= np.partition(delay, most - 1)[most - 1])
            soonest = soonest[np.argsort(delay[soonest], kind="stable")]
            _answer.over(
                0, len(soonest), soonest, routes, indptr, sources, indices, reaches, degree, mutual, missing, work=most
            )
    if not missing[0]:
        return indptr, indices

    flow, answer_flow = _flow_of(routes, sources, indices, reaches), _flow_of(routes, indices, sources, reaches)
    by_flow = shuffled(np.arange(edges), branch(key, 2))
    by_flow = by_flow[np.argsort(flow[by_flow], kind="stable")]
    first, end = (np.searchsorted(flow[by_flow], answer_flow, side) for side in ("left", "right"))
    arrays = soonest, by_flow, first, end, np.arange(edges + 1), sources, indices, mutual, missing
    _answer_for_others.over(0, edges, *arrays, work=edges)
    return row_bounds(np.bincount(sources, minlength=N)), indices[np.argsort(sources, kind="stable")]


@Kernel
def _answer(
    start: int,
    stop: int,
    soonest: Int64s,
    routes: Routes,
    indptr: Int64s,
    sources: Int32s,
    indices: Int32s,
    reaches: Int8s,
    degree: Int32s,
    mutual: Bools,
    missing: Int64s,
) -> None:
    for index in range(start, stop):
        edge = soonest[index]
        citer, paper = sources[edge], indices[edge]
        for own in range(indptr[paper], min(indptr[paper + 1], indptr[paper] + NEIGHBOURS_TRIED)):
            if missing[0] == 0 or mutual[edge]:
                break
            former = indices[own]
            stays_linked = degree[former] > 1 or indptr[former + 1] > indptr[former]
            alike = reaches[own] == reaches[edge] and _same_flow(routes, paper, former, citer)
            if not mutual[own] and stays_linked and alike:
                indices[own], mutual[own], mutual[edge] = citer, True, True
                degree[former], degree[citer], missing[0] = degree[former] - 1, degree[citer] + 1, missing[0] - 1


@Kernel
def _answer_for_others(
    start: int,
    stop: int,
    soonest: Int64s,
    by_flow: Int64s,
    first: Int64s,
    end: Int64s,
    cursor: Int64s,
    sources: Int32s,
    indices: Int32s,
    mutual: Bools,
    missing: Int64s,
) -> None:
    for index in range(start, stop):
        edge = soonest[index]
        while missing[0] and not mutual[edge] and cursor[first[edge]] < end[edge]:
            other = by_flow[cursor[first[edge]]]
            cursor[first[edge]] += 1
            if other != edge and not mutual[other]:
                sources[other], indices[other], mutual[other], mutual[edge] = indices[edge], sources[edge], True, True
                missing[0] -= 1


def _flow_of(routes: Routes, sources: Array, targets: Array, reaches: Array) -> Array:
    citing, cited = routes.community[sources].astype(np.int64), routes.community[targets]
    return (citing << 32 | (cited if routes.by_flows else cited != citing)) << 6 | reaches


@helper
def _same_flow(routes: Routes, citer: int, one: int, other: int) -> bool:
    community = routes.community
    if routes.by_flows:
        return community[one] == community[other]
    return (community[one] == community[citer]) == (community[other] == community[citer])
