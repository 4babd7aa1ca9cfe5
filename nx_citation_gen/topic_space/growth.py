"""Lay out the arrays for one graph and run the kernel on them."""

import numpy as np

from ..basics.parameters import Array
from ..graph.counts import occurrences
from ..model.process import Edges
from ..native.stream import branch
from ..sampling.cited import make_cited_set
from ..sampling.planting.hierarchy import make_hierarchy
from ..sampling.routes import make_routes
from .budget import make_budget
from .kernel import Papers, Scratch, grow
from .papers import appeal_at, appeal_levels, places, wanted_lengths
from .parameters import Parameters
from .rewiring import adopt, reciprocate
from .shelf import make_shelf


def grow_edges(model: Parameters, community: Array, sizes: Array, key: int) -> Edges:
    N, m, mu = len(community), model.each("m"), model.leaving_share
    routes = make_routes(model.flows, community, sizes)
    hierarchy = make_hierarchy(model._planting, model._demand, sizes) if model.levels and model._demand else None
    ring = np.arange(len(sizes)) if model.ring is None else np.array(model.ring)
    place, arc = places(model.stray * mu, ring, routes, hierarchy, branch(key, 0))
    level = appeal_levels(N, branch(key, 1))
    appeal = appeal_at(level, model.fitness)
    budget = make_budget(
        wanted_lengths(model, community, sizes, place, level, branch(key, 2)), m, mu, routes, branch(key, 3)
    )

    indptr, indices = budget.indptr, np.empty(budget.indptr[-1], np.int32)
    papers = Papers(place, appeal, arc, model.copying, model.copy_tries, m)
    shelf = make_shelf(N, len(indices) / max(N, 1), model.width, model.tail, model.ageing)
    scratch = Scratch(make_cited_set(int(np.diff(indptr).max(initial=0))), *np.zeros((2, len(sizes)), np.int64))
    grow.over(0, N, branch(key, 4), papers, shelf, routes, budget, scratch, indices, work=3 * (len(indices) + N))

    degree = occurrences(indices, N).astype(np.int32, copy=False)
    adopt(model.adopted, place, routes, indptr, indices, degree, branch(key, 5))
    truth, reaches = None, None
    if not model._planting.plain:
        truth, reaches = model._plant(community, sizes, indptr, indices, True, branch(key, 7))
    if model.reciprocity:
        reaches = np.zeros(len(indices), np.int8) if reaches is None else reaches
        indptr, indices = reciprocate(model.reciprocity, routes, indptr, indices, reaches, branch(key, 6))
    facts = {"simple": True} | ({} if model.reciprocity else {"in_time_order": True})
    return Edges(indptr, indices, {"place": place, "appeal": appeal}, facts, truth)
