"""How well two partitions of the same nodes agree. Each is an array of labels; equal partitions score 1."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import starts_of
from ..basics.parameters import Array, refuse


def ami(one: ArrayLike, other: ArrayLike) -> float:
    """Mutual information adjusted for chance, over the mean of the entropies (Vinh, Epps and Bailey 2010)."""
    sizes = _sizes(one, other)
    if sizes.equal:
        return 1.0
    chance = _expected_information(sizes.one, sizes.other)
    return (sizes.information - chance) / (sizes.mean_entropy - chance)


def nmi(one: ArrayLike, other: ArrayLike) -> float:
    """Mutual information over the mean of the entropies (Danon et al. 2005)."""
    sizes = _sizes(one, other)
    return 1.0 if sizes.equal else sizes.information / sizes.mean_entropy


def ari(one: ArrayLike, other: ArrayLike) -> float:
    """The Rand index adjusted for chance (Hubert and Arabie 1985)."""
    sizes = _sizes(one, other)
    if sizes.equal:
        return 1.0
    in_one, in_other, in_both = map(_pairs, sizes)
    chance = in_one * in_other / _pairs(sizes.one.sum(keepdims=True))
    return (in_both - chance) / ((in_one + in_other) / 2 - chance)


class _Sizes(NamedTuple):
    """Of each partition's clusters, and of their intersections that are not empty."""

    one: Array
    other: Array
    shared: Array

    @property
    def equal(self) -> bool:
        return len(self.one) == len(self.other) == len(self.shared)

    @property
    def mean_entropy(self) -> float:
        return (_entropy(self.one) + _entropy(self.other)) / 2

    @property
    def information(self) -> float:
        return max(2 * self.mean_entropy - _entropy(self.shared), 0.0)


def _sizes(one: ArrayLike, other: ArrayLike) -> _Sizes:
    if np.ndim(one) != 1 or np.shape(one) != np.shape(other):
        refuse("the partitions", "two flat arrays of one length", (np.shape(one), np.shape(other)))
    rows, columns = (np.unique(labels, return_inverse=True)[1].astype(np.int64) for labels in (one, other))
    shared = np.unique(rows * len(rows) + columns, return_counts=True)[1]
    return _Sizes(np.bincount(rows), np.bincount(columns), shared)


def _entropy(sizes: Array) -> float:
    shares = sizes / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _pairs(sizes: Array) -> float:
    return float((sizes * (sizes - 1.0)).sum() / 2)


def _expected_information(one: Array, other: Array) -> float:
    """Under shuffled labels, clusters of `a` and `b` nodes share a hypergeometric number `n` of them.

    Only the sizes matter, and `N` nodes allow fewer than sqrt(2 N) different ones.
    """
    from scipy.special import gammaln

    N, total = int(one.sum()), 0.0
    log_factorial = gammaln(np.arange(N + 1) + 1.0)

    def log_choose(n: Array | int, k: Array) -> Array:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    sizes, repeats = np.unique(other, return_counts=True)
    for a, count in zip(*np.unique(one, return_counts=True), strict=True):
        mean = sizes * (a / N)
        reach = 9 * np.sqrt(mean) + 30  # by Bernstein's inequality, less than exp(-40) lies beyond
        low = np.maximum(np.maximum(a + sizes - N, 1), mean - reach).astype(np.int64)
        terms = np.minimum(np.minimum(a, sizes), mean + reach).astype(np.int64) - low + 1
        n, b = np.arange(terms.sum()) + (low - starts_of(terms)).repeat(terms), sizes.repeat(terms)
        chance = np.exp(log_choose(a, n) + log_choose(N - a, b - n) - log_choose(N, b))
        total += count * (repeats.repeat(terms) * chance * n * np.log(n / mean.repeat(terms))).sum()
    return float(total / N)
