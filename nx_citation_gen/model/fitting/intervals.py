"""Confidence intervals. Those of counted parameters come from the scatter among the graph's own nodes."""

import numpy as np
from scipy.special import stdtrit

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...measures.communities import leaving_by_level

SIDES = np.array([-1, 1])


def counted_intervals(g: CitationGraph, estimates: dict[str, Array], level: float) -> dict[str, Array]:
    """What resampling each community's nodes would give, in closed form, for those estimates that are counts."""
    nodes, community = g.truth.memberships()
    made, leaving, counted = (count[nodes].astype(float) for count in (g.out_degree(), *leaving_by_level(g)[0]))
    sizes = np.bincount(community)
    reach = stdtrit(np.maximum(sizes - 1, 1), (1 + level) / 2)

    def mean(values: Array) -> Array:
        return np.bincount(community, values) / sizes

    def error_of_ratio(above: Array, below: Array) -> tuple[Array, Array]:
        scale = np.maximum(mean(below), 1e-100)
        ratio = mean(above) / scale
        return ratio, np.sqrt(mean((above - ratio[community] * below) ** 2) / np.maximum(sizes - 1, 1)) / scale

    def around_mean(estimate: Array, values: Array) -> Array:
        """On the log scale, since the mean of skewed counts is more often too low than too high."""
        average, error = error_of_ratio(values, np.ones(len(nodes)))
        return estimate[:, None] * np.exp(np.outer(reach * error / np.maximum(average, 1e-100), SIDES))

    intervals = {}
    if "p" in estimates:
        intervals["p"] = _wilson(estimates["p"], len(g), stdtrit(max(len(g) - 1, 1), (1 + level) / 2))
    if "m" in estimates:
        intervals["m"] = around_mean(estimates["m"], made)
    if "out_variance" in estimates:
        intervals["out_variance"] = around_mean(estimates["out_variance"], (made - mean(made)[community]) ** 2)
    if "mu" in estimates:
        # A node's references tend to leave together, so they count as fewer independent trials than they are.
        mu, error = error_of_ratio(leaving, counted)
        references, citing = mean(counted) * sizes, mean(counted > 0) * sizes
        trials = np.where(error > 0, np.minimum(mu * (1 - mu) / np.maximum(error, 1e-100) ** 2, references), citing)
        intervals["mu"] = _wilson(estimates["mu"], np.maximum(trials, 1e-9), reach)
    return intervals


def refitted_interval(name: str, estimate: Array, again: Array, level: float) -> Array:
    """From the spread of the estimates `again`, one row for each replica."""
    # Alpha spans orders of magnitude up to infinity, where its reciprocal is the well-behaved one.
    scale = _reciprocal if name == "alpha" else np.asarray
    reach = stdtrit(len(again) - 1, (1 + level) / 2) * np.outer(scale(again).std(0, ddof=1), SIDES)
    highest = 1 if name in ("p", "rho", "mu", "q") else np.inf
    return np.sort(scale(np.clip(scale(estimate)[:, None] + reach, 0, highest)))


def _wilson(share: Array, trials: Array | int, reach: Array) -> Array:
    """Wilson's interval for a proportion, which has a width at 0 and at 1 too."""
    pull = reach**2 / trials
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.clip(((share + pull / 2)[:, None] + np.outer(half, SIDES)) / np.reshape(1 + pull, (-1, 1)), 0, 1)


def _reciprocal(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return 1 / values
