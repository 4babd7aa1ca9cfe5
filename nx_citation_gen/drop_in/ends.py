"""Count which of a node's ends go to outliers, and which leave its community or its group at each level."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..basics.arrays import stable_order
from ..basics.parameters import Array
from ..native.draws import uniforms
from ..native.stream import branch
from ..sampling.rounding import round_at_random
from .placement import Places

CLOSE = 0.001  # a mixing that is off by no more is left alone


class _Level(NamedTuple):
    group: Array  # of each place
    parent: Array  # of each group
    has_strangers: Array  # for each place, whether its group has siblings, and its node is in few enough of them

    @classmethod
    def of(cls, places: Places, own: Array, above: Array, crowded: float) -> "_Level":
        """`own` and `above` hold each community's group at this level and the next."""
        group, parent = own[places.community], np.empty(own.max() + 1, np.int64)
        parent[own], ends = above, _sums(group, places.degree)
        several = np.flatnonzero(np.bincount(places.node)[places.node] > 1)
        distinct, index = np.unique(places.node[several].astype(np.int64) << 32 | group[several], return_inverse=True)
        joined = distinct & 0xFFFFFFFF
        family = np.unique(distinct - joined + parent[joined], return_inverse=True)[1]  # one node's, under one parent
        known = np.zeros(len(group))
        known[several] = (_sums(family, ends[joined])[family] - ends[joined])[index]
        return cls(group, parent, known < crowded * (_sums(parent, ends)[parent] - ends)[group])


def even_rest(ends: Array, share: Array | float) -> Array:
    """About this share of each number of ends, such that the others can be paired."""
    return ends - 2 * round_at_random(((1 - share) * ends / 2).round(9), 0.5)


def ends_to_outliers(degree: Array, is_outlier: Array, key: int) -> Array:
    """All of an outlier's ends; and of the others', as many as a random matching of all ends would give to outliers."""
    members = np.where(is_outlier, 0, degree)
    total = abs(even_rest(members.sum(keepdims=True), 1 - members.sum() / degree.sum()))
    return degree - members + _shared_out(members, np.zeros(len(degree), np.int32), total, key)


def leaving_ends(places: Places, groups: list[Array], mixings: Array, crowded: float, key: int) -> list[Array] | None:
    """For each level, the ends of each place that leave its group there, but stay in its group one level up.

    `groups` holds each community's group at each level, from itself to the whole graph. Ends that no level can take are
    added to the inner ones. An overlapping node that is itself in the share `crowded` of a group's siblings, by their
    ends, gets no edges to them.
    """
    left, taken = places.degree - places.inner, list[Array]()
    levels = [_Level.of(places, own, above, crowded) for own, above in pairwise(groups)]
    for number, (group, parent, has_strangers) in reversed(list(enumerate(levels))):
        free = stuck = left * has_strangers
        if number:  # the ends that the level below cannot take go first, so that each node keeps its mixing
            below = levels[number - 1]
            usable = _within_reach(_sums(below.group, left * below.has_strangers), below.parent)
            stuck = free - np.minimum(free, _shared_out(left * below.has_strangers, below.group, usable, key))
        ends, most, first = (_sums(group, counts) for counts in (left, free, stuck))
        missing = (mixings[number] + CLOSE * (not number)) * places.degree.sum() - sum(map(np.sum, taken))
        total = abs(even_rest(ends, _spread(missing, first, most, parent) / np.maximum(ends, 1)))
        total -= 2 * (total > most)
        if total.min() < 0:
            return None
        total = _within_reach(total, parent)
        first, level_key = np.minimum(first, total), branch(key, number)
        others = _shared_out(free - stuck, group, total - first, level_key)
        taken.insert(0, _shared_out(stuck, group, first, level_key) + others)
        left = left - taken[0]
    places.inner[:] += left
    return taken


def _within_reach(ends: Array, parent: Array) -> Array:
    """No more ends can leave a group than its siblings take."""
    return np.minimum(ends, _sums(parent, ends)[parent] - ends).clip(0)


def _spread(total: float, first: Array, most: Array, parent: Array) -> Array:
    """Each group's part of `total` ends: a share of its `first` ones, or all those and a share of the others."""

    def parts(step: float) -> Array:
        return _within_reach(min(step, 1) * first + max(step - 1, 0) * (most - first), parent)

    steps = np.linspace(0, 2, 21 if (first < most).any() else 3)
    return parts(float(np.interp(total, [parts(step).sum() for step in steps], steps)))


def _sums(group: Array, counts: Array) -> Array:
    return np.bincount(group, counts).astype(counts.dtype)


def _shared_out(weights: Array, group: Array, totals: Array, key: int) -> Array:
    """Each group's total in whole parts, in proportion to its members' weights."""
    sums = _sums(group, weights)
    if ((totals == 0) | (totals == sums)).all():  # as is usual, each group gives all or nothing
        return weights * (totals > 0)[group]
    order, parts = stable_order(group), np.empty(len(group), np.int64)
    exact = weights * totals[group] / np.maximum(sums, 1)[group]
    parts[order] = round_at_random(exact[order], uniforms(key, 1)[0].clip(1e-3, 1 - 1e-3))  # clear of rounding errors
    return parts
