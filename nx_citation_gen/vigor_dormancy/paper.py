"""The published formulas of the vigorousness-dormancy model (arXiv 1302.0463), by equation number.

`k` is the in-degree, and the paper's `A` is the share of nodes with at least `k` citations. Its `n` are
continuous densities, which do not sum to 1 over the integers. None of them accounts for `m0`. All take
their limits at ``alpha = math.inf``.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..basics.parameters import Array, refuse
from ..basics.series import log1p_over, partial_sums


def exponent(m: float, alpha: float) -> float:
    """Equation 10: ``gamma = 1 + (m + alpha) / (m + 1)``.

    Examples
    --------
    >>> exponent(10, 12)
    3.0
    """
    return 1 + (m + alpha) / (m + 1)


def stationary_survival(k: ArrayLike, m: float, alpha: float) -> Array:
    """Equation 7: the product that solves the stationary rate equation, for whole `k`."""
    shape, scale = _positive_ratio(m, alpha)
    return np.exp(partial_sums(lambda i: np.log1p(-1 / (scale + shape * i)), k))


def power_law_survival(k: ArrayLike, m: float, alpha: float) -> Array:
    """Equation 8: ``(c / (c + k)) ** (gamma - 1)``, where ``c = alpha - gamma + 1``."""
    shape, scale = power_law_parameters(m, alpha)
    return np.exp(-log1p_over(shape, np.divide(k, scale)))


def power_law_density(k: ArrayLike, m: float, alpha: float) -> Array:
    """Equation 9: the density of equation 8."""
    shape, scale = power_law_parameters(m, alpha)
    return power_law_survival(k, m, alpha) / (scale + np.multiply(shape, k))


def power_law_parameters(m: float, alpha: float) -> tuple[float, float]:
    """Equation 8 as a generalised Pareto distribution: its shape ``1 / (gamma - 1)`` and scale ``c / (gamma - 1)``."""
    if not alpha > 1:
        refuse("alpha", "above 1 for the paper's formulas (method='finite' takes any)", alpha)
    return (m + 1) / (m + alpha), m if alpha == np.inf else m * (alpha - 1) / (m + alpha)


def exponential_survival(k: ArrayLike, m: float) -> Array:
    """Equations 11 and 14: ``(m / (m + 1)) ** k``, which is exact at ``alpha = math.inf``."""
    return np.exp(np.multiply(k, -np.log1p(1 / m)))


def exponential_density(k: ArrayLike, m: float) -> Array:
    """Equation 12: the density of equation 11."""
    return np.log1p(1 / m) * exponential_survival(k, m)


def exponential_total_density(total_degree: ArrayLike, m: float) -> Array:
    """Equation 13: equation 12 in terms of the total degree ``k + m``."""
    return exponential_density(np.subtract(total_degree, m), m)


def crossover_survival(k: ArrayLike, m: float, alpha: float, k_c: float) -> Array:
    """Equation 14 below the tipping point `k_c`, which the paper leaves open, and equation 15 from it on."""
    return np.where(np.less(k, k_c), exponential_survival(k, m), _tail(k, m, alpha, k_c))


def crossover_density(k: ArrayLike, m: float, alpha: float, k_c: float) -> Array:
    """Equation 12 below `k_c`, and equation 16, the density of equation 15, from it on."""
    shape, scale = power_law_parameters(m, alpha)
    tail = _tail(k, m, alpha, k_c) / (scale + np.multiply(shape, k))
    return np.where(np.less(k, k_c), exponential_density(k, m), tail)


def _tail(k: ArrayLike, m: float, alpha: float, k_c: float) -> Array:
    shape, scale = _positive_ratio(m, alpha)
    beyond = np.maximum(np.subtract(k, k_c), 0) / (scale + shape * k_c)
    return np.exp(k_c * np.log1p(-1 / scale) - log1p_over(shape, beyond))


def _positive_ratio(m: float, alpha: float) -> tuple[float, float]:
    shape, scale = power_law_parameters(m, alpha)
    if scale <= 1:
        refuse("alpha", f"above 2 m / (m - 1), with m = {m} above 1, or the paper's product turns negative", alpha)
    return shape, scale
