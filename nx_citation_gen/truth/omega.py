"""Count the pairs of nodes by the true and the found communities that they share, for the Omega index.

Nodes with the same true and found communities are of one kind, and are counted together. There are then two exact
ways, and each kind takes the cheaper. Meeting every kind that it shares a community with suits small communities.
Counting the nodes in each subset of its communities suits nodes that are in few. Neither stores any pair.
"""

from collections import Counter
from itertools import pairwise
from math import comb
from typing import NamedTuple

import numpy as np

from ..basics.arrays import ranges, row_bounds, stable_order
from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.types import Int32s, Int64s
from .contingency import Contingency

MEETINGS_A_SUBSET = 30  # that take about as long
MEETING = 0.05  # its cost, where drawing a reference costs 1
BATCH = 1 << 17  # subsets in memory at a time, for each size


class Pairs(NamedTuple):
    """Item `j` of each array counts the pairs of nodes that share exactly `j` communities; item 0 is not kept up."""

    true: Int64s
    found: Int64s
    both: Int64s  # `j` true ones and `j` found ones
    linked: Int64s  # a single item: the pairs that share any community, true or found


class Kinds(NamedTuple):
    """Kind `u` has ``nodes[u]`` nodes, in ``communities[bounds[u]:bounds[u + 1]]``, which are sorted."""

    nodes: Int64s
    bounds: Int64s
    communities: Int32s
    first_found: int  # the found communities are numbered after the true ones


def count_pairs(table: Contingency) -> Pairs:
    if not table.overlaps:
        true, found, both = (pairs_in(sizes) for sizes in (table.true_sizes, table.found_sizes, table.shared))
        return Pairs(np.array([0, true]), np.array([0, found]), np.array([0, both]), np.array([true + found - both]))
    kinds = _kinds(table)
    lengths = np.diff(kinds.bounds)
    meetings = np.add.reduceat(np.bincount(kinds.communities)[kinds.communities], kinds.bounds[:-1])
    by_meeting = meetings < MEETINGS_A_SUBSET * 2.0 ** np.minimum(lengths, 60)
    pairs = Pairs(*(np.zeros(length, np.int64) for length in [lengths.max() + 1] * 3 + [1]))
    if by_meeting.any():
        ordered = _taken(kinds, np.argsort(~by_meeting, kind="stable"))
        _count_by_meeting(ordered, int(by_meeting.sum()), MEETING * float(meetings[by_meeting].sum()), pairs)
    if not by_meeting.all():
        _count_by_subsets(_taken(kinds, np.flatnonzero(~by_meeting)), pairs)
    return pairs


