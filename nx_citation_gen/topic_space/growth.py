"""Place the papers on the ring, lay out the arrays for one graph, and run the kernel on them."""

import os

import numpy as np

from ..basics.arrays import starts_of
from ..basics.jit import Kernel
from ..basics.parameters import Array
from ..basics.stream import branch, uniform
from ..sampling.cited import make_cited_set
from ..sampling.draws import shuffled, uniforms
from ..sampling.lengths import draw_lengths
from ..sampling.process import Edges
from .budget import make_budget
from .kernel import AGE_STEPS, Papers, Scratch, grow
from .parameters import Parameters
from .rewiring import adopt, reciprocate
from .routes import Routes, destination, make_routes
from .shelf import make_shelf


def grow_edges(model: Parameters, community: Array, sizes: Array, key: int) -> Edges:
    N, count, mu = len(community), len(sizes), model.leaving_share
    routes = make_routes(model.flows, community, sizes)
    budget = make_budget(
        _wanted_lengths(model, community, sizes, branch(key, 0)), model.each("m"), mu, routes, branch(key, 1)
    )
    indptr, indices = budget.indptr, np.empty(budget.indptr[-1], np.int32)
    place, arc = _places(model.stray * mu, routes, branch(key, 2))
    appeal = _appeals(N, model.fitness, branch(key, 3))

    levels = (np.arange(AGE_STEPS) + 0.5) / AGE_STEPS
    oldest_copied = levels ** (1 / max(model.ageing, 1e-9))
    papers = Papers(place, appeal, arc, model.copying, oldest_copied, model.each("m"))
    shelf = make_shelf(N, len(indices) / max(N, 1), model.width, model.tail, model.ageing)
    lengths = np.diff(indptr)
    scratch = Scratch(make_cited_set(int(lengths.max(initial=0))), *np.zeros((2, count), np.int64))
    grow.over(0, N, branch(key, 4), papers, shelf, routes, budget, scratch, indices, work=3 * (len(indices) + N))

    # The first few papers of each community have no references, but are seldom left uncited.
    degree = np.zeros(N, np.int32)
    _count.over(0, len(indices), indices, degree, work=len(indices) / 20)
    if model.adopted:
        adopt(model.adopted, place, routes, indptr, indices, degree, branch(key, 5))
    if model.reciprocity:
        indptr, indices = reciprocate(model.reciprocity, routes, indptr, indices, degree, branch(key, 6))
    facts = {"simple": True} | ({} if model.reciprocity else {"in_time_order": True})
    return Edges(indptr, indices, {"place": place, "appeal": appeal}, facts)


def _wanted_lengths(model: Parameters, community: Array, sizes: Array, key: int) -> Array:
    if model.lengths is not None:
        return model.length_histogram.deal(community, sizes, key)
    lengths = np.empty(len(community), np.int64)
    draw_lengths.over(0, len(community), key, model.length_laws, community, lengths, work=len(community) / 2)
    return lengths


def _places(straying: Array, routes: Routes, key: int) -> tuple[Array, Array]:
    """Each paper's place, and the bounds of the arcs, which are as long as they have papers."""
    N = len(routes.community)
    lies_in, residents = np.empty(N, np.int32), np.zeros(len(straying) + 1, np.int64)
    _choose_arcs.over(0, N, branch(key, 0), straying, routes, lies_in, residents, work=N / 3)
    arc = starts_of(residents) / max(N, 1)
    return arc[lies_in] + uniforms(N, branch(key, 1)) * np.diff(arc)[lies_in], arc


def _appeals(N: int, fitness: float, key: int) -> Array:
    """The quantiles of a log-logistic law with mean 1, in a random order."""
    levels = np.arange(0.5, N)
    if os.environ.get("LAW") == "ln":
        from scipy.special import ndtri

        z = ndtri(levels / N)
        appeal = np.exp((z - z[-1]) * fitness / 2)
    else:
        appeal = (levels / levels[::-1] / max(2 * N - 1, 1)) ** (fitness / 4)
    appeal *= N / max(appeal.sum(), 1e-300)
    return shuffled(appeal.astype(np.float32), key)


@Kernel
def _choose_arcs(
    start: int, stop: int, key: int, straying: Array, routes: Routes, lies_in: Array, residents: Array
) -> None:
    for node in range(start, stop):
        arc, draw = routes.community[node] + 0, branch(key, node)
        if uniform(draw, 0) < straying[arc]:
            arc = destination(routes, arc, draw)
        lies_in[node] = arc
        residents[arc] += 1


@Kernel
def _count(start: int, stop: int, items: Array, counts: Array) -> None:
    for index in range(start, stop):
        counts[items[index]] += 1
