"""The ring as a shelf of slots, each of which shows one paper.

A new paper takes slots around its place, in proportion to its appeal, and pushes older papers out. So one read finds
a paper by nearness, appeal and age at once. As papers accumulate, every slot splits in two.
"""

import math
from typing import NamedTuple

import numpy as np

from ..native.kernel import Kernel
from ..native.primitives import below, helper, prefetch, rare_helper, unsigned
from ..native.stream import branch, uniform
from ..native.types import Floats, Int64s

SLOTS_PER_PAPER = 4  # for each paper on show; between splits it is up to twice this
EMPTY, NODE_BITS = -1, 2**32 - 1
# Distances are read from a table of quantiles, but for the farthest, where it would be too coarse.
QUANTILES, EXACT_QUANTILES = 1024, 16


class Shelf(NamedTuple):
    slots: Int64s  # `community << 32 | node`, to cost one memory read
    size: Int64s  # its one item counts the slots in use
    ageing: float
    fewest_shown: float
    width: float
    tail: float
    distances: Floats


def make_shelf(N: int, mean_length: float, width: float, tail: float, ageing: float) -> Shelf:
    fewest_shown = 4 * mean_length + 4  # however strong the ageing, a paper can find its references
    needed = SLOTS_PER_PAPER * max(N / (1 + ageing), min(N, fewest_shown), 4)
    splits = int(needed / 16).bit_length() - 1
    size = math.ceil(needed / 2**splits)
    distances = np.empty(QUANTILES)
    _tabulate(tail, distances)
    slots = np.empty(size << splits, np.int64)
    slots[:size] = EMPTY
    return Shelf(slots, np.array([size], np.int64), ageing, fewest_shown, width, tail, distances)


@Kernel
def _tabulate(tail: float, distances: Floats) -> None:
    for quantile in range(QUANTILES):
        distances[quantile] = _distance(tail, 1 - quantile / QUANTILES)


@helper
def make_room(shelf: Shelf, node: int) -> float:
    """Split the slots if they have become too few, and return how many there are for each paper on show."""
    shown = max((node + 1) / (1 + shelf.ageing), min(node + 1.0, shelf.fewest_shown))
    if shelf.size[0] < SLOTS_PER_PAPER * shown and shelf.size[0] < len(shelf.slots):
        _split(shelf)
    return shelf.size[0] / shown


@rare_helper
def _split(shelf: Shelf) -> None:
    for slot in range(shelf.size[0] - 1, -1, -1):
        shelf.slots[2 * slot] = shelf.slots[2 * slot + 1] = shelf.slots[slot]
    shelf.size[0] *= 2


@helper
def look_near(shelf: Shelf, place: float, unit_distance: float, key: int) -> int:
    """What a slot to the left or right of a place shows. This uses the key's top 32 bits."""
    size, quantile, within = shelf.size[0], (key >> 52) & (QUANTILES - 1), ((key >> 31) & 0x1FFFFF) * 2.0**-21
    if quantile < QUANTILES - EXACT_QUANTILES:
        low = shelf.distances[unsigned(quantile)]
        distance = low + within * (shelf.distances[unsigned(quantile + 1)] - low)
    else:
        distance = _distance(shelf.tail, 1 - (quantile + within) / QUANTILES)
    distance *= unit_distance
    if distance > size / 2:  # past half of the ring, anywhere
        return shelf.slots[unsigned(below(branch(key, 0), size))]
    return shelf.slots[_wrapped(place * size + distance * (2 * (key >> 62) - 1), size)]


@helper
def look_within(shelf: Shelf, start: float, end: float, u: float) -> int:
    """What a uniform slot of an arc shows."""
    return shelf.slots[_wrapped((start + u * (end - start)) * shelf.size[0], shelf.size[0])]


@helper
def show(shelf: Shelf, entry: int, place: float, appeal: float, per_paper: float, key: int) -> None:
    """Put a paper in its slots. The more appeal it has, the farther they spread."""
    size, amount = shelf.size[0], appeal * per_paper
    count = min(int(amount + uniform(key, -1)), size)
    span = min(max(amount * (1 + shelf.width), count), size)
    step = span / max(count, 1)
    position = place * size - span / 2 + step * uniform(key, -2)
    for _ in range(count):
        shelf.slots[_wrapped(position, size)] = entry
        position += step


@helper
def prefetch_place(shelf: Shelf, place: float) -> None:
    for offset in range(-32, 33, 8):
        prefetch(shelf.slots, int(place * shelf.size[0]) + offset)


@helper
def _wrapped(position: float, size: int) -> int:
    slot = int(position + size) - size
    return unsigned(slot + size * ((slot < 0) - (slot >= size)))


@rare_helper
def _distance(tail: float, u: float) -> float:
    """The distance, in widths, that a share `u` of the steps exceed: `(u ** -tail - 1) / tail`."""
    return math.expm1(min(-tail * math.log(u), 300.0)) / tail if tail > 1e-9 else -math.log(u)