def pairs_in(sizes: Array) -> int:
    return int((sizes * (sizes - 1) // 2).sum())


def _kinds(table: Contingency) -> Kinds:
    """Of the nodes that are in any community."""
    (nodes, true), (others, found) = table.true.memberships(), table.found.memberships()
    first_found, nodes = len(table.true.names), np.append(nodes, others).astype(np.int64)
    packed = np.sort(nodes << 32 | np.append(true, found.astype(np.int64) + first_found)).astype(np.int32).tobytes()
    counts = Counter([packed[start:stop] for start, stop in pairwise(row_bounds(4 * np.bincount(nodes)).tolist())])
    del counts[b""]
    bounds = row_bounds(np.fromiter(map(len, counts), np.int64) // 4)
    return Kinds(np.fromiter(counts.values(), np.int64), bounds, np.frombuffer(b"".join(counts), np.int32), first_found)


def _taken(kinds: Kinds, chosen: Array) -> Kinds:
    lengths = np.diff(kinds.bounds)[chosen]
    communities = kinds.communities[ranges(kinds.bounds[chosen], lengths)]
    return Kinds(kinds.nodes[chosen], row_bounds(lengths), communities, kinds.first_found)


def _count_by_meeting(kinds: Kinds, count: int, work: float, pairs: Pairs) -> None:
    """Add the pairs with a node of any of the first `count` kinds."""
    owners = np.arange(len(kinds.nodes), dtype=np.int32).repeat(np.diff(kinds.bounds))
    members, bounds = owners[stable_order(kinds.communities)], row_bounds(np.bincount(kinds.communities))
    shared, met = np.zeros(len(kinds.nodes), np.int64), np.empty(len(kinds.nodes) + 1, np.int32)
    _meet.over(0, count, kinds, members, bounds[:-1].copy(), bounds[1:], shared, met, pairs, work=work)


@Kernel
def _meet(
    start: int,
    stop: int,
    kinds: Kinds,
    members: Int32s,
    firsts: Int64s,
    ends: Int64s,
    shared: Int64s,
    met: Int32s,
    pairs: Pairs,
) -> None:
    """Each kind meets itself and the later ones. `shared` counts true communities, plus 2**32 for each found."""
    for kind in range(start, stop):
        count, nodes = 0, kinds.nodes[kind]
        for place in range(kinds.bounds[kind], kinds.bounds[kind + 1]):
            community = kinds.communities[place]
            step = 1 if community < kinds.first_found else 1 << 32
            for member in range(firsts[community], ends[community]):
                other = members[member]
                met[count] = other
                count += shared[other] == 0
                shared[other] += step
            firsts[community] += 1
        linked = 0
        for index in range(count):
            other = met[index]
            true, found = shared[other] & 0xFFFFFFFF, shared[other] >> 32
            number = nodes * (nodes - 1) // 2 if other == kind else nodes * kinds.nodes[other]
            pairs.true[true] += number
            pairs.found[found] += number
            pairs.both[true] += number * (true == found)
            linked += number
            shared[other] = 0
        pairs.linked[0] += linked


def _count_by_subsets(kinds: Kinds, pairs: Pairs) -> None:
    """Add the pairs among these kinds.

    A pair that shares `i` true and `j` found communities is together in ``comb(i, a) * comb(j, b)`` subsets of `a` true
    and `b` found ones. So the pairs in the subsets of each size give the pairs of each `i` and `j`, by inclusion and
    exclusion.
    """
    size = int(np.diff(kinds.bounds).max()) + 1
    together, every = np.zeros((size, size), np.int64), np.arange(len(kinds.nodes))
    _extend(kinds, every, kinds.bounds[:-1], np.zeros_like(every), np.zeros(1, np.int64), 1, together)
    inverse = np.array([[(-1) ** (a + i) * comb(a, i) for a in range(size)] for i in range(size)], np.int64)
    exact = inverse @ together @ inverse.T
    exact[0, 0] = 0
    pairs.true[:size] += exact.sum(axis=1)
    pairs.found[:size] += exact.sum(axis=0)
    pairs.both[:size] += exact.diagonal()
    pairs.linked[0] += exact.sum()


def _extend(kinds: Kinds, kind: Array, place: Array, subset: Array, true: Array, size: int, together: Array) -> None:
    """Grow subsets to `size` communities, count the pairs in each, and go on with those that have any.

    Kind ``kind[i]`` is in ``subset[i]``, and may add any of its communities from ``place[i]`` on. The items are sorted
    by subset, and `true` counts each subset's true communities.
    """
    lengths = kinds.bounds[kind + 1] - place
    cuts = np.searchsorted(subset, subset[np.searchsorted(lengths.cumsum(), np.arange(0, lengths.sum(), BATCH))])
    for start, stop in pairwise([*np.unique(cuts).tolist(), len(kind)]):
        counts = lengths[start:stop]
        places = ranges(place[start:stop], counts)
        keys = subset[start:stop].repeat(counts) << 32 | kinds.communities[places]
        order = np.argsort(keys)
        keys, places, members = keys[order], places[order], kind[start:stop].repeat(counts)[order]
        is_first = np.diff(keys, prepend=-1) > 0
        larger, keys = is_first.cumsum() - 1, keys[is_first]
        nodes = np.add.reduceat(kinds.nodes[members], np.flatnonzero(is_first))
        now_true = true[keys >> 32] + (keys & 0xFFFFFFFF < kinds.first_found)
        np.add.at(together.reshape(-1), now_true * len(together) + size - now_true, nodes * (nodes - 1) // 2)
        going = (nodes > 1)[larger] & (places + 1 < kinds.bounds[members + 1])
        _extend(kinds, members[going], places[going] + 1, larger[going], now_true, size + 1, together)
