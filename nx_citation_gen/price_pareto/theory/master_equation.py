"""The distribution of in-degrees in a community, stepped through time on a coarse grid of degrees.

A node that makes `n` distinct preferential references cites a member that holds the share `w` of the
community's citations with probability `1 - (1 - w) ** tries`, where `tries` makes these sum to `n`. This
saturation is what equation 7 lacks. Run forwards, the steps give the final distribution; run backwards, the
final degree that a member of any degree can expect.
"""

import math
from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...native.kernel import Kernel
from ...native.primitives import helper
from ...native.types import Floats, Floats2D

RESOLUTION = 0.025  # the longest step, as a share of the time so far
SHORTEST_STEP = RESOLUTION / 16
NO_MEMBERS = 1e-10


class Citers(NamedTuple):
    """The sources of preferential citations, with an item for each."""

    citations: Floats  # per new member of the community
    at_once: Floats  # from one citing node; at least 1


class Solution(NamedTuple):
    mass: Array  # the final members at each degree of the grid
    outlook: Array  # the expected final degree of a member that starts at each degree of the grid
    progress: Array  # times, from the start to the end (1)
    newcomer: Array  # the expected final degree of a member that arrives at each of those times


def degree_grid(highest: float, a: float, nu: float) -> Array:
    """Degrees about one step's citations apart. A step then moves most mass whole, and hardly blurs it."""
    grid = [0]
    while grid[-1] < highest:
        grid.append(min(grid[-1] + 1 + int(RESOLUTION * (nu * grid[-1] + a)), int(highest) + 1))
    return np.array(grid, float)


class Steps(NamedTuple):
    grid: Floats
    per_degree: Floats  # the chance that a citation lifts a member to the next degree of the grid
    progress: Floats  # the time at each step's start, and at the end
    jumps: Floats2D  # for each step and degree, the share of the members that move up; -1 where they end


def solve(grid: Array, mass: Array, size: float, start: float, a: float, citers: Citers) -> Solution:
    """Grow from `mass`, at the share `start` of the final `size`, with `a` accidental citations a member."""
    most_steps = int(math.log(start) / -math.log1p(SHORTEST_STEP)) + 2
    per_degree = np.append(1 / np.diff(grid), 0)
    steps = Steps(grid, per_degree, np.full(most_steps + 1, start), np.empty((most_steps, len(grid))))
    mass, outlook, newcomer, scratch = mass.copy(), grid.copy(), np.zeros(most_steps + 1), np.empty((3, len(grid)))
    arrays = citers, citers.at_once.copy(), mass, outlook, newcomer, *scratch
    count = _solve(steps, size, a, *arrays)
    return Solution(mass, outlook, steps.progress[: count + 1], newcomer[: count + 1])


@Kernel
def _solve(
    steps: Steps,
    size: float,
    a: float,
    citers: Citers,
    tries: Floats,
    mass: Floats,
    outlook: Floats,
    newcomer: Floats,
    exposure: Floats,
    cited: Floats,
    rate: Floats,
) -> int:
    """Returns the number of steps."""
    grid, count, step, reach = steps.grid, 0, RESOLUTION, len(mass)
    while reach > 1 and mass[reach - 1] < NO_MEMBERS:
        reach -= 1
    while steps.progress[count] < 1:
        reach += reach < len(mass) and mass[reach - 1] >= NO_MEMBERS
        # Taking half of the step's accidental citations first makes the step accurate to second order.
        offset, total = a * step / 2, 1e-300
        for cell in range(reach):
            total += mass[cell] * (grid[cell] + offset)
        for cell in range(reach):
            exposure[cell], rate[cell] = math.log1p(-min((grid[cell] + offset) / total, 1 - 1e-12)), 0.0
        for source in range(len(tries)):
            reached = _saturate(mass, exposure, cited, reach, citers.at_once[source], tries, source, 1 if count else 12)
            for cell in range(reach):
                rate[cell] += cited[cell] * (citers.citations[source] / reached)

        members, fastest = size * steps.progress[count], 1e-9
        for cell in range(reach):
            fastest = max(fastest, (rate[cell] * members + a) * steps.per_degree[cell] * (mass[cell] > 1e-6))
        left = 1 / steps.progress[count] - 1  # the last steps shrink, as they shape the lowest degrees
        step = min(max(min(1 / fastest, RESOLUTION, left / 12), SHORTEST_STEP), left + 1e-12)

        arrivals, accidental = members * step, a * step / (1 + step / 2)
        mass[0] += arrivals / 2
        entering = arrivals / 2
        for cell in range(reach - 1):
            jump = steps.jumps[count, cell] = min((rate[cell] * arrivals + accidental) * steps.per_degree[cell], 1.0)
            mass[cell], entering = mass[cell] * (1 - jump) + entering, mass[cell] * jump
        mass[reach - 1] += entering
        steps.jumps[count, reach - 1] = -1.0
        steps.progress[count + 1] = steps.progress[count] * (1 + step)
        count += 1

    for earlier in range(count - 1, -1, -1):
        cell = 0
        while steps.jumps[earlier, cell] >= 0:
            outlook[cell] += steps.jumps[earlier, cell] * (outlook[cell + 1] - outlook[cell])
            cell += 1
        newcomer[earlier] = outlook[0]
    return count


@helper
def _saturate(
    mass: Array, exposure: Array, cited: Array, reach: int, wanted: float, tries: Array, source: int, iterations: int
) -> float:
    """Fill in each degree's chance to be `cited` by one node, and return their sum over the members.

    `tries` drifts slowly, so one Newton step in place follows it.
    """
    reached = 0.0
    for _ in range(iterations):
        guess, reached, slope = tries[source], 1e-300, 1e-300
        for cell in range(reach):
            cited[cell] = -math.expm1(exposure[cell] * guess)
            reached += mass[cell] * cited[cell]
            slope -= mass[cell] * exposure[cell] * (1 - cited[cell])
        tries[source] = min(guess + min(max((wanted - reached) / slope, -guess / 2), guess), 1e12)
    return reached
