"""The Waring distribution of a large community's in-degrees: P(K >= k) = (A)_k / (A + 1 / nu)_k, with A = a / nu."""

from collections.abc import Callable

import numpy as np

from ...basics.parameters import Array


def waring_gini(mean: Array, nu: Array) -> Array:
    """`1 - sum(P(K >= k) ** 2) / mean`: a few terms, and the asymptotic sum of the rest."""
    x, survival, squares = mean * (1 - nu), 1.0, 0.0
    for _ in range(6):
        survival, x = survival * x / (x + 1), x + nu
        squares = squares + survival**2
    rest = (x + 1.5 - nu) / (2 - nu) + 1 / (8 * x + 4) - 1
    return 1 - (squares + survival**2 * rest) / np.maximum(mean, 1e-300)


def nu_from_gini(gini_of: Callable[[Array], Array], gini: Array) -> Array:
    """By bisection, as the Gini index rises with nu. A Gini index out of range gives 0 or 1."""
    nu = np.full(len(gini), 0.5)
    for step in 0.5 ** np.arange(2, 16):
        nu += np.where(gini_of(nu) < gini, step, -step)
    return np.where(nu < 1e-4, 0, np.where(nu > 1 - 1e-4, 1, nu))
