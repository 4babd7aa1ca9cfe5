"""Draw the outliers, and the further communities of the overlapping nodes."""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import row_bounds
from ...basics.parameters import Array
from ...errors import UnmetError
from ...graph.counts import ranks_within
from ...native.draws import shuffled
from ...native.kernel import Kernel
from ...native.primitives import below, helper, unsigned
from ...native.stream import branch
from ...native.types import Int32s, Int64s
from ...truth.truth import NO_COMMUNITY, Truth
from ..cited import has_item
from ..routes import Routes
from .hierarchy import Hierarchy, distance, related
from .request import Planting

OUTLIER = -1
RELATED_TRIED = 32


class Cover(NamedTuple):
    """Most nodes have one community, which then takes one memory read."""

    code: Int32s  # for each node: its community; OUTLIER; or for overlapping node number i, `-2 - i`
    first: Int64s  # where each overlapping node's communities start, and the last one's end
    communities: Int32s


def make_cover(planting: Planting, hierarchy: Hierarchy, routes: Routes, outliers_of: Array | None, key: int) -> Cover:
    """The nodes are chosen uniformly. `outliers_of` may say how many of each community's nodes are to be outliers."""
    code, N, present = routes.community.copy(), len(routes.community), np.flatnonzero(np.diff(routes.first_member))
    counts = shuffled(planting.membership_counts(N), branch(key, 0))
    if counts.max(initial=0) > len(present):
        raise UnmetError(f"only {len(present)} communities have members, so no node can be in {counts.max()}")
    order, outliers = shuffled(np.arange(N, dtype=np.int32), branch(key, 1)), planting.outlier_count(N)
    if outliers_of is not None:
        is_member = ranks_within(code[order], len(outliers_of)) >= outliers_of[code[order]]
        order = np.append(order[~is_member], shuffled(order[is_member], branch(key, 2)))
    overlapping = np.sort(order[outliers : outliers + len(counts)])
    code[order[:outliers]], code[overlapping] = OUTLIER, -2 - np.arange(len(counts))
    cover = Cover(code, row_bounds(counts), np.empty(counts.sum(), np.int32))
    arrays = overlapping, present.astype(np.int64), hierarchy, routes, cover
    _draw_further.over(0, len(counts), branch(key, 3), *arrays, work=float(counts @ counts))
    return cover


def truth_of(cover: Cover, community: Array, parents: list[Array]) -> Truth:
    """`community` holds the first communities, which the outliers lose."""
    outliers, overlapping = cover.code == OUTLIER, np.flatnonzero(cover.code < OUTLIER)
    further = np.array([overlapping.repeat(np.diff(cover.first) - 1), np.delete(cover.communities, cover.first[:-1])])
    truth = Truth(
        np.where(outliers, np.int32(NO_COMMUNITY), community),
        further=further.astype(np.int32) if len(overlapping) else None,
        outliers=outliers if outliers.any() else None,
    )
    for parent in parents:
        truth = truth.with_level(parent)
    return truth


@Kernel
def _draw_further(
    start: int,
    stop: int,
    key: int,
    overlapping: Int32s,
    present: Int64s,
    hierarchy: Hierarchy,
    routes: Routes,
    cover: Cover,
) -> None:
    for index in range(start, stop):
        first, own = cover.first[index], routes.community[overlapping[index]] + 0
        cover.communities[first] = own
        for place in range(first + 1, cover.first[index + 1]):
            place_key = branch(key, place)
            offset = below(place_key, len(present))
            for attempt in range(RELATED_TRIED + len(present)):  # once the related ones are taken, any will do
                if attempt < RELATED_TRIED:
                    drawn = related(hierarchy, routes, own, branch(place_key, attempt))
                else:
                    drawn = present[(offset + attempt) % len(present)]
                cover.communities[place] = drawn
                if not has_item(cover.communities, first, place, drawn):
                    break


@helper
def count_of(cover: Cover, code: int) -> int:
    """How many communities a node with this code has."""
    return cover.first[unsigned(-1 - code)] - cover.first[unsigned(-2 - code)] if code < OUTLIER else code - OUTLIER > 0


@helper
def community_of(cover: Cover, code: int, number: int) -> int:
    """One of them, counted from 0."""
    return cover.communities[unsigned(cover.first[unsigned(-2 - code)] + number)] + 0 if code < OUTLIER else code


@helper
def any_community(cover: Cover, code: int, key: int) -> int:
    """A uniform one of them, or OUTLIER."""
    return community_of(cover, code, below(key, count_of(cover, code))) if code < OUTLIER else code


@helper
def belongs(cover: Cover, code: int, community: int) -> bool:
    if code < OUTLIER:
        return has_item(cover.communities, cover.first[-2 - code], cover.first[-1 - code], community)
    return code == community


@helper
def reach(cover: Cover, hierarchy: Hierarchy, one: int, other: int) -> int:
    """The least distance between the communities of two nodes, given by their codes. An outlier is beyond them all."""
    if one >= 0 and other >= 0:
        return distance(hierarchy, one, other)
    least = len(hierarchy.group)
    for own in range(count_of(cover, one)):
        for theirs in range(count_of(cover, other)):
            least = min(least, distance(hierarchy, community_of(cover, one, own), community_of(cover, other, theirs)))
    return least
