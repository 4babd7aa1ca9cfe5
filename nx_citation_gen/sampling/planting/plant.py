"""Choose the ground truth, and rewire the graph to follow it. Every node keeps its number of references."""

import numpy as np

from ...basics.arrays import tail_sums
from ...basics.parameters import Array
from ...errors import UnmetError
from ...graph.counts import occurrences
from ...native.stream import branch
from ...truth.truth import Truth
from ..room import Demand
from ..routes import Routes
from .cover import OUTLIER, make_cover, truth_of
from .exchange import make_exchange
from .hierarchy import make_hierarchy
from .kernels import CERTAIN, follow_cover, pick_edges, set_mixing
from .request import Planting

MIXING, UPPER_MIXING = 0.005, 0.01  # what is promised
CLOSE, MOST_PASSES = 0.0005, 16


def is_easy(planting: Planting, demand: Demand, sizes: Array) -> bool:
    """Whether a large graph surely has room for the edges that each level wants."""
    if demand.flows or demand.max_degree or planting.overlap + planting.outliers > 0.5:
        return False
    hierarchy, leaving = make_hierarchy(planting, demand, sizes), sizes * demand.m * demand.mu
    pairs = sizes * np.diff(hierarchy.end - hierarchy.start, axis=0)  # at each distance from each community
    wanted = leaving.sum() * np.diff(hierarchy.shares, prepend=0)
    return bool((np.minimum(leaving, pairs / 10).sum(axis=1) >= wanted * (1 - 1e-9)).all())


def plant(
    planting: Planting,
    demand: Demand,
    routes: Routes,
    outliers_of: Array | None,
    indptr: Array,
    indices: Array,
    simple: bool,
    key: int,
) -> tuple[Truth, Array]:
    """The references in `indices`, which all go to earlier nodes, are changed in place.

    Returns the truth, and each edge's reach: the lowest level at which its ends share a community or a group.
    """
    N, sizes, lengths = len(routes.community), np.diff(routes.first_member), np.diff(indptr)
    hierarchy = make_hierarchy(planting, demand, sizes)
    cover = make_cover(planting, hierarchy, routes, outliers_of, branch(key, 0))
    free = np.empty(0) if demand.max_degree is None else demand.max_degree - lengths - occurrences(indices, N)
    graph = cover, hierarchy, routes, indptr, indices, simple, free.astype(np.int32)
    work = N + len(indices) * (1 + lengths.max(initial=0) / 100)

    truth, reaches = truth_of(cover, routes.community, planting.parents(len(sizes))), np.empty(len(indices), np.int8)
    members = occurrences(truth.community[cover.code != OUTLIER], len(sizes)).astype(np.int64)
    if truth.further is not None:
        members += occurrences(truth.further[1], len(sizes))
    follow_cover.over(0, N, branch(key, 1), make_exchange(*graph), members, reaches, work=work)

    counts = np.array([np.count_nonzero(reaches == steps) for steps in range(len(hierarchy.group) + 1)])
    mixings, counted = planting.mixings(demand.mixing(sizes)), counts[:-1].sum()  # without the outliers' edges
    wanted = np.append(-np.diff(np.rint(counted * np.r_[1, mixings, 0])), counts[-1]).astype(np.int64)
    surplus = counts - wanted
    for number in range(MOST_PASSES):
        if abs(surplus).max() <= CLOSE * counted:
            break
        # Not every pick finds a target, so each further pass picks more.
        chances = (surplus / np.maximum(wanted + surplus, 1) * (1 + number / 2)).clip(0, 1) * CERTAIN
        picked, pass_key = np.empty(len(indices), bool), branch(key, 2 + number)
        pick_edges.over(0, N, pass_key, indptr, reaches, chances.astype(np.int64), picked, work=work / 10)
        set_mixing.over(0, N, pass_key, make_exchange(*graph), reaches, surplus, np.flatnonzero(picked), work=work)
    for level, excess in enumerate(tail_sums(surplus)[1:-1]):
        if abs(excess) > max((UPPER_MIXING if level else MIXING) * counted - 0.5, 0):
            raise UnmetError(
                f"the mixing at level {level} comes to {mixings[level] + excess / counted:.3f} in place of "
                f"{mixings[level]:g}, as too few pairs of nodes {'share' if excess > 0 else 'do not share'} a "
                f"{'group' if level else 'community'}; change the overlap, the levels, the sizes or the flows"
            )
    return truth, reaches
