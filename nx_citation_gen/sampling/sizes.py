"""Whole community sizes with a given sum."""

import math
import random
from typing import Any

import numpy as np

from ..basics.parameters import MAX_COMMUNITIES, Array, number, refuse, up_to, whole_number
from ..errors import ParameterError
from ..native.stream import key_from
from .rounding import round_to_nearest


def sizes_in_proportion(sizes: Array, N: int) -> Array:
    """The sizes, scaled to sum to N. Each stays at least 1."""
    exact = sizes * (N / sizes.sum())
    if exact.min() < 1:
        above = np.maximum(exact - 1, 0)
        exact = 1 + above * ((N - len(sizes)) / max(above.sum(), 1e-100))
    return round_to_nearest(exact)


def with_sum(values: Array, low: Array | int, high: Array | int, total: int) -> Array:
    """Whole numbers, moved until they sum to `total`. Each moves in proportion to the room that its bounds leave."""
    missing = total - values.sum()
    slack = (high - values if missing > 0 else values - low).cumsum()
    return values + np.sign(missing) * np.diff(slack * abs(missing) // max(slack[-1], 1), prepend=0)


def sizes_exist(N: int, low: int, high: int) -> bool:
    """Whether some sizes from `low` to `high` sum to `N`."""
    return -(-N // high) <= N // low


def power_law_sizes(N: int, exponent: float, min_size: int, max_size: int | None = None, seed: Any = None) -> list[int]:
    """Draw community sizes from a power law, so that they sum to `N`. Pass them as `p`.

    Sizes are drawn until they reach `N`. What they miss it by is then shared out within the bounds, so
    every seed succeeds.

    Parameters
    ----------
    N : int
        The sum of the sizes.
    exponent : float
        A size `s` has weight ``s ** -exponent``. From 0 to 20; LFR calls it ``tau2``.
    min_size, max_size : int
        The bounds, both included. By default `max_size` is `N`.
    seed : integer, random_state, or None (default)
        The source of randomness.

    Raises
    ------
    ParameterError
        If no sizes within the bounds sum to `N`.

    See Also
    --------
    lfr_citation_graph, community_price_pareto_graph

    Examples
    --------
    >>> sizes = ncg.power_law_sizes(1000, 1, 20, 100, seed=1)
    >>> sum(sizes), min(sizes) >= 20, max(sizes) <= 100
    (1000, True, True)
    """
    N = whole_number("N", N, 1)
    power = 1 - number("exponent", exponent, up_to(20))
    low = whole_number("min_size", min_size, 1, N)
    high = N if max_size is None else min(N, whole_number("max_size", max_size, low))
    fewest, most = -(-N // high), N // low
    if not sizes_exist(N, low, high):
        raise ParameterError(
            f"no sizes from min_size = {low} to max_size = {high} sum to N = {N}; "
            f"min_size = {N // fewest} or max_size = {-(-N // most)} would work"
        )
    if most > MAX_COMMUNITIES:
        refuse("min_size", f"large enough for at most {MAX_COMMUNITIES} communities", low)

    source, log_range = random.Random(key_from(seed)), math.log((high + 0.5) / (low - 0.5))
    drawn: list[int] = []
    total = 0
    while len(drawn) < fewest or (total < N and len(drawn) < most):
        u = source.random()
        log_size = math.log1p(u * math.expm1(power * log_range)) / power if power else u * log_range
        drawn.append(min(high, max(low, round((low - 0.5) * math.exp(log_size)))))
        total += drawn[-1]

    return with_sum(np.array(drawn, np.int64), low, high, N).tolist()
