"""How far apart two communities are: 0 for one and the same, 1 for siblings, 2 for cousins, and so on.

Without levels, all communities are siblings.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import row_bounds
from ...basics.parameters import Array
from ...native.primitives import below, helper, unsigned
from ...native.stream import branch, uniform
from ...native.types import Floats, Int64s, Int64s2D
from ..room import Demand
from ..routes import Routes, destination
from .request import Planting

NONE = -1
FLOWS_TRIED = 32


class Hierarchy(NamedTuple):
    order: Int64s  # the communities, with those of every group side by side
    # In that order their members form a line, from which one is drawn. The guide is small enough to stay in the cache.
    bounds: Int64s  # where each community starts in the line, and the last one ends
    guide: Int64s  # for every `stride`-th member, the position of its community in `order`
    stride: int
    shares: Floats  # of the leaving edges, those that reach no farther than 1, 2, ...
    # A row for each level, from the communities themselves to one group of all, and a column for each community:
    group: Int64s2D
    start: Int64s2D  # of its group, in the line
    end: Int64s2D


def make_hierarchy(planting: Planting, demand: Demand, sizes: Array) -> Hierarchy:
    rows, mixings = [np.arange(len(sizes), dtype=np.int64)], planting.mixings(demand.mixing(sizes))
    for parent in planting.parents(len(sizes)):
        rows.append(parent[rows[-1]])
    group = np.array([*rows, np.zeros_like(rows[0])])
    order, first = np.lexsort(group).astype(np.int64), np.empty(len(sizes), np.int64)
    bounds, stride = row_bounds(sizes[order]), 1 + int(sizes.sum()) // (4 * len(sizes) + 1000)
    guide = np.searchsorted(bounds, np.arange(0, bounds[-1], stride), "right").astype(np.int64) - 1
    first[order] = bounds[:-1]
    start, end = np.empty_like(group), np.empty_like(group)
    for level, row in enumerate(group):
        lowest = np.full(row.max() + 1, sizes.sum())
        np.minimum.at(lowest, row, first)
        start[level], end[level] = lowest[row], lowest[row] + np.bincount(row, sizes)[row]
    shares = 1 - np.append(mixings[1:], 0) / max(mixings[0], 1e-300)
    return Hierarchy(order, bounds, guide, stride, shares, group, start, end)


@helper
def distance(hierarchy: Hierarchy, one: int, other: int) -> int:
    steps = int(one != other)
    for level in range(1, len(hierarchy.shares)):
        steps += hierarchy.group[unsigned(level), unsigned(one)] != hierarchy.group[unsigned(level), unsigned(other)]
    return steps


@helper
def at_distance(hierarchy: Hierarchy, routes: Routes, source: int, steps: int, key: int) -> int:
    """A community so many steps from `source`, drawn by the flows or else by size; or NONE."""
    if steps == 0:
        return source
    if routes.by_flows:
        for attempt in range(FLOWS_TRIED):
            target = destination(routes, source, branch(key, attempt))
            if distance(hierarchy, source, target) == steps:
                return target
        return NONE
    start, nearer_start = hierarchy.start[steps, source], hierarchy.start[steps - 1, source]
    nearer = hierarchy.end[steps - 1, source] - nearer_start
    count = hierarchy.end[steps, source] - start - nearer
    if count == 0:
        return NONE
    place = start + below(key, count)
    place += nearer * (place >= nearer_start)
    position = hierarchy.guide[unsigned(place) // unsigned(hierarchy.stride)]
    while place >= hierarchy.bounds[unsigned(position + 1)]:
        position += 1
    return hierarchy.order[unsigned(position)]


@helper
def related(hierarchy: Hierarchy, routes: Routes, source: int, key: int) -> int:
    """Another community, drawn as the target of a leaving reference is; `source` itself if there is none."""
    steps, u = 1, uniform(key, -1)
    while u >= hierarchy.shares[steps - 1]:
        steps += 1
    target = at_distance(hierarchy, routes, source, steps, key) if len(hierarchy.shares) > 1 else NONE
    return target if target != NONE else destination(routes, source, key)
