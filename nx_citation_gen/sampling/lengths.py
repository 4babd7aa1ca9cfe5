"""Out-degrees: the lengths of reference lists, with exactly the requested mean and variance.

Without a variance, the mean is rounded at random. A variance above the mean gives a negative binomial distribution,
and one equal to it a Poisson. A smaller one gives a binomial plus one coin toss, down to the least variance possible.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..basics.arrays import read_only
from ..basics.parameters import Array, PerCommunity, per_community, up_to
from ..errors import ParameterError
from ..native.kernel import Kernel
from ..native.stream import branch, uniform, unit
from ..native.types import Floats2D, Int32s, Int64s

MAX_VARIANCE = 1e12
NEARLY_POISSON = 1e-6


class Distribution(NamedTuple):
    """A length is `offset + sign * k + coin`, where P(k + 1) = P(k) (constant + slope k) / (k + 1)."""

    offset: float
    coin: float
    sign: float = 1
    lowest: float = 0  # any smaller k is too rare to be drawn
    lowest_probability: float = 1
    constant: float = 0
    slope: float = 0


def least_variance(mean: Any) -> Any:
    return (mean % 1) * (1 - mean % 1)


def spread_of(mean: Any, variance: Any) -> Array:
    """About how many times the mean out-degree the longer reference lists are."""
    return 1 + 2 * np.multiply(variance or 0, 1 / np.maximum(mean, 1e-9) ** 2)


def checked_variance(mean: Array, out_variance: Any) -> Any:
    """The parameter `out_variance`, in the form that a model keeps."""
    if out_variance is None:
        return None
    out_variance = per_community("out_variance", out_variance, len(mean), up_to(MAX_VARIANCE))
    variance, least = np.full(len(mean), out_variance), least_variance(mean)
    for index in np.flatnonzero((variance < least - 1e-9) | ((mean == 0) & (variance > 0)))[:1]:
        rule = f"at least {least[index]:.10g}" if mean[index] else "0"
        raise ParameterError(
            f"out_variance must be {rule} for m = {mean[index]:.10g}, as out-degrees are whole numbers; "
            f"got {variance[index]:g}" + (f" for community {index}" if len(mean) > 1 else "")
        )
    return out_variance


def length_distributions(mean: Array, variance: PerCommunity | None) -> Array:
    """One `Distribution` per community, as rows."""
    if variance is None:
        table = np.tile(np.array(Distribution(0, 0), float), (len(mean), 1))
        table[:, 0], table[:, 1] = np.divmod(mean, 1)
        return read_only(table)
    pairs, row = np.unique(mean + 1j * np.asarray(variance), return_inverse=True)
    return read_only(np.array([_distribution(pair.real, pair.imag) for pair in pairs.tolist()], float)[row])


def _distribution(mean: float, variance: float) -> Distribution:
    if variance <= least_variance(mean) + 1e-12:
        return Distribution(*divmod(mean, 1))
    if variance < mean * (1 - NEARLY_POISSON):
        return _binomial_and_coin(mean, variance)
    k = _lowest(mean, variance)
    if variance <= mean * (1 + NEARLY_POISSON):
        return Distribution(0, 0, 1, k, math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)), mean, 0)
    shape, failure = mean**2 / (variance - mean), 1 - mean / variance
    log_ways = math.lgamma(shape + k) - math.lgamma(shape) - math.lgamma(k + 1) if k else 0
    probability = math.exp(log_ways + shape * math.log(mean / variance) + k * math.log(failure))
    return Distribution(0, 0, 1, k, probability, shape * failure, failure)


def _binomial_and_coin(mean: float, variance: float) -> Distribution:
    # Solve trials * chance + coin = mean and trials * chance**2 + coin**2 = mean - variance.
    squares = mean - variance
    trials = max(1, math.floor(mean**2 / squares))
    root = math.sqrt(max(0, trials * ((trials + 1) * squares - mean**2)))
    chance = min(1, (mean * trials + root) / (trials * (trials + 1)))
    coin = mean - trials * chance
    # Count the rarer outcome, whose lowest probability cannot underflow.
    offset, sign, rare = (trials, -1, 1 - chance) if chance > 0.5 else (0, 1, chance)
    k = _lowest(trials * rare, trials * rare)
    log_ways = math.lgamma(trials + 1) - math.lgamma(trials - k + 1) - math.lgamma(k + 1)
    odds = rare / (1 - rare)
    probability = math.exp((log_ways + k * math.log(odds) if k else 0) + trials * math.log1p(-rare))
    return Distribution(offset, coin, sign, k, probability, trials * odds, -odds)


def _lowest(mean: float, variance: float) -> int:
    """The lower tails are sub-Gaussian, so less than 1e-17 lies below this."""
    return max(0, math.floor(mean - 9 * math.sqrt(variance)))


@Kernel
def draw_lengths(start: int, stop: int, key: int, table: Floats2D, community: Int32s, lengths: Int64s) -> None:
    for node in range(start, stop):
        own = community[node]
        offset, coin, sign, k = table[own, 0], table[own, 1], table[own, 2], table[own, 3]
        probability, constant, slope = table[own, 4], table[own, 5], table[own, 6]
        draw = branch(key, node)
        if probability < 1:
            u = uniform(draw, 0)
            while u >= probability > 1e-30:  # inversion; the tails fall geometrically
                u -= probability
                probability *= (constant + slope * k) / (k + 1)
                k += 1
        lengths[node] = max(0, int(offset + sign * k)) + (unit(draw) < coin)
