"""Draw a pool's entries in proportion to weights that fall with age.

Older entries do not shrink; newer ones get larger weights. A pool is cut into eras, within which weights
are nearly equal. A draw finds an era by bisection, takes a uniform entry of it, and keeps that in
proportion to its weight. Whenever the weights grow huge their scale starts afresh, so any q works.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...native.primitives import helper, unsigned
from ...native.types import Float32s, Floats, Int64s

LIGHTEST = 0.88  # within an era, as a share of its unit
RESCALE_AT = 1e100
BISECTION_STEPS = 5


class Ageing(NamedTuple):
    weight: Float32s  # of each entry, as a share of its era's unit
    # For each pool:
    q: Floats
    lightest: Floats
    next_weight: Floats
    era: Int64s
    # For each era:
    first: Int64s  # slot
    unit: Floats
    earlier: Floats  # the units of all entries before it
    growth: Floats  # its unit over that of the era before
    floor: Int64s  # how far back one bisection can reach on this scale


def make_ageing(q: Array, members: Array, entries: int) -> Ageing:
    """`members` has, for each pool, the final size of its community."""
    lightest = np.where(q < LIGHTEST, 1.0, np.maximum(LIGHTEST, 1 - (1 - q) * members.max(initial=0)))
    era = starts_of(members + 1)
    count = members.sum() + len(members)
    (first, floor), (unit, earlier, growth) = np.zeros((2, count), np.int64), np.zeros((3, count))
    floor[era], unit[era] = era, 1
    weight, next_weight = np.empty(entries, np.float32), lightest.copy()
    return Ageing(weight, q, lightest, next_weight, era, first, unit, earlier, growth, floor)


@helper
def weigh_next(ageing: Ageing, pool: int, size: int) -> float:
    """The weight of the pool's next entry, which may open an era."""
    if ageing.next_weight[pool] > 1:
        open_era(ageing, pool, size, ageing.next_weight[pool] / ageing.lightest[pool])
        ageing.next_weight[pool] = ageing.lightest[pool]
    return ageing.next_weight[pool]


@helper
def open_era(ageing: Ageing, pool: int, size: int, growth: float) -> None:
    """Start an era after the pool's `size` entries, with a unit that is `growth` times the last one."""
    if size == 0:
        return
    last = ageing.era[pool]
    if ageing.first[last] == size:  # a cap has emptied the last era, so the new one takes its place
        growth, last = growth * ageing.growth[last], last - 1
    earlier, unit = total_units(ageing, last, size), ageing.unit[last] * growth
    floor = max(ageing.floor[last], last + 2 - (1 << BISECTION_STEPS))
    if unit > RESCALE_AT:
        earlier, unit, floor = earlier / unit, 1.0, last + 1
    era = ageing.era[pool] = last + 1
    ageing.first[era], ageing.earlier[era], ageing.unit[era] = size, earlier, unit
    ageing.growth[era], ageing.floor[era] = growth, floor


@helper
def total_units(ageing: Ageing, era: int, top: int) -> float:
    """The units of the slots below `top`, which ends in `era`."""
    return ageing.earlier[unsigned(era)] + (top - ageing.first[unsigned(era)]) * ageing.unit[unsigned(era)]


@helper
def propose(ageing: Ageing, era: int, top: int, u: float) -> tuple[int, float]:
    """A slot below `top` in proportion to its era's unit, and a uniform number to hold against its weight."""
    point, found = u * total_units(ageing, era, top), ageing.floor[unsigned(era)]
    while point < ageing.earlier[unsigned(found)]:  # nothing is earlier than the first era
        u, top, era = point / ageing.earlier[found], ageing.first[found], found - 1
        point, found = u * total_units(ageing, era, top), ageing.floor[era]
    for step in range(BISECTION_STEPS - 1, -1, -1):
        later = min(found + (1 << step), era)
        found += (later - found) * (ageing.earlier[unsigned(later)] <= point)
    offset = (point - ageing.earlier[unsigned(found)]) / ageing.unit[unsigned(found)]
    return ageing.first[unsigned(found)] + int(offset), offset - int(offset)
