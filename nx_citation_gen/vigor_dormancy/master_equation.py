"""The histograms of vigorous and dormant degrees, stepped through time on a coarse grid of degrees.

A candidate of degree `k` stays vigorous with probability `exp(-strength / (1 + k / alpha))`, where the
strength makes `m` stay. Steps are taken in blocks, implicitly, by one sweep over the grid. Run forwards they
give the final distribution; run backwards, the final degree that each newcomer can expect.
"""

import math
from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.types import Floats, Int64s


class Steps(NamedTuple):
    m: int
    spare: int  # the dormant nodes at the start
    times: Int64s  # the number of newcomers at each block's start, and at the end
    climb: Floats  # the chance that a citation lifts a node to the next degree of the grid
    weight: Floats
    strength: Floats  # of each block


class MasterEquation:
    def __init__(self, N: int, m: int, m0: int, alpha: float) -> None:
        newcomers, grid, times = N - m0, [0], [0]
        while grid[-1] < 2 * newcomers + 2:
            grid.append(grid[-1] + max(1, grid[-1] // 100))
        while times[-1] < newcomers:
            times.append(times[-1] + max(1, min(times[-1] // 50, (newcomers - times[-1]) // 10)))
        self.grid = np.array(grid, float)
        climb, weight = np.append(1 / np.diff(self.grid), 0), 1 / (1 + self.grid / alpha)
        self.steps = Steps(m, m0 - m, np.array(times), climb, weight, np.empty(len(times) - 1))
        vigorous, dormant, *scratch = np.zeros((4, len(grid)))
        vigorous[0], dormant[0] = m, m0 - m
        self.work = len(times) * len(grid)
        _forwards.over(0, len(times) - 1, self.steps, vigorous, dormant, *scratch, work=2 * self.work)
        self.mass = np.maximum(vigorous + dormant, 0)

    def expected_degrees(self) -> tuple[float, float, Array]:
        """Of an initial vigorous node, an initial dormant one, and a newcomer in each block."""
        vigorous, dormant = np.zeros((2, len(self.grid)))
        newcomer = np.empty(len(self.steps.strength))
        _backwards.over(0, len(newcomer), self.steps, vigorous, dormant, newcomer, work=self.work / 2)
        return vigorous[0], dormant[0], newcomer


@Kernel
def _forwards(
    start: int, stop: int, steps: Steps, vigorous: Floats, dormant: Floats, staying: Floats, leaving: Floats
) -> None:
    for block in range(start, stop):
        length, sleepers = steps.times[block + 1] - steps.times[block], steps.spare + steps.times[block]
        settled = 1 - 1 / length
        strength = steps.strength[block - 1] if block else math.log1p(2 / steps.m)
        reach = 0
        for _ in range(50):  # Newton's method in log(strength)
            total = slope = carried_slope = 0.0
            carried, reach = 1.0, len(vigorous)
            for cell in range(len(vigorous)):
                climb, before = steps.climb[cell], vigorous[cell] / length
                entering = carried + dormant[cell] / sleepers
                if entering + before < 1e-30:  # nothing has got this far yet
                    reach = cell
                    break
                stays = math.exp(-strength * steps.weight[cell])
                factor = stays / (1 - stays * settled * (1 - climb))
                staying[cell] = factor * (entering + (1 - climb) * before)
                cited = before + settled * staying[cell]
                candidates = entering + (1 - climb) * cited
                change = factor * (carried_slope - strength * steps.weight[cell] * candidates)
                leaving[cell] = candidates - staying[cell]
                carried, carried_slope = climb * cited, climb * settled * change
                total, slope = total + staying[cell], slope + change
            error = math.log(total / steps.m)
            if abs(error) < 1e-5:
                break
            strength *= math.exp(max(-1.0, min(1.0, -error * total / slope)))
        steps.strength[block] = strength
        for cell in range(reach):
            vigorous[cell] = staying[cell]
            dormant[cell] += length * (leaving[cell] - dormant[cell] / sleepers)


@Kernel
def _backwards(start: int, stop: int, steps: Steps, vigorous: Floats, dormant: Floats, newcomer: Floats) -> None:
    """`vigorous` and `dormant` become the citations still to come for a node of each degree."""
    for block in range(len(newcomer) - 1 - start, len(newcomer) - 1 - stop, -1):
        length, sleepers = steps.times[block + 1] - steps.times[block], steps.spare + steps.times[block]
        settled, above = 1 - 1 / length, 0.0
        for cell in range(len(vigorous) - 1, -1, -1):
            climb, stays = steps.climb[cell], math.exp(-steps.strength[block] * steps.weight[cell])
            candidate = (1 - stays) * dormant[cell] + stays * (vigorous[cell] / length + settled * (1 + climb * above))
            candidate /= 1 - stays * settled * (1 - climb)
            vigorous[cell] = 1 + (1 - climb) * candidate + climb * above
            dormant[cell] += length / sleepers * (candidate - dormant[cell])
            above = candidate
        newcomer[block] = above
