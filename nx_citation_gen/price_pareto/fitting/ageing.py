"""Estimate q from the ages of the references. docs/times.md derives the formulas.

The `decay` is -log(q). A community's `turnover`, ``decay * size * (1 - nu)``, says how many times over its citations
have moved on to newer members. The formulas are exact without ageing and within a few percent with it; replicas
remove that error.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...model.fitting.ages import age_sums, share_arrived
from ..theory.waring import waring_gini

FIRST_SLOPE, HALFWAY = 0.4, 3.5  # how turnover acts at first, and where it is halfway to acting in full
SLOWEST, FASTEST = 1e-10, 2.0  # values of -log(q)
FEWEST_OBSERVATIONS = 30  # members, and dated citations, for a q of a community's own
DENSIFICATION = 0.6, 2.0  # at 0.5 and below, the trend alone gives the out-degrees an infinite variance
NOTICED = 3  # ageing counts as seen at this many standard errors
NEGLIGIBLE = 0.02  # a miss in the log of a relative age that is not worth a q for each community


class Ages(NamedTuple):
    """Of the citations that each community receives."""

    log_relative_age: Array  # their mean age, over the community's mean size when they were made
    size: Array  # the final size at which even growth would give that mean size
    citations: Array  # those with both ends dated
    between_cohorts: Array  # the Gini index that their ages imply
    mean_age: float  # of all references, in the unit of the times
    log_time_scale: float  # that mean age, over the mean relative age

    @classmethod
    def of(cls, g: CitationGraph, times: Array) -> "Ages":
        citations, age, size, _ = sums = age_sums(g, times)
        undated = np.isnan(times)
        members = np.bincount(g.community)
        dated = members - np.bincount(g.community[undated], minlength=len(members))
        mean_size = size / np.maximum(citations, 1) * members / np.maximum(dated, 1)
        relative_age, even_size = (age + 0.5) / (size + 1), np.maximum(2 * mean_size, 1)
        # References made early or late shift citations to older or newer members, and would pass for more or less
        # preference. This allowance fails for plainly late ones under ageing, so those are left to the replicas.
        lateness, lengths = even_size / members - 1, g.out_degree()
        allowed_for = lateness < 3 * np.sqrt(np.mean(lengths**2.0) / lengths.mean() / np.maximum(citations, 1))
        between_cohorts = np.clip(1 - (1 + lateness * allowed_for) * (1 - relative_age), 0, 1)
        # Half the time between two nodes keeps the logarithm finite if all references are between nodes of one time.
        least_age = (np.nanmax(times) - np.nanmin(times)) / len(g) / 2
        time_scale = (sums.in_time.sum() + least_age) / max(citations @ relative_age, 0.5)
        return cls(np.log(relative_age), even_size, citations, between_cohorts, sums.mean_age, np.log(time_scale))


def estimate_densification(g: CitationGraph, times: Array) -> float:
    """From how late references are made: on average, once a share d / (d + 1) of the nodes has arrived."""
    dated = ~np.isnan(times)
    lengths, position = g.out_degree()[dated], share_arrived(times[dated])
    total = max(lengths.sum(), 1)
    lateness, error = lengths @ (position - 0.5) / total, lengths.std() * np.sqrt(len(lengths) / 12) / total
    if abs(lateness) <= max(NOTICED * error, NEGLIGIBLE):
        return 1.0
    return float(np.clip((0.5 + lateness) / (0.5 - lateness), *DENSIFICATION))


def expected_gini(mean: Array, nu: Array, between_cohorts: Array) -> Array:
    """Inequality between cohorts, whose Gini index is the relative age, and within them, which ageing leaves."""
    return _from_odds(_odds(between_cohorts) + _within_cohorts(mean, nu))


def fastest_decay(mean: Array, nu: Array, gini: Array, size: Array) -> Array:
    """The decay at which `expected_gini` falls to `gini`."""
    relative_age = _from_odds(np.maximum(_odds(gini) - _within_cohorts(mean, nu), 1e-12))
    return _decay_at(np.log(relative_age), size, nu)


def expected_log_age(decay: Array, size: Array, nu: Array) -> Array:
    """It joins two exact limits: a relative age of 1 / (2 - nu) without turnover, and of 2 / turnover with much."""
    turnover = _turnover(decay, size, nu)
    return -np.log(2 - nu + turnover / 2 * (FIRST_SLOPE * HALFWAY + turnover) / (HALFWAY + turnover))


def estimate_decay(ages: Ages, nu: Array, sizes: Array) -> Array:
    """Each community's -log(q), by the simplest model that fits: no ageing, one q for all, or one for each."""
    weight = _precision(ages.citations, sizes, nu)

    def residual(decay: Array) -> Array:
        return expected_log_age(decay, ages.size, nu) - ages.log_relative_age

    def shared(scale: Array) -> Array:
        """The multiple of `scale` with the least weighted squares. `slope` is about that of the residual."""
        log_decay, step = np.log(SLOWEST * FASTEST) / 2, np.log(FASTEST / SLOWEST) / 4
        for _ in range(18):
            decay = np.exp(log_decay) * scale
            slope = 1 - (2 - nu) * np.exp(expected_log_age(decay, ages.size, nu))
            log_decay, step = log_decay + np.copysign(step, (weight * slope) @ residual(decay)), step / 2
        return np.minimum(np.exp(log_decay) * scale, FASTEST)

    def misfit(decay: Array) -> float:
        return float(weight @ residual(decay) ** 2)

    none, common = np.zeros(len(nu)), shared(np.ones(len(nu)))
    own = _decay_at(ages.log_relative_age, ages.size, nu)
    judged = np.minimum(ages.citations, sizes) >= FEWEST_OBSERVATIONS
    if not judged.any():
        own = common
    elif not judged.all():  # too small to tell: such a community gets the others' half-life in time, not in arrivals
        own = np.where(judged, own, shared(sizes.min() / sizes))
    count = judged.sum()
    # Chi-squared, with twice the scatter: under ageing, citations come in bursts.
    by_chance = 2**2 * (count + 4 * np.sqrt(2 * count)) + weight.sum() * NEGLIGIBLE**2
    if misfit(common) - misfit(own) > by_chance:
        return own
    return common if misfit(none) - misfit(common) > NOTICED**2 else none


