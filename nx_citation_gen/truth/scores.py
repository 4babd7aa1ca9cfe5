"""How well found communities agree with the true ones. Each score is a function of their contingency table."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from ..basics.arrays import ranges
from ..basics.parameters import Array
from .contingency import Contingency, Partitions
from .omega import count_pairs, pairs_in

CONCENTRATIONS = 1e-4, 1e4  # the range that the authors of the reduced mutual information search


def of_partitions(score: Callable[[Partitions], float]) -> Callable[[Contingency], float]:
    """A score that needs two partitions is NaN if either side overlaps, and 1 if they are equal."""

    @wraps(score)
    def of_table(table: Contingency) -> float:
        return np.nan if table.overlaps else 1.0 if table.partitions.equal else score(table.partitions)

    return of_table


@of_partitions
def ami(sizes: Partitions) -> float:
    """Mutual information adjusted for chance, over the mean of the entropies (Vinh, Epps and Bailey 2010)."""
    chance = _expected_information(sizes.true, sizes.found)
    return (_information(sizes) - chance) / (_mean_entropy(sizes) - chance)


@of_partitions
def nmi(sizes: Partitions) -> float:
    """Mutual information over the mean of the entropies (Danon et al. 2005)."""
    return _information(sizes) / _mean_entropy(sizes)


@of_partitions
def ari(sizes: Partitions) -> float:
    """The Rand index adjusted for chance (Hubert and Arabie 1985)."""
    true, found, both = map(pairs_in, sizes)
    chance = true * found / pairs_in(sizes.true.sum(keepdims=True))
    return (both - chance) / ((true + found) / 2 - chance)


@of_partitions
def rmi(sizes: Partitions) -> float:
    """Reduced mutual information, normalised by the truth (Jerdee, Kirkley and Newman).

    It is what knowing the found communities saves in encoding the true ones, over what knowing the truth would save.
    """
    count, N = len(sizes.true), sizes.true.sum(keepdims=True)
    if count in (1, N[0]):  # nothing could be saved
        return 0.0
    alone = _code_length(N, sizes.true, count)
    most = alone - _code_length(sizes.true, sizes.true, count)
    return (alone - _code_length(sizes.found, sizes.shared, count)) / most if most > 0 else 0.0


def onmi(table: Contingency) -> float:
    """Overlapping NMI over the larger entropy (McDaid, Greene and Hurley 2011).

    As in NetworKit, a community's best match is sought among those that it intersects.
    """
    N = table.nodes
    true, found = (_surprise(sizes, N) + _surprise(N - sizes, N) for sizes in (table.true_sizes, table.found_sizes))
    if not (entropy := max(true.sum(), found.sum())):  # every community holds all the nodes
        return float(len(found) > 0)
    only_true, only_found = table.true_sizes[table.rows] - table.shared, table.found_sizes[table.columns] - table.shared
    agreeing = _surprise(table.shared, N) + _surprise(N - table.shared - only_true - only_found, N)
    differing = _surprise(only_true, N) + _surprise(only_found, N)
    # A community that is nearly the other's complement tells much about it, but is no match.
    information = (true[table.rows] + found[table.columns] - agreeing - differing) * (agreeing >= differing)
    return min(sum(best.sum() for best in _best_matches(table, information)) / 2 / entropy, 1.0)


def f1(table: Contingency) -> float:
    """Each community's F1 with its best match on the other side, averaged; and the mean of the two directions."""
    of_cells = 2 * table.shared / (table.true_sizes[table.rows] + table.found_sizes[table.columns])
    return sum(best.mean() for best in _best_matches(table, of_cells) if len(best)) / 2


def omega(table: Contingency) -> float:
    """The share of pairs of nodes that are together equally often, adjusted for chance (Collins and Dent 1988)."""
    pairs, every = count_pairs(table), table.nodes * (table.nodes - 1) // 2
    if not (differing := int(pairs.linked[0] - pairs.both[1:].sum())):
        return 1.0
    true, found = ([every - sum(counts), *counts] for counts in (pairs.true[1:].tolist(), pairs.found[1:].tolist()))
    return 1 - differing * every / (every**2 - sum(one * other for one, other in zip(true, found, strict=True)))


SCORES = {score.__name__: score for score in (ami, nmi, ari, rmi, onmi, f1, omega)}


def _best_matches(table: Contingency, of_cells: Array) -> tuple[Array, Array]:
    """The largest value in each row and in each column, or 0."""
    true, found = np.zeros(len(table.true_sizes)), np.zeros(len(table.found_sizes))
    np.maximum.at(true, table.rows, of_cells)
    np.maximum.at(found, table.columns, of_cells)
    return true, found


def _surprise(counts: Array, N: int) -> Array:
    """Each count's term in an entropy."""
    return counts / N * np.log(N / np.maximum(counts, 1))


def _entropy(sizes: Array) -> float:
    return float(_surprise(sizes, sizes.sum()).sum())


def _mean_entropy(sizes: Partitions) -> float:
    return (_entropy(sizes.true) + _entropy(sizes.found)) / 2


def _information(sizes: Partitions) -> float:
    return max(2 * _mean_entropy(sizes) - _entropy(sizes.shared), 0.0)


def _code_length(groups: Array, cells: Array, count: int) -> float:
    """The nats that say which of `count` communities each node is in, to one who knows its group.

    `cells` are the sizes of the groups' parts. The code is Dirichlet-multinomial, at its best concentration.
    """
    from scipy.special import gammaln

    def log_rising(start: Array, sizes: Array, repeats: Array) -> Array:
        return (gammaln(start[:, None] + sizes) - gammaln(start)[:, None]) @ repeats

    of_groups, of_cells = (np.unique(sizes, return_counts=True) for sizes in (groups, cells))
    low, high = CONCENTRATIONS
    for _ in range(6):  # each round narrows the range eight times, and the last step is below 1e-4 of the value
        tried = low * (high / low) ** np.linspace(0, 1, 17)
        lengths = log_rising(count * tried, *of_groups) - log_rising(tried, *of_cells)
        low, high = tried[np.clip(lengths.argmin() + np.array([-1, 1]), 0, 16)]
    return float(lengths.min())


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
        n, b = ranges(low, terms), sizes.repeat(terms)
        chance = np.exp(log_choose(a, n) + log_choose(N - a, b - n) - log_choose(N, b))
        total += count * (repeats.repeat(terms) * chance * n * np.log(n / mean.repeat(terms))).sum()
    return float(total / N)
