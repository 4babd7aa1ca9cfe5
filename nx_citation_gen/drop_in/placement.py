"""Place nodes of known degrees in communities that have room for their inner edges.

The communities lie end to end as a row of places, and each place holds one membership: a node, and the part of its
degree that goes with that community.
"""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import row_bounds
from ..basics.parameters import MAX_NODES, Array
from ..native.draws import uniforms
from ..native.kernel import Kernel
from ..native.primitives import below, helper, rare_helper
from ..native.stream import branch
from ..native.types import Floats, Int32s, Int64s
from ..sampling.cited import has_item

ROUNDING = 1e-9
# The search for trades ends after this many steps for each node: in all, and since the last trade that helped.
STEPS, PATIENCE = 1000, 100


class Places(NamedTuple):
    first: Int64s  # each community's first place, and then the number of places
    room: Int64s  # the highest degree that each community has room for
    community: Int32s
    node: Int32s
    degree: Int64s
    inner: Int64s  # the part of the degree that stays in the community
    offset: Floats  # for each community, the uniform number that rounds its members' inner degrees
    scratch: Int64s  # for a histogram of inner degrees
    mu: float


def room(size: Array | int, mu: float) -> Array:
    """The highest degree whose inner edges fit in a community of this size."""
    return np.minimum((size - 1 + ROUNDING) / max(1 - mu, 1e-100), MAX_NODES).astype(np.int64)


def size_for(degree: Array | float, mu: float) -> Array:
    """The size of the smallest community that has room for this degree."""
    return np.ceil((1 - mu) * degree - ROUNDING).astype(np.int64) + 1


def place(degrees: Array, counts: Array, sizes: Array, mu: float, key: int) -> Places | None:
    """Divide each node's degree evenly among its `counts` memberships, and put those in different communities.

    As in LFR, they take any free place that has room, highest degree first. `sizes` is descending.
    """
    bounds, owner = row_bounds(counts), np.arange(len(counts), dtype=np.int32).repeat(counts)
    n, first, community = len(owner), row_bounds(sizes), np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    parts = (degrees[owner] + np.arange(n) - bounds[owner]) // counts[owner]
    order, free, taken = np.argsort(-parts, kind="stable"), np.arange(n, dtype=np.int64), np.empty(n, np.int64)
    roomy = first[np.searchsorted(-room(sizes, mu), -parts[order], "right")]
    _take_places.over(0, n, branch(key, 0), np.maximum(roomy, free + 1), free, work=n)
    taken[order] = free
    (degree, inner, scratch), offset = np.zeros((3, n), np.int64), uniforms(branch(key, 1), len(sizes))
    places = Places(first, room(sizes, mu), community, np.empty(n, np.int32), degree, inner, offset, scratch, mu)
    arrays = places, bounds, owner, parts, taken
    if counts.max() > 1 and not _separate.over(0, n, branch(key, 2), *arrays, work=float(counts @ counts)):
        return None
    places.node[taken], degree[taken] = owner, parts
    return places


def make_room(places: Places, overlap: bool, key: int) -> bool:
    """Trade nodes between communities until a simple graph has the inner degrees of each. False if that fails.

    With `overlap`, many members bring only a small part of their degree, and hubs lack partners more often. The search
    then goes further: it also trades low degrees, accepts ties, and passes a misfit on to communities yet to come.
    """
    n, half = len(places.degree), int(places.degree.sum()) // 2
    steps = np.array([STEPS * (n + 5000) * (5 if overlap else 1)], np.int64)
    return _trade.over(0, len(places.offset), key, places, overlap, half, steps, work=30 * n)


@Kernel
def _take_places(start: int, stop: int, key: int, limit: Int64s, taken: Int64s) -> None:
    for node in range(start, stop):
        other = node + below(branch(key, node), limit[node] - node)
        taken[node], taken[other] = taken[other], taken[node]


@Kernel
def _separate(
    start: int, stop: int, key: int, places: Places, bounds: Int64s, owner: Int32s, parts: Int64s, taken: Int64s
) -> bool:
    """A membership in a community that its node already has changes places with a random other one."""
    for one in range(start, stop):
        node, own, tries = owner[one], places.community[taken[one]], 0
        while _among(places, taken, bounds[node], one, places.community[taken[one]]):
            two = below(branch(branch(key, one), tries), len(owner))
            other, tries = places.community[taken[two]], tries + 1
            if tries > STEPS:
                return False
            if (
                parts[one] <= places.room[other]
                and parts[two] <= places.room[own]
                and not _among(places, taken, bounds[node], bounds[node + 1], other)
                and not _among(places, taken, bounds[owner[two]], bounds[owner[two] + 1], own)
            ):
                taken[one], taken[two] = taken[two], taken[one]
    return True


