"""The published formulas of the Price-Pareto model (arXiv 2510.13392), by equation number.

They are mean-field results for a process that may repeat a citation. A community receives `a` accidental
and `b` preferential citations per new member; in the paper ``a = <a>`` and ``b = rho * m``. Members are
numbered ``l = 1 ... t``. Each formula is arranged to keep its precision for huge `t` and at its limits.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import ArrayLike

from ..basics.parameters import Array
from ..basics.series import log1p_over, partial_sums


def homogeneous_degree(rank: ArrayLike, t: int, m: float, rho: float) -> Array:
    """Equation 1: the in-degree of node `rank` at time `t` in the 3DSI model, which allows self-loops.

    Examples
    --------
    >>> homogeneous_degree([1, 2], 2, 4, 0.5).round(3).tolist()
    [6.667, 1.333]
    """
    return degree(rank, t + 1, (1 - rho) * m, rho * m)


def mean_accidental(p: ArrayLike, m: ArrayLike, rho: ArrayLike) -> float:
    """``<a> = <m> - <rho m>``: the accidental citations that every community receives per new member."""
    return float(np.sum(np.multiply(p, m) * np.subtract(1, rho)))


def nu(a: ArrayLike, b: ArrayLike) -> Array:
    """Equation 6: ``b / (a + b)``, the preferential share of the citations received; 0 if there are none."""
    total = np.add(a, b)
    return np.divide(b, np.where(total > 0, total, 1))


def degree(rank: ArrayLike, t: float, a: float, b: float) -> Array:
    """Equation 7: the in-degree of a community's member `rank` when the community has `t` members.

    At ``b = 0`` it is `a` times a difference of harmonic numbers. At ``a = 0`` the first member gets all.

    Examples
    --------
    >>> degree([1, 2, 3], 3, 2, 2).round(3).tolist()
    [6.667, 1.333, 0.0]
    """
    rank, share = np.asarray(rank, float), float(nu(a, b))
    # The first factor of the product is 1 / (1 - nu); taken apart, it cancels against a.
    growth = _log_growth(np.minimum(np.maximum(rank, 2), t), t, share).reshape(rank.shape)
    later = growth * scipy.special.exprel(share * growth)
    return np.where(rank == 1, (a + b) * (later + (t > 1)), a * later)


def community_gini(t: float, nu: float) -> float:
    """Equation 8: the Gini index of the `t` expected degrees of equation 7."""
    return (t - nu) / ((t - 1) * (2 - nu))


def lomax(a: float, b: float) -> Any:
    """Section 2.4: the limiting distribution of the expected degrees, as a SciPy distribution.

    It is Lomax with shape ``1 / nu`` and scale ``a / nu``, and exponential at ``b = 0``. At ``a = 0`` all
    its mass is at 0.

    Examples
    --------
    >>> float(lomax(3, 5).mean())
    8.0
    """
    return scipy.stats.genpareto(float(nu(a, b)), scale=a) if a > 0 else scipy.stats.rv_discrete(values=([0], [1.0]))


def lomax_mixture(p: ArrayLike, a: ArrayLike, b: ArrayLike) -> Any:
    """Section 2.4: the whole graph's limiting distribution, each community's :func:`lomax` weighted by `p`."""
    from .lomax_mixture import LomaxMixture

    weight, scale, share = _distinct(p, a, b)
    mean = np.sum(np.multiply(p, np.add(a, b)))
    return LomaxMixture(weight, scale, share, mean, lomax_survival) if len(scale) else lomax(0, 0)


def overall_gini(p: ArrayLike, a: ArrayLike, b: ArrayLike, approximate: bool = False) -> float:
    """Equation 18: the Gini index of :func:`lomax_mixture`, exact or by the paper's approximation.

    The exact sum of hypergeometric terms is equation 10's integral, which is what is evaluated: that is
    stable for every `nu`, and linear in the number of communities. The approximation needs one `a` for all.

    Examples
    --------
    >>> round(overall_gini([1], 3, 3), 6)  # 1 / (2 - nu)
    0.666667
    """
    weight, scale, share = _distinct(p, a, b)
    mean = np.sum(np.multiply(p, np.add(a, b)))
    if not len(scale):
        return float(mean > 0)
    if approximate:
        # Each pair's term is (1 + 1 / (x_i + x_j)) / 2 with x = 1 / nu - 1 / 2, an integral of a square too.
        rates = 1 / np.maximum(share, 1e-200) - 0.5
        pairs = (1 + _integral_of_square(lambda s: weight @ np.exp(-s * rates), 1, 1)) / 2
        return float(1 - weight @ scale / mean * pairs)
    overlap = _integral_of_square(lambda x: weight @ lomax_survival(x, scale, share), scale.min(), scale.max())
    return float(1 - overlap / mean)


def lomax_survival(x: ArrayLike, a: ArrayLike, nu: ArrayLike) -> Array:
    """Section 2.4: ``S(x) = (1 + nu x / a) ** (-1 / nu)``."""
    share = np.maximum(nu, 1e-100)
    return np.exp(-np.log1p(share * np.divide(x, a)) / share)


def decayed_nu(a: float, b: float, q: float) -> float:
    """Appendix A: `nu` under decay, which solves ``[1 - nu] / [nu] = a / b`` in q-numbers."""
    if q == 1 or a == 0 or b == 0:
        return float(nu(a, b))
    root = np.sqrt((a - b) ** 2 + 4 * a * b * q)
    drop = 2 * b * (1 - q) / (a + b + root)  # 1 - q**nu, free of cancellation
    if drop < 0.5:
        return float(np.log1p(-drop) / np.log(q))
    return float(np.log((a - b + root) / (2 * a) if a > b else 2 * b * q / (b - a + root)) / np.log(q))


def q_number(n: ArrayLike, q: float) -> Array:
    """``[n] = (1 - q**n) / (1 - q)``, which is `n` at ``q = 1``."""
    return np.multiply(n, scipy.special.exprel(np.multiply(n, np.log(q))) / scipy.special.exprel(np.log(q)))


def total_mass(t: float, a: float, b: float, q: float) -> float:
    """Appendix A: `Q`, the decayed mass of all citations in a community of `t` members."""
    return float((a * q ** decayed_nu(a, b, q) + b) * q_number(t - 1, q))


def decayed_mass(rank: ArrayLike, t: int, a: float, b: float, q: float) -> Array:
    """Appendix A: the closed form for `b`, the decayed mass of member `rank`. It is not a citation count.

    Examples
    --------
    >>> round(float(decayed_mass(range(1, 1501), 1500, 3, 5, 0.99).sum()))
    798
    """
    if q == 1 or a + b == 0:
        return degree(rank, t, a, b)
    ranks, share, rate = np.asarray(rank, np.int64), decayed_nu(a, b, q), -np.log(q)
    unit = scipy.special.exprel(-rate * share) / scipy.special.exprel(-rate)  # [nu] / nu
    # The ratio of q-gammas is the product of [s] / [s - nu] for s from the rank to t - 1. Its factors
    # reach 1 exponentially, and the one at s = 1 is taken apart, as in `degree`.
    low, high = np.clip(ranks, 2, max(t, 2)), int(min(t, 2 + 750 / rate))

    def term(index: Array) -> Array:
        s = high - 1 - index - share
        return log1p_over(share, unit * np.exp(-rate * s) / q_number(s, q))

    log_ratio = partial_sums(term, np.maximum(high - low, 0))
    growth = log_ratio + rate * (t - low)
    envelope = np.exp(share * log_ratio - rate * np.maximum(t - ranks - 1, 0) * decayed_nu(b, a, q))
    later = a / unit * growth * scipy.special.exprel(-share * growth)
    mass = envelope * np.where(ranks == 1, (later + a) * q**share + b, later)
    return np.where(ranks < t, mass, 0.0)


def _log_growth(low: Array, t: float, nu: float) -> Array:
    """``log(gamma(low - nu) gamma(t) / (gamma(low) gamma(t - nu))) / nu``, free of cancellation."""
    low, steps = np.atleast_1d(low), np.arange(64)
    shift = np.where(low < len(steps), len(steps), 0)
    # An asymptotic series about the midpoint, which small arguments are shifted up to.
    start, stop = low + shift - (1 + nu) / 2, t + shift - (1 + nu) / 2
    growth = np.log1p((t - low) / start) + (1 - nu**2) / 24 * (stop**-2 - start**-2)
    growth -= (3 * nu**4 - 10 * nu**2 + 7) / 960 * (stop**-4 - start**-4)
    small = (shift > 0) & (low < t)
    if small.any():
        terms = log1p_over(-nu, 1 / (low[small, None] + steps)) - log1p_over(-nu, 1 / (t + steps))
        growth[small] += terms.sum(axis=1)
    return growth


def _distinct(p: ArrayLike, a: ArrayLike, b: ArrayLike) -> tuple[Array, Array, Array]:
    """The total weight, `a` and `nu` of each distinct Lomax distribution that is not all at 0."""
    weight, scale, share = np.broadcast_arrays(*np.atleast_1d(p, a, nu(a, b)))
    kept = (scale > 0) & (weight > 0)
    distinct, which = np.unique(scale[kept] + 1j * share[kept], return_inverse=True)
    return np.bincount(which, weight[kept]), distinct.real, distinct.imag


def _integral_of_square(function: Callable[[float], Any], low: float, high: float) -> float:
    """Over the positive numbers, for a function that falls from at most 1 on scales from `low` to `high`."""
    step = 0.2  # the trapezoid rule in log x converges geometrically; this step is exact to rounding
    points = np.exp(np.arange(np.log(low) - 40, np.log(high) + 40, step))
    return step * sum(x * function(x) ** 2 for x in points)
