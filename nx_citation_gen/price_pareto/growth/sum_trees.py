"""Many trees of weights in one array, for draws and changes that take O(log n) steps.

A tree lies level by level, from the top. In the level of some `shift`, item `leaf >> shift` holds the sum that
includes that leaf, so the leaves' own shift is 0. An item's children lie side by side, to cost one memory read.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...native.primitives import helper, unsigned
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


def make_trees(leaves: Array) -> SumTrees:
    """Trees with these numbers of leaves, whose weights are 0."""
    last = np.maximum(leaves, 1).astype(np.int64) - 1
    top_shift = (np.maximum(np.frexp(last)[1], 1).astype(np.int64) - 1) // BITS * BITS
    shifts = np.arange(0, top_shift.max(initial=0) + 1, BITS)[:, None]
    widths = _width(last, shifts) * (shifts <= top_shift)  # type: ignore[arg-type]
    sizes = np.sum(widths, axis=0)
    sums, total, start = np.zeros(sizes.sum(), np.int64), np.zeros(len(last), np.int64), starts_of(sizes)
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
def weight_of(trees: SumTrees, tree: int, leaf: int) -> int:
    return trees.sums[unsigned(trees.first_leaf[tree] + leaf)]


@helper
def put(trees: SumTrees, tree: int, leaf: int, weight: int) -> None:
    change = weight - weight_of(trees, tree, leaf)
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