def unnoticed_decay(sizes: Array, nu: Array, citations: Array) -> Array:
    """A decay above this would almost surely not have been taken for none."""
    return _decay_at(-np.log(2 - nu) - (NOTICED + 2) / np.sqrt(_precision(citations, sizes, nu).sum()), sizes, nu)


def _precision(citations: Array, sizes: Array, nu: Array) -> Array:
    """One over the variance of a log relative age, as found by simulation. The second term is from the error in nu."""
    return citations / (1 + citations / sizes * (1 - nu) ** 2 / 5)


def _decay_at(log_age: Array, size: Array, nu: Array) -> Array:
    """`expected_log_age`, solved for the decay."""
    excess = np.maximum(2 * (np.exp(-log_age) - 2 + nu), 0)
    middle = (excess - FIRST_SLOPE * HALFWAY) / 2
    turnover = np.where(excess > 0, middle + np.sqrt(middle**2 + HALFWAY * excess), 0)
    return np.minimum(turnover / _turnover(np.ones(1), size, nu), FASTEST)


def _turnover(decay: Array, size: Array, nu: Array) -> Array:
    """At nu = 1 no citation would ever move on, and no q could be told from another."""
    return decay * size * np.maximum(1 - nu, 0.03)


def _within_cohorts(mean: Array, nu: Array) -> Array:
    """What the Waring distribution has beyond the inequality of the expected degrees, equation 8."""
    return np.maximum(_odds(waring_gini(mean, nu)) - _odds(1 / (2 - nu)), 0)


def _odds(gini: Array) -> Array:
    """About the squared coefficient of variation over pi, so that independent sources of inequality add."""
    return gini**2 / np.maximum(1 - gini**2, 1e-12)


def _from_odds(odds: Array) -> Array:
    return np.sqrt(odds / (1 + odds))
