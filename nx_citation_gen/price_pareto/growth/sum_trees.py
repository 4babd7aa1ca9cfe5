"""Many binary trees of weights in one array, for draws and changes that take O(log n) steps.

A tree with `width` leaves, a power of two, begins at `base`. Its root is at `base + 1`, the children of
`base + i` are at `base + 2 i` and the next place, and its leaves start at `base + width`.
"""

import math
from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...basics.primitives import below, helper, rare_helper, unsigned
from ...basics.stream import uniform


class SumTrees(NamedTuple):
    sums: Array
    # For each tree:
    base: Array
    width: Array


def make_trees(leaves: Array) -> SumTrees:
    """Trees with at least these numbers of leaves, all of weight 0."""
    width = np.int64(1) << np.frexp(np.maximum(leaves, 1) - 1)[1].astype(np.int64)
    return SumTrees(np.zeros(2 * width.sum()), starts_of(2 * width), width)


def fill(trees: SumTrees, tree: Array, leaf: Array, weight: Array) -> None:
    """Add weights to many leaves at once."""
    base, place = trees.base[tree], trees.width[tree] + leaf
    for level in range(int(trees.width.max()).bit_length()):  # past its root, a tree's unused first place takes them
        np.add.at(trees.sums, base + (place >> level), weight)


@helper
def total(trees: SumTrees, tree: int) -> float:
    return trees.sums[unsigned(trees.base[tree] + 1)]


@helper
def add(trees: SumTrees, tree: int, leaf: int, change: float) -> None:
    """Change a leaf by a whole number, which keeps the sums exact."""
    sums, base, place = trees.sums, trees.base[tree], trees.width[tree] + leaf
    while place:
        sums[unsigned(base + place)] += change
        place >>= 1


@helper
def leaf_at(trees: SumTrees, tree: int, point: int) -> int:
    """With the leaves' whole weights laid end to end, the one that covers a point below their total."""
    sums, base, width, place, rest = trees.sums, trees.base[tree], trees.width[tree], 1, float(point)
    while place < width:
        left = sums[unsigned(base + 2 * place)]
        goes_right = rest >= left
        place, rest = 2 * place + goes_right, rest - left * goes_right
    return place - width


@helper
def put(trees: SumTrees, tree: int, leaf: int, weight: float) -> None:
    """Give a leaf a whole weight."""
    change = weight - trees.sums[unsigned(trees.base[tree] + trees.width[tree] + leaf)]
    if change:
        add(trees, tree, leaf, change)


@helper
def draw(trees: SumTrees, tree: int, key: int) -> int:
    """A leaf in proportion to its whole weight, or -1 if all are 0."""
    weight = int(total(trees, tree))
    return leaf_at(trees, tree, below(key, weight)) if weight else -1


# Aged weights span more than floats can hold, so their trees hold logarithms.


@helper
def log_sum(first: float, second: float) -> float:
    larger = max(first, second)
    return larger + math.log1p(math.exp(min(first, second) - larger)) if larger > -math.inf else larger


@rare_helper
def put_log(trees: SumTrees, tree: int, leaf: int, log_weight: float) -> None:
    sums, base, place = trees.sums, trees.base[tree], trees.width[tree] + leaf
    sums[base + place] = log_weight
    while place > 1:
        place >>= 1
        sums[base + place] = log_sum(sums[base + 2 * place], sums[base + 2 * place + 1])


@rare_helper
def draw_log(trees: SumTrees, tree: int, key: int) -> int:
    sums, base, width, place = trees.sums, trees.base[tree], trees.width[tree], 1
    if sums[base + 1] == -math.inf:
        return -1
    while place < width:
        place = 2 * place + (uniform(key, place) >= math.exp(sums[base + 2 * place] - sums[base + place]))
    return place - width
