"""Count which of a node's ends go to outliers, and which leave its community or its group at each level."""

import numpy as np

from ..basics.arrays import stable_order
from ..basics.parameters import Array
from ..native.draws import uniforms
from ..native.stream import branch
from ..sampling.rounding import round_at_random
from .placement import Places

# An overlapping node that is itself in this share of the rest of a group finds too few strangers there to be joined to.
CROWDED = 0.7


def even_rest(ends: Array, share: Array | float) -> Array:
    """About this share of each number of ends, such that the others can be paired."""
    return ends - 2 * round_at_random(((1 - share) * ends / 2).round(9), 0.5)


def ends_to_outliers(degree: Array, is_outlier: Array, key: int) -> Array:
    """All of an outlier's ends; and of the others', as many as a random matching of all ends would give to outliers."""
    members = np.where(is_outlier, 0, degree)
    total = abs(even_rest(members.sum(keepdims=True), 1 - members.sum() / degree.sum()))
    return degree - members + _shared_out(members, np.zeros(len(degree), np.int32), total, key)


def leaving_ends(places: Places, groups: list[Array], mixings: Array, key: int) -> list[Array] | None:
    """For each level, the ends of each place that leave its group there, but stay in its group one level up.

    `groups` holds each community's group at each level, from itself to the whole graph. Ends that no level can take are
    added to the inner ones.
    """
    left, taken = places.degree - places.inner, list[Array]()
    for level in reversed(range(len(mixings))):
        group, parent = groups[level][places.community], np.empty(groups[level].max() + 1, np.int64)
        parent[groups[level]] = groups[level + 1]
        free = left * _has_strangers(places, group, parent)
        ends, most = (np.bincount(group, counts).astype(np.int64) for counts in (left, free))
        wanted = _within_reach(most, parent) * 1.0
        if level:
            missing = mixings[level] * places.degree.sum() - sum(map(np.sum, taken))
            wanted *= np.clip(missing / max(wanted.sum(), 1), 0, 1)
        total = abs(even_rest(ends, wanted / np.maximum(ends, 1)))
        total = _within_reach(total - 2 * (total > most), parent)
        if total.min() < 0:
            return None
        taken.insert(0, _shared_out(free, group, total, branch(key, level)))
        left = left - taken[0]
    places.inner[:] += left
    return taken


def _within_reach(ends: Array, parent: Array) -> Array:
    """No more ends can leave a group than its siblings take."""
    return np.minimum(ends, np.bincount(parent, ends).astype(np.int64)[parent] - ends)


def _has_strangers(places: Places, group: Array, parent: Array) -> Array:
    """For each place, whether its group has siblings, enough of which its node is not in."""
    ends = np.bincount(group, places.degree)
    siblings = (np.bincount(parent, ends)[parent] - ends)[group]
    several = np.flatnonzero(np.bincount(places.node)[places.node] > 1)
    distinct, index = np.unique(places.node[several].astype(np.int64) << 32 | group[several], return_inverse=True)
    own = distinct & 0xFFFFFFFF
    family = np.unique(distinct - own + parent[own], return_inverse=True)[1]
    known = np.zeros(len(group))
    known[several] = (np.bincount(family, ends[own])[family] - ends[own])[index]
    return known < CROWDED * siblings


def _shared_out(weights: Array, group: Array, totals: Array, key: int) -> Array:
    """Each group's total in whole parts, in proportion to its members' weights."""
    order, parts = stable_order(group), np.empty(len(group), np.int64)
    exact = weights * totals[group] / np.maximum(np.bincount(group, weights), 1)[group]
    parts[order] = round_at_random(exact[order], uniforms(key, 1)[0].clip(1e-3, 1 - 1e-3))  # clear of rounding errors
    return parts
