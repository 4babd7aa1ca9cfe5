"""With `flows`, a community's leaving budget is split into a quota for each community that it cites.

A node takes evenly spaced items from its community's quotas, laid end to end. So it takes its share of each, to
within one, however many there are.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...basics.primitives import below, helper
from ...basics.stream import branch
from ...sampling.draws import uniforms
from ...sampling.flows import Flows
from .budgets import LEAVING, Share
from .sum_trees import SumTrees, add, fill, leaf_at, make_trees, total


class Routes(NamedTuple):
    quotas: SumTrees  # a tree for each citing community
    first: Array  # of its routes
    target: Array  # each route's cited community
    tally: Array  # for each community, the current node's references to it


def make_routes(flows: Flows, budgets: Array, key: int) -> Routes:
    source, target, share = flows.routes
    expected = share * budgets[source, LEAVING]
    ends = np.concatenate([[0], expected.cumsum()])
    u = uniforms(key, flows.count)[source]
    quota = np.floor(ends[1:] + u) - np.floor(ends[:-1] + u)
    source, target, quota = source[quota > 0], target[quota > 0], quota[quota > 0]
    counts = np.bincount(source, minlength=flows.count)
    routes = Routes(make_trees(counts), starts_of(counts), target, np.zeros(flows.count, np.int64))
    fill(routes.quotas, source, np.arange(len(source)) - routes.first[source], quota)
    budgets[:, LEAVING] = routes.quotas.sums[routes.quotas.base + 1]
    return routes


@helper
def take_routes(
    routes: Routes, own: int, share: Share, most: int, citable: Array, simple: bool, chosen: Array, at: int, key: int
) -> int:
    """Write the communities of at `most` so many leaving references to `chosen[at:]`, in random order; count them.

    A reference to a community with too few `citable` members stays in its quota.
    """
    taken, previous, repeats = 0, -1, 0
    for item in range(share.leaving - 1, -1, -1):  # from the end, so that the other items keep their places
        point = min(int((item + 1 - share.u) / share.rate), int(total(routes.quotas, own)) - 1)
        route = leaf_at(routes.quotas, own, point)
        cited = routes.target[routes.first[own] + route]
        previous, repeats = route, repeats + 1 if simple and route == previous else 0
        if repeats < citable[cited] and taken < most:
            add(routes.quotas, own, route, -1.0)
            place = at + below(branch(key, item), taken + 1)
            chosen[at + taken] = chosen[place]
            chosen[place] = cited
            taken += 1
    return taken
