"""Adjust a model's ageing until the references of its replicas are as old as the real ones."""

import math
from collections.abc import Callable

import numpy as np

from ...graph.chronology import as_numbers
from ...graph.citation_graph import CitationGraph
from ...native.stream import branch
from .ages import age_sums, replica_times

NEAR_ENOUGH = 0.05  # a miss in the logarithm of the mean age
MOST_TRIALS = 8
TRIAL_EDGES, MOST_RUNS = 2e5, 4  # a trial averages replicas with this many edges in all
PRICE = 0.02  # doubling the ageing harms the rest of the fit, so it must bring the ages about this much nearer


def age_miss(age: float, aim: float) -> float:
    return math.log((age + 1e-100) / (aim + 1e-100))


def ageing_factor(
    real: CitationGraph, draw: Callable[[float, int], CitationGraph], key: int, near_enough: float = NEAR_ENOUGH
) -> float:
    """The factor on the ageing at which ``draw(factor, key)`` has references of the same mean age as `real`.

    It takes secant steps in logarithms, and bisects once it has overshot. If no factor matches, it gives the best.
    """
    aim = age_sums(real, as_numbers(real.node_data["time"])).mean_age
    times = as_numbers(replica_times(real, len(real)))
    runs = int(np.clip(TRIAL_EDGES / real.number_of_edges(), 1, MOST_RUNS))
    misses: dict[float, float] = {}
    step, at, low, high = 0.0, 0.0, -math.inf, math.inf
    for _ in range(MOST_TRIALS):
        age = np.mean([age_sums(draw(2**at, branch(key, run)), times).mean_age for run in range(runs)])
        miss, last_miss = age_miss(float(age), aim), [0.0, *misses.values()][-1]
        misses[at] = miss
        if abs(miss) <= near_enough:
            break
        low, high = (at, high) if miss > 0 else (low, at)
        gain_per_doubling = max((last_miss - miss) / step, 0.05) if step else 0.5
        step = float(np.clip(miss / gain_per_doubling, -2, 2))
        if not low < at + step < high:
            step = (low + high) / 2 - at
        at += step
    return 2 ** min(misses, key=lambda at: abs(misses[at]) + PRICE * abs(at))
