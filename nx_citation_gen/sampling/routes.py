"""Where a community's leaving references may go: along its flows, or else to any other by size."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import starts_of
from ..basics.parameters import Array
from ..graph.counts import grouped
from ..native.primitives import below, bisect, helper
from ..native.stream import unit
from ..native.types import Floats, Int32s, Int64s
from .flows import Flows

NO_ROUTE = -1


class Routes(NamedTuple):
    by_flows: bool
    community: Int32s  # of each node
    members: Int32s  # the nodes, community by community, in order of arrival
    first_member: Int64s  # where each community starts in `members`, and where the last ends
    first_route: Int64s  # likewise in the arrays below, which have one item per flow
    target: Int64s
    share: Floats  # of the source's leaving references
    cumulative: Floats  # the shares so far, within the source


def make_routes(flows: Flows | None, community: Array, sizes: Array) -> Routes:
    first_member, members = grouped(community, sizes)
    source, target, share = flows.routes if flows else (np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    present = sizes[target] > 0  # by chance a community may have no member
    source, target, share = source[present], target[present], share[present]
    share /= np.bincount(source, share, len(sizes))[source]
    first_route = np.searchsorted(source, np.arange(len(sizes) + 1)).astype(np.int64)
    cumulative = share.cumsum() - starts_of(share)[first_route[source]]
    return Routes(flows is not None, community, members, first_member, first_route, target, share, cumulative)


@helper
def route_to(routes: Routes, source: int, target: int) -> int:
    """The flow between two communities, or NO_ROUTE."""
    low, high = routes.first_route[source], routes.first_route[source + 1]
    route = bisect(routes.target, target, low, high)
    return route if route < high and routes.target[route] == target else NO_ROUTE


@helper
def destination(routes: Routes, source: int, key: int) -> int:
    """Another community, drawn by the flows or by size; `source` itself if there is none."""
    if routes.by_flows:
        low, high = routes.first_route[source], routes.first_route[source + 1]
        return routes.target[bisect(routes.cumulative, unit(key), low, high - 1)] if low < high else source
    first, size = routes.first_member[source], routes.first_member[source + 1] - routes.first_member[source]
    if size == len(routes.members):
        return source
    position = below(key, len(routes.members) - size)
    return routes.community[routes.members[position + size * (position >= first)]] + 0
