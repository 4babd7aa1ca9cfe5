"""Find the point in a box at which simulated statistics come nearest to observed ones.

Simulations are noisy and costly, so none is spent on a derivative. Each round simulates a cloud of points around the
best guess, fits a plane to all that was simulated nearby, and steps to where the plane's misfit is least. The cloud's
simulations may be small and biased: full ones at its centre measure the bias.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from ...basics.parameters import Array
from ...basics.progress import progress_bar
from ...basics.threads import in_threads
from ...native.draws import uniforms
from ...native.stream import branch

Misfit: TypeAlias = Callable[[Array, int], Array]  # from a point and a key to each statistic's error, in tolerances

# The cloud's half-width shrinks from the first to the last, in units in which the box is about five wide.
FIRST_RADIUS, LAST_RADIUS = 0.5, 0.2
LONGEST_STEP = 2.5  # radii
PULL = 0.2  # toward the start, which settles the directions that no statistic decides
FORGIVEN_FROM = 2  # tolerances: beyond, a misfit counts linearly, so one hopeless statistic cannot spoil the rest


def search(rough: Misfit, full: Misfit, start: Array, bounds: Array, full_runs: list[int], key: int) -> Array:
    """`bounds` has a low and a high row. `full_runs` has, for each round, how many full simulations it may make."""
    centre, points, bias, evidence = start, np.empty((0, len(start))), 0.0, 0.0
    misfits: list[Array] = []
    with progress_bar("Fitting", " rounds", len(full_runs)) as bar:
        for number, radius in enumerate(np.geomspace(FIRST_RADIUS, LAST_RADIUS, len(full_runs))):
            round_key, checks = branch(key, number), full_runs[number]
            inner = np.clip(centre, bounds[0] + radius / 2, bounds[1] - radius / 2)
            cloud = np.clip(inner + radius * _design(len(start), branch(round_key, -1)), *bounds)
            runs = [(full, centre)] * checks + [(rough, point) for point in cloud]
            keyed = [partial(run, point, branch(round_key, index)) for index, (run, point) in enumerate(runs)]
            found = list(in_threads(operator.call, keyed, ahead=len(runs)))
            points, misfits = np.concatenate([points, cloud]), misfits + found[checks:]
            level, slopes = _plane(points - centre, np.array(misfits), radius)
            if checks:  # older checks were made elsewhere, so they fade
                evidence = evidence / 2 + checks
                bias += (np.mean(found[:checks], axis=0) - level - bias) * checks / evidence
            box = np.clip(bounds - centre, -LONGEST_STEP * radius, LONGEST_STEP * radius)
            centre = centre + _step(level + bias, slopes, start - centre, box, radius)
            bar.update()
    return centre


def _design(dimensions: int, key: int) -> Array:
    """Twelve corners of a cube in which any two of up to eleven coordinates vary independently (Plackett-Burman)."""
    row = np.array([1, 1, -1, 1, 1, 1, -1, -1, -1, 1, -1])
    corners = np.array([*(np.roll(row, shift) for shift in range(11)), [-1] * 11])
    columns = np.argsort(uniforms(branch(key, 0), 11))[:dimensions]
    return corners[:, columns] * np.sign(uniforms(branch(key, 1), dimensions) - 0.5)


def _plane(offsets: Array, misfits: Array, radius: float) -> tuple[Array, Array]:
    """Weighted least squares, in which the nearest points count the most."""
    weight = (1 + np.mean(offsets**2, axis=1, keepdims=True) / (1.5 * radius) ** 2) ** -1.5
    design = np.column_stack([np.ones(len(offsets)), offsets])
    solution = np.linalg.lstsq(design * weight, misfits * weight, rcond=None)[0]
    return solution[0], solution[1:].T


def _step(level: Array, slopes: Array, to_start: Array, box: Array, radius: float) -> Array:
    """Damped and reweighted least squares within the box, by descent along one coordinate after another."""
    step, damping = np.zeros(len(to_start)), 0.1 / radius**2
    for _ in range(6):
        weighted = slopes.T / np.hypot(1, (level + slopes @ step) / FORGIVEN_FROM)
        curvature = weighted @ slopes + (PULL + damping) * np.eye(len(step))
        gradient = weighted @ level - PULL * to_start
        for axis in [*range(len(step))] * 12:
            best = step[axis] - (gradient[axis] + curvature[axis] @ step) / curvature[axis, axis]
            step[axis] = min(max(best, box[0, axis]), box[1, axis])
    return step
