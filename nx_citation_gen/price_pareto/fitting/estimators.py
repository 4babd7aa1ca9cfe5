"""The paper's estimators: section 3.2 and appendix A."""

import random
from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array, refuse
from ...errors import ParameterError
from ...graph.citation_graph import CitationGraph
from ...graph.counts import leaving_references
from ...measures.degrees import gini_by_community, sorted_within
from .. import paper
from ..parameters import Parameters

MSLE_MOST_COMMUNITIES = 500
LOG_DECAY_RANGE = (-12.0, -1.0)  # of 1 - q, base 10


class Counts(NamedTuple):
    """The paper's N, Sigma, Psi, Psi within the community, and Gini index, for each community."""

    sizes: Array
    received: Array
    made: Array
    within: Array
    gini: Array

    @classmethod
    def of(cls, g: CitationGraph) -> "Counts":
        sizes, degree, made = (np.bincount(g.community), g.in_degree(), np.bincount(g.community, g.out_degree()))
        within = made - np.bincount(g.community, leaving_references(g))
        gini = gini_by_community(g.community, degree, len(sizes))
        return cls(sizes, np.bincount(g.community, degree), made, within, gini)

    @property
    def p(self) -> Array:
        return self.sizes / self.sizes.sum()

    @property
    def m(self) -> Array:
        return self.made / np.maximum(self.sizes - 1, 1)


def rho_from_gini(c: Counts) -> Array:
    """Equation 19."""
    rho = c.received * (2 * c.gini + c.sizes - 2 * c.gini * c.sizes) / (c.made * (c.gini + 1 - c.gini * c.sizes))
    return np.where(c.sizes > 2, rho, np.nan)  # equation 8 holds no nu below three members


def rho_from_intra(c: Counts) -> Array:
    """Equation 20."""
    if len(c.sizes) == 1:
        raise ParameterError("method='intra' needs two or more communities; with one, every edge is internal")
    return (c.sizes.sum() * c.within - c.sizes * c.made) / ((c.sizes.sum() - c.sizes) * c.made)


def rho_from_indegree(c: Counts) -> Array:
    """Equation 21. Its free x is the one nearest to equation 19 that keeps every rho in range, if any does."""
    excess = np.where(c.sizes > 1, c.received / (c.sizes - 1) - c.p @ c.m, np.nan)
    from_gini = np.clip(rho_from_gini(c), 0, 1) * c.m - excess
    usable = np.isfinite(from_gini) & (c.m > 0)
    if not usable.any():
        return np.full(len(c.sizes), np.nan)
    x = np.average(from_gini[usable], weights=c.sizes[usable])
    low, high = (-excess[usable]).max(), (c.m - excess)[usable].min()
    return (excess + (np.clip(x, low, high) if low <= high else x)) / c.m


def squared_log_errors(observed: list[Array], a: float, b: Array, q: float) -> Array:
    """For each community, the summed squared difference between its sorted degrees and the paper's, in logs."""
    errors = []
    for degrees, own in zip(observed, b, strict=True):
        predicted = paper.decayed_mass(np.arange(1, len(degrees) + 1), len(degrees), a, own, q)
        errors.append(np.sum((np.log1p(np.sort(predicted)[::-1]) - np.log1p(degrees)) ** 2))
    return np.array(errors)


def decay_is_on_a_bound(q: float, largest_size: int) -> bool:
    """The loss is flat, and the search stops, wherever q is so near 1 that the oldest member has barely aged."""
    return (1 - q) * largest_size < 0.01 or 1 - q > 0.99 * 10 ** LOG_DECAY_RANGE[1]


def sorted_degrees(g: CitationGraph) -> list[Array]:
    return np.split(sorted_within(g.community, g.in_degree())[1], np.bincount(g.community).cumsum()[:-1])


def minimise_msle(
    model_class: type[Parameters], g: CitationGraph, c: Counts, start: Array, decay: bool, key: int
) -> tuple[Parameters, float]:
    """Fit every rho, one scale for all m (as in the paper's Table 3), and with `decay` q."""
    from scipy.optimize import minimize

    if len(c.sizes) > MSLE_MOST_COMMUNITIES:
        refuse("the number of communities", f"at most {MSLE_MOST_COMMUNITIES} for method='msle'", len(c.sizes))
    observed, step = sorted_degrees(g), 1e-7

    def decay_of(log_decay: float) -> float:
        return 1 - 10**log_decay if decay else 1.0

    def loss_and_gradient(point: Array) -> tuple[float, Array]:
        # A community's loss depends on a, its own b and q alone, so three differences give the gradient.
        rho, scale, q = point[:-2], point[-2], decay_of(point[-1])
        m = scale * c.m
        a, b = paper.mean_accidental(c.p, m, rho), rho * m
        errors = squared_log_errors(observed, a, b, q)
        by_a = (squared_log_errors(observed, a + step, b, q) - errors).sum() / step
        by_b = (squared_log_errors(observed, a, b + step, q) - errors) / step
        by_q = (squared_log_errors(observed, a, b, decay_of(point[-1] + 1e-3)) - errors).sum() / 1e-3 if decay else 0
        gradient = np.append(m * (by_b - c.p * by_a), [(a * by_a + b @ by_b) / scale, by_q])
        return errors.sum() / len(g), gradient / len(g)

    source = random.Random(key)
    restarts = int(np.clip(1e5 / (len(g) + 1000 * len(c.sizes)), 1, 100))
    starts = [[*start, 1, LOG_DECAY_RANGE[0]]]
    starts += [[*(source.random() for _ in start), 1, source.uniform(-7, -3)] for _ in range(restarts)]
    bounds = [(0, 1)] * len(start) + [(0.1, 10), LOG_DECAY_RANGE]
    options = {"jac": True, "method": "L-BFGS-B", "bounds": bounds, "options": {"maxiter": 200}}
    best = min((minimize(loss_and_gradient, point, **options) for point in starts), key=lambda result: result.fun)
    return model_class(c.p, best.x[-2] * c.m, best.x[:-2], q=decay_of(best.x[-1])), float(best.fun)
