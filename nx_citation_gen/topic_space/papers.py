"""What each paper has before it cites: a place on the ring, an appeal, and the out-degree that it wants."""

import numpy as np

from ..basics.arrays import row_bounds
from ..basics.parameters import Array
from ..native.draws import shuffled, uniforms
from ..native.kernel import Kernel
from ..native.stream import branch, uniform
from ..native.types import Floats, Floats2D, Int32s, Int64s
from ..sampling.histogram import length_histogram
from ..sampling.lengths import draw_lengths
from ..sampling.planting.hierarchy import Hierarchy, related
from ..sampling.routes import Routes, destination
from .parameters import Parameters

STRAYS_SPAN = 0.25  # of an arc: one community's strays keep together, as the subjects that two fields share do
STRETCHES = (8, 32, 128, 512)  # papers: the scales on which neighbours' out-degrees are alike


def places(straying: Array, ring: Array, routes: Routes, hierarchy: Hierarchy | None, key: int) -> tuple[Array, Array]:
    """Each paper's place, and where each arc starts and ends. Arcs are as long as they have papers."""
    N = len(routes.community)
    lies_in, residents, place = np.empty(N, np.int32), np.zeros(len(straying), np.int64), np.empty(N)
    _choose_arcs.over(0, N, branch(key, 0), straying, routes, hierarchy, lies_in, residents, work=N / 3)
    order, arc = ring if hierarchy is None else hierarchy.order, np.empty((len(residents), 2))
    bounds = row_bounds(residents[order]) / max(N, 1)
    arc[order, 0], arc[order, 1] = bounds[:-1], bounds[1:]
    _place.over(0, N, branch(key, 1), routes.community, lies_in, arc, place, work=N / 4)
    return place, arc


def appeal_levels(N: int, key: int) -> Array:
    """Each paper's rank by appeal, from 0 for the least."""
    return shuffled(np.arange(N, dtype=np.int32), key)


def appeal_at(level: Array, fitness: float) -> Array:
    """The quantiles of a log-logistic distribution with mean 1, whose tail has the exponent `1 + 4 / fitness`."""
    N = len(level)
    odds = (level + 0.5) / (N - 0.5 - level)
    appeal = (odds / max(2 * N - 1, 1)) ** (fitness / 4)  # as a share of the greatest, which cannot overflow
    return (appeal * (N / max(appeal.sum(), 1e-100))).astype(np.float32)


def wanted_lengths(model: Parameters, community: Array, sizes: Array, place: Array, level: Array, key: int) -> Array:
    N = len(community)
    if model.lengths is None:
        lengths = np.empty(N, np.int64)
        draw_lengths.over(0, N, branch(key, 0), model.length_distributions, community, lengths, work=N / 2)
    else:
        lengths = length_histogram(model.lengths).deal(community, sizes, model.each("m"), branch(key, 0))
    if N > 1 and (model.length_by_time or model.length_by_place or model.length_by_appeal):
        # Within each community, the higher a paper's score, the higher its out-degree. Each term has the same spread.
        score = uniforms(branch(key, 1), N) + (model.length_by_time * np.arange(N) + model.length_by_appeal * level) / N
        for size in STRETCHES:
            stretches = uniforms(branch(key, size), N // size + 2)
            score += model.length_by_place / 2 * stretches[(place * (N // size + 1)).astype(np.int64)]
        order = np.argsort(community + (score - score.min()) / (np.ptp(score) + 1), kind="stable")
        lengths[order] = np.sort(community.astype(np.int64) << 32 | lengths) & (2**32 - 1)
    return lengths


@Kernel
def _choose_arcs(
    start: int,
    stop: int,
    key: int,
    straying: Floats,
    routes: Routes,
    hierarchy: Hierarchy | None,
    lies_in: Int32s,
    residents: Int64s,
) -> None:
    for node in range(start, stop):
        arc, draw = routes.community[node] + 0, branch(key, node)
        if uniform(draw, 0) < straying[arc]:
            arc = destination(routes, arc, draw) if hierarchy is None else related(hierarchy, routes, arc, draw)
        lies_in[node] = arc
        residents[arc] += 1


@Kernel
def _place(start: int, stop: int, key: int, community: Int32s, lies_in: Int32s, arc: Floats2D, place: Floats) -> None:
    for node in range(start, stop):
        low, high = arc[lies_in[node], 0], arc[lies_in[node], 1]
        along = uniform(key, node)
        if community[node] != lies_in[node]:
            along = uniform(branch(key, -1 - community[node]), lies_in[node]) + STRAYS_SPAN * along
        place[node] = low + (along - int(along)) * (high - low)
