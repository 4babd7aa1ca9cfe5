"""References change their targets by exchange, so that each node keeps about the citations that it grew.

The nodes are visited in order of arrival. A target that a reference gives up goes on a stack of its community, from
which a later reference takes it. So it is cited at about the same time as before, and only by later nodes.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...native.primitives import below, helper, rare_helper, unsigned
from ...native.stream import branch
from ...native.types import Int32s, Int64s
from ..cited import has_item
from ..routes import Routes
from .cover import Cover, belongs, reach
from .hierarchy import NONE, Hierarchy

ANY_REACH = -1
DEEPEST = 8  # how far down a stack a reference looks
RECENT, COPIES_TRIED, MEMBERS_TRIED = 16, 8, 16
FREED, USED = range(2)


class Exchange(NamedTuple):
    cover: Cover
    hierarchy: Hierarchy
    routes: Routes
    indptr: Int64s
    indices: Int32s
    simple: bool
    free: Int32s  # under a cap on the degrees, the edges that each node can still take; otherwise empty
    arrived: Int64s  # each community's first members so far
    # The stacks are linked lists of cells, counted from 1.
    top: Int64s
    height: Int64s
    target: Int32s
    beneath: Int64s
    cells: Int64s  # the last cell FREED, and how many were ever USED


def make_exchange(
    cover: Cover, hierarchy: Hierarchy, routes: Routes, indptr: Array, indices: Array, simple: bool, free: Array
) -> Exchange:
    """With k communities, there are 2 k + 2 empty stacks. Stack `c` holds the spare targets in community c."""
    count, cells = len(hierarchy.order), len(indices) + 2  # cells that are never written cost nothing
    arrived, top, height = (np.zeros(length, np.int64) for length in (count, 2 * count + 2, 2 * count + 2))
    stacks = top, height, np.empty(cells, np.int32), np.empty(cells, np.int64), np.zeros(2, np.int64)
    return Exchange(cover, hierarchy, routes, indptr, indices, simple, free, arrived, *stacks)


@helper
def swap(exchange: Exchange, edge: int, new: int, stack: int) -> None:
    """Give the edge a new target, and put its old one on a stack."""
    old, cell = exchange.indices[unsigned(edge)], exchange.cells[FREED]
    if cell:
        exchange.cells[FREED] = exchange.beneath[unsigned(cell)]
    else:
        cell = exchange.cells[USED] = exchange.cells[USED] + 1
    exchange.target[unsigned(cell)], exchange.beneath[unsigned(cell)] = old, exchange.top[unsigned(stack)]
    exchange.top[unsigned(stack)] = cell
    exchange.height[unsigned(stack)] += 1
    exchange.indices[unsigned(edge)] = new
    if len(exchange.free):
        exchange.free[old] += 1
        exchange.free[new] -= 1


@helper
def pop(exchange: Exchange, stack: int, node: int, steps: int) -> int:
    """Take from the stack a target that the node can cite, so many steps away; or NONE."""
    cell, above = exchange.top[unsigned(stack)], 0
    for _ in range(min(exchange.height[unsigned(stack)], DEEPEST)):
        target, beneath = exchange.target[unsigned(cell)] + 0, exchange.beneath[unsigned(cell)]
        if _can_cite(exchange, node, target, steps):
            if above:
                exchange.beneath[unsigned(above)] = beneath
            else:
                exchange.top[unsigned(stack)] = beneath
            exchange.beneath[unsigned(cell)], exchange.cells[FREED] = exchange.cells[FREED], cell
            exchange.height[unsigned(stack)] -= 1
            return target
        above, cell = cell, beneath
    return NONE


@helper
def find(exchange: Exchange, community: int, node: int, steps: int, key: int) -> int:
    """A member of the community for the node to cite, so many steps away; or NONE."""
    target = pop(exchange, community, node, steps)
    return target if target != NONE else _find_anew(exchange, community, node, steps, key)


@rare_helper
def _find_anew(exchange: Exchange, community: int, node: int, steps: int, key: int) -> int:
    """Without a spare target, copy a reference of a recent member, or failing that take any member."""
    arrived, first = exchange.arrived[community], exchange.routes.first_member[community]
    for attempt in range(COPIES_TRIED + MEMBERS_TRIED if arrived else 0):
        draw = branch(key, attempt)
        back = below(draw, min(arrived, RECENT) if attempt < COPIES_TRIED else arrived)
        target = exchange.routes.members[first + arrived - 1 - back] + 0
        length = exchange.indptr[target + 1] - exchange.indptr[target]
        if attempt < COPIES_TRIED and length:
            target = exchange.indices[exchange.indptr[target] + below(branch(draw, 0), length)] + 0
        if belongs(exchange.cover, exchange.cover.code[target] + 0, community) and _can_cite(
            exchange, node, target, steps
        ):
            return target
    return NONE


@helper
def _can_cite(exchange: Exchange, node: int, target: int, steps: int) -> bool:
    cover, start, stop = exchange.cover, exchange.indptr[unsigned(node)], exchange.indptr[unsigned(node + 1)]
    if len(exchange.free) and exchange.free[target] <= 0:
        return False
    if exchange.simple and has_item(exchange.indices, start, stop, target):
        return False
    own, theirs = cover.code[unsigned(node)] + 0, cover.code[unsigned(target)] + 0
    return steps == ANY_REACH or reach(cover, exchange.hierarchy, own, theirs) == steps
