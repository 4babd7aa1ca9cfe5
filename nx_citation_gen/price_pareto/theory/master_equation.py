"""The distribution of in-degrees in a community, stepped through time on a coarse grid of degrees.

A node that makes `n` distinct preferential references cites a member that holds the share `w` of the
community's citations with probability `1 - (1 - w) ** tries`, where `tries` makes these sum to `n`. This
saturation is what equation 7 lacks. Run forwards, the steps give the final distribution; run backwards, the
final degree that a member of any degree can expect. Each array has one row per community.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array

RESOLUTION = 0.025  # the longest step, as a share of the time so far


class Citers(NamedTuple):
    """A source of preferential citations."""

    citations: Array  # per new member of the community
    at_once: Array  # from one citing node; at least 1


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


def solve(grid: Array, mass: Array, sizes: Array, start: float, a: Array, sources: list[Citers]) -> Solution:
    """Grow from `mass`, at the share `start` of the final `sizes`, with `a` accidental citations a member."""
    a, sizes, mass = a[:, None], sizes[:, None], mass.copy()
    per_degree = np.append(1 / np.diff(grid), 0)
    tries = [source.at_once[:, None].copy() for source in sources]
    progress, step = [start], RESOLUTION
    jumps: list[Array] = []
    while progress[-1] < 1:
        # Taking half of the step's accidental citations first makes the step accurate to second order.
        weight = grid + a * (step / 2)
        share = weight / np.maximum((mass * weight).sum(axis=1, keepdims=True), 1e-300)
        exposure = np.log1p(-np.minimum(share, 1 - 1e-12))
        rate = np.zeros_like(mass)
        for source, guess in zip(sources, tries, strict=True):
            rate += _hazard(mass, exposure, source, guess, 1 if jumps else 12)
        members = sizes * progress[-1]
        fastest = ((rate * members + a) * per_degree).max(initial=1e-9, where=mass > 1e-6)
        left = 1 / progress[-1] - 1  # the last steps shrink, as they shape the lowest degrees
        step = min(max(min(1 / fastest, RESOLUTION, left / 12), RESOLUTION / 16), left + 1e-12)

        arrivals = members * step
        mass[:, :1] += arrivals / 2
        rate *= arrivals
        jumps.append(np.minimum((rate + a * (step / (1 + step / 2))) * per_degree, 1))
        moved = mass * jumps[-1]
        mass -= moved
        mass[:, 1:] += moved[:, :-1]
        mass[:, :1] += arrivals / 2
        progress.append(progress[-1] * (1 + step))

    outlook, newcomer = np.tile(grid, (len(mass), 1)), [np.zeros(len(mass))]
    for jump in reversed(jumps):
        outlook[:, :-1] += jump[:, :-1] * (outlook[:, 1:] - outlook[:, :-1])
        newcomer.append(outlook[:, 0].copy())
    return Solution(mass, outlook, np.array(progress), np.array(newcomer[::-1]).T)


def _hazard(mass: Array, exposure: Array, source: Citers, tries: Array, iterations: int) -> Array:
    """Citations per member of each degree. `tries` drifts slowly, so one Newton step in place follows it."""
    wanted = source.at_once[:, None]
    for _ in range(iterations):
        cited = -np.expm1(exposure * tries)
        reached = np.einsum("ij,ij->i", mass, cited)[:, None]
        slope = -np.einsum("ij,ij,ij->i", mass, exposure, 1 - cited)[:, None]
        tries += np.clip((wanted - reached) / np.maximum(slope, 1e-300), -tries / 2, tries)
        np.minimum(tries, 1e12, out=tries)
    return cited * (source.citations[:, None] / np.maximum(reached, 1e-300))