@helper
def _among(places: Places, taken: Int64s, start: int, stop: int, community: int) -> bool:
    found = False
    for membership in range(start, stop):
        found |= places.community[taken[membership]] == community
    return found


@Kernel
def split_degrees(start: int, stop: int, places: Places, inner_ends: Int64s) -> None:
    """Share out each community's inner ends among its members, in proportion to their degrees."""
    for community in range(start, stop):
        _split(places, community, inner_ends[community])


@Kernel
def _trade(start: int, stop: int, key: int, places: Places, overlap: bool, half: int, steps: Int64s) -> bool:
    """Swap a member with a node of another community while that lowers the misfit here, and does not raise it there."""
    first, node, degree, n = places.first, places.node, places.degree, len(places.degree)
    for own in range(start, stop):
        misfit, last_help, size = _misfit(places, own, half), steps[0], first[own + 1] - first[own]
        while misfit:
            # A try costs a step for each member, and seldom mends more than a few ends.
            if steps[0] < max(misfit * size // 4, last_help - PATIENCE * (n + 5 * size)):
                return False
            draw = branch(key, 2 * steps[0])
            member = _candidate(degree, first[own], first[own + 1], -1 if overlap and draw & 1 else 1, draw)
            stranger = _candidate(degree, 0, n, -1 if overlap and draw & 3 == 2 else 1, branch(key, 2 * steps[0] + 1))
            other = places.community[stranger]
            steps[0] -= 1
            if other == own or degree[member] == degree[stranger]:
                continue
            if degree[member] > places.room[other] or degree[stranger] > places.room[own]:
                continue
            steps[0] -= size + first[other + 1] - first[other]
            if overlap and has_item(node, first[other], first[other + 1], node[member]):
                continue
            if overlap and has_item(node, first[own], first[own + 1], node[stranger]):
                continue
            before = _misfit(places, other, half)
            degree[member], degree[stranger] = degree[stranger], degree[member]
            after = _misfit(places, own, half)
            passed_on = misfit - after if overlap and other > own else 0
            if after < misfit + overlap and _misfit(places, other, half) <= before + passed_on:
                misfit, last_help = after, steps[0] if after < misfit else last_help
                node[member], node[stranger] = node[stranger], node[member]
            else:
                degree[member], degree[stranger] = degree[stranger], degree[member]
    return True


@helper
def _candidate(degree: Int64s, start: int, stop: int, sign: int, key: int) -> int:
    """Of 1, 2, 4, ... or 32 random places, the one of highest `sign * degree`: extreme trades help the most."""
    best = start + below(branch(key, 0), stop - start)
    for draw in range(1, 1 << below(key, 6)):
        other = start + below(branch(key, draw), stop - start)
        best = other if sign * degree[other] > sign * degree[best] else best
    return best


@rare_helper
def _misfit(places: Places, community: int, half: int) -> int:
    """How many ends of the community's edges could find no partner, whichever way its inner edges are rounded."""
    ends = _ends(places, community)
    edges = (1 - places.mu) * ends / 2
    misfit = max(0, ends - half) if places.mu else 0  # the others could not take its leaving edges
    for whole in range(math.floor(edges + ROUNDING), math.ceil(edges - ROUNDING) + 1):
        _split(places, community, 2 * whole)
        misfit += max(0, 2 * whole - ends) + _excess(places, community)
    return misfit


@helper
def _ends(places: Places, community: int) -> int:
    ends = 0
    for member in range(places.first[community], places.first[community + 1]):
        ends += places.degree[member]
    return ends


@helper
def _split(places: Places, community: int, inner_ends: int) -> None:
    """Round each member's part up or down, passing the remainder on, so that the parts have exactly this sum."""
    ends = max(_ends(places, community), 1)
    remainder = int(places.offset[community] * ends)
    for member in range(places.first[community], places.first[community + 1]):
        remainder += places.degree[member] * inner_ends
        places.inner[member] = remainder // ends
        remainder -= places.inner[member] * ends


@helper
def _excess(places: Places, community: int) -> int:
    """By how much the inner degrees break the condition of Erdős and Gallai, which says if a simple graph has them."""
    size, at_least = places.first[community + 1] - places.first[community], places.scratch
    for degree in range(size):
        at_least[degree] = 0
    too_high = 0
    for member in range(places.first[community], places.first[community + 1]):
        too_high += max(0, places.inner[member] - (size - 1))
        at_least[min(places.inner[member], size - 1)] += 1
    for degree in range(size - 1, 0, -1):
        at_least[degree - 1] += at_least[degree]
    # The k highest degrees can have at most (at_least[1] - 1) + ... + (at_least[k] - 1) partners.
    degree, excess, worst = size - 1, 0, 0
    for k in range(1, size):
        while at_least[degree] < k:
            degree -= 1
        if degree < k:
            break
        excess += degree - (at_least[k] - 1)
        worst = max(worst, excess)
    return too_high + worst
