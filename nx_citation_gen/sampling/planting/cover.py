"""Draw the outliers, and the further communities of the overlapping nodes."""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import ranges, row_bounds
from ...basics.parameters import MAX_NODES, Array, refuse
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

    code: Int32s  # for each node: its community; OUTLIER; or if it overlaps, `-2 - i`
    table: Int32s  # item i is then its number of communities, and the next items are those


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
    overlapping, first = np.sort(order[outliers : outliers + len(counts)]), row_bounds(counts + 1)
    if first[-1] >= MAX_NODES:
        refuse("the overlapping nodes and their memberships", f"fewer than {MAX_NODES} together", first[-1])
    code[order[:outliers]], code[overlapping] = OUTLIER, -2 - first[:-1]
    table = counts.astype(np.int32).repeat(counts + 1)
    table[first[:-1] + 1] = routes.community[overlapping]
    arrays = first, present.astype(np.int64), hierarchy, routes, table
    _draw_further.over(0, len(counts), branch(key, 3), *arrays, work=float(counts @ counts))
    return Cover(code, table)


def truth_of(cover: Cover, community: Array, parents: list[Array]) -> Truth:
    """`community` holds the first communities, which the outliers lose."""
    outliers, overlapping = cover.code == OUTLIER, np.flatnonzero(cover.code < OUTLIER)
    first = -2 - cover.code[overlapping]
    others = cover.table[first] - 1
    further = np.array([overlapping.repeat(others), cover.table[ranges(first + 2, others)]])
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
    start: int, stop: int, key: int, first: Int64s, present: Int64s, hierarchy: Hierarchy, routes: Routes, table: Int32s
) -> None:
    """Fill in each overlapping node's communities after its first, all of them different."""
    for index in range(start, stop):
        own = table[first[index] + 1] + 0
        for place in range(first[index] + 2, first[index + 1]):
            place_key = branch(key, place - index - 1)  # by the number of the membership
            offset = below(place_key, len(present))
            for attempt in range(RELATED_TRIED + len(present)):  # once the related ones are taken, any will do
                if attempt < RELATED_TRIED:
                    drawn = related(hierarchy, routes, own, branch(place_key, attempt))
                else:
                    drawn = present[(offset + attempt) % len(present)]
                table[place] = drawn
                if not has_item(table, first[index] + 1, place, drawn):
                    break


@helper
def count_of(cover: Cover, code: int) -> int:
    """How many communities a node with this code has."""
    return cover.table[unsigned(-2 - code)] + 0 if code < OUTLIER else int(code != OUTLIER)


@helper
def community_of(cover: Cover, code: int, number: int) -> int:
    """One of them, counted from 0."""
    return cover.table[unsigned(number - 1 - code)] + 0 if code < OUTLIER else code


@helper
def any_community(cover: Cover, code: int, key: int) -> int:
    """A uniform one of them, or OUTLIER."""
    return community_of(cover, code, below(key, count_of(cover, code))) if code < OUTLIER else code


@helper
def belongs(cover: Cover, code: int, community: int) -> bool:
    if code < OUTLIER:
        return has_item(cover.table, -1 - code, count_of(cover, code) - 1 - code, community)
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
