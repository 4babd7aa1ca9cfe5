"""Many trees of weights in one array, for draws and changes that take O(log n) steps.

A tree lies level by level, from the top. In the level of some `shift`, item `leaf >> shift` holds the sum that
includes that leaf, so the leaves' own shift is 0. An item's children lie side by side, to cost one memory read.
"""

import math
from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...native.primitives import below, helper, unsigned
from ...native.stream import uniform
from ...native.types import Int64s

BITS = 2
CHILDREN = 1 << BITS


class SumTrees(NamedTuple):
    sums: Int64s
    # For each tree:
    total: Int64s
    start: Int64s
    top_shift: Int64s
    last_leaf: Int64s
    first_leaf: Int64s  # its place in `sums`


def make_trees(leaves: Array, nothing: float = 0) -> SumTrees:
    """Trees with these numbers of leaves, whose weights are `nothing`: 0 if whole, and -inf if logarithms."""
    last = np.maximum(leaves, 1).astype(np.int64) - 1
    top_shift = (np.maximum(np.frexp(last)[1], 1).astype(np.int64) - 1) // BITS * BITS
    shifts = np.arange(0, top_shift.max(initial=0) + 1, BITS)[:, None]
    widths = _width(last, shifts) * (shifts <= top_shift)  # type: ignore[arg-type]
    sizes, kind = np.sum(widths, axis=0), float if nothing else np.int64
    sums, total, start = np.full(sizes.sum(), nothing, kind), np.full(len(last), nothing, kind), starts_of(sizes)
    return SumTrees(sums, total, start, top_shift, last, start + sizes - _width(last, 0))  # type: ignore[arg-type]


@helper
def _width(last_leaf: int, shift: int) -> int:
    return (last_leaf >> shift | (CHILDREN - 1)) + 1


@helper
def add(trees: SumTrees, tree: int, leaf: int, change: int) -> None:
    tree = unsigned(tree)
    level, last_leaf = trees.start[tree], trees.last_leaf[tree]
    for shift in range(trees.top_shift[tree], -1, -BITS):
        trees.sums[unsigned(level + (leaf >> shift))] += change
        level += _width(last_leaf, shift)
    trees.total[tree] += change


@helper
def put(trees: SumTrees, tree: int, leaf: int, weight: int) -> None:
    change = weight - trees.sums[unsigned(trees.first_leaf[tree] + leaf)]
    if change:
        add(trees, tree, leaf, change)


@helper
def leaf_at(trees: SumTrees, tree: int, point: int) -> int:
    """With the leaves' weights laid end to end, the one that covers a point below their total."""
    tree = unsigned(tree)
    level, last_leaf, item = trees.start[tree], trees.last_leaf[tree], 0
    for shift in range(trees.top_shift[tree], -1, -BITS):
        item <<= BITS
        row, beyond = level + item, -1 - point
        for child in range(CHILDREN - 1):
            weight = trees.sums[unsigned(row + child)]
            beyond += weight
            passed = beyond >> 63  # all ones, or 0: a branch would be mispredicted
            item, point = item - passed, point - (weight & passed)
        level += _width(last_leaf, shift)
    return item


@helper
def draw(trees: SumTrees, tree: int, key: int) -> int:
    """A leaf in proportion to its weight, or -1 if all are 0."""
    return leaf_at(trees, tree, below(key, trees.total[tree])) if trees.total[tree] else -1


# Aged weights span more than floats can hold, so their trees hold logarithms.


@helper
def log_sum(first: float, second: float) -> float:
    larger = max(first, second)
    return larger + math.log1p(math.exp(min(first, second) - larger)) if larger > -math.inf else larger


@helper
def put_log(trees: SumTrees, tree: int, leaf: int, log_weight: float) -> None:
    level = trees.first_leaf[tree]
    for shift in range(0, trees.top_shift[tree] + 1, BITS):
        trees.sums[level + (leaf >> shift)] = log_weight
        row, scaled = level + (leaf >> shift & -CHILDREN), 0.0
        for child in range(CHILDREN):
            log_weight = max(log_weight, trees.sums[row + child])
        if log_weight > -math.inf:
            for child in range(CHILDREN):
                scaled += math.exp(trees.sums[row + child] - log_weight)
            log_weight += math.log(scaled)
        level -= _width(trees.last_leaf[tree], shift + BITS)
    trees.total[tree] = log_weight


@helper
def draw_log(trees: SumTrees, tree: int, key: int) -> int:
    level, item, log_weight = trees.start[tree], 0, trees.total[tree]
    if log_weight == -math.inf:
        return -1
    for shift in range(trees.top_shift[tree], -1, -BITS):
        first, u = item << BITS, uniform(key, shift)
        for child in range(first, first + CHILDREN):
            if u >= 0 and trees.sums[level + child] > -math.inf:  # so rounding cannot pick one without weight
                item, u = child, u - math.exp(trees.sums[level + child] - log_weight)
        log_weight = trees.sums[level + item]
        level += _width(trees.last_leaf[tree], shift)
    return item
