"""Estimate m, m0 and alpha from a graph."""

import math
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from ..basics.arrays import tail_sums
from ..basics.parameters import Array, one_of
from ..errors import ParameterError
from ..model.base import Model
from ..model.fitting.observed import observe
from ..model.fitting.result import Fit
from ..model.theory.prediction import survival_on_grid
from ..native.stream import branch, key_from
from .master_equation import MasterEquation
from .parameters import Parameters
from .theory import is_accurate

LOWEST_ALPHA, HIGHEST_ALPHA = 0.05, 1e5  # above the highest, alpha counts as infinite
SCANNED = np.arange(1, 61) / 2


class VigorDormancyFit(Fit):
    def _resized(self, N: int) -> Model:
        """The initial nodes keep their share. In a small replica they must outnumber `m`, so that has to rise."""
        m, edges = self.model.each("m")[0], self.graph.number_of_edges() * N / len(self.graph)
        m = next((more for more in range(m, N // 2) if more * (N - more - 1) >= 0.99 * edges), m)
        return self.model.with_parameters(m=[m], m0=[max(m + 1, round(N - edges / m))])

    def _shared_parameters(self) -> list[str]:
        return ["The model has one field, so the fit uses no labels."]

    def _counted_intervals(self, level: float) -> dict[str, Array]:
        """The interval of the mean out-degree, through the formulas for m and m0."""
        from ..model.fitting.intervals import counted_intervals

        N, m = len(self.graph), self.model.each("m")
        mean = counted_intervals(self.graph, {"m": np.array([self.graph.number_of_edges() / N])}, level)["m"]
        return {"m": np.ceil(mean), "m0": np.maximum(N - N * mean[:, ::-1] / m, m + 1)}


def fit(model_class: type[Parameters], G: Any, method: str, seed: Any) -> Fit:
    one_of("method", method, ("likelihood", "scan"))
    key = key_from(seed)
    g, notes = observe(G, None, key, simple=False)
    N, edges, remarks = len(g), g.number_of_edges(), []
    m = math.ceil(edges / N)
    m0 = round(N - edges / m)
    if m0 <= m:
        m0 = m + 1
        remarks.append("m0 on a bound")
    if m0 >= N:
        raise ParameterError(f"the graph is too dense to fit: {edges} edges need m0 = {m0}, and it has {N} nodes")

    counts = np.bincount(g.in_degree())
    if method == "scan":
        alpha, loss = _scan(model_class, counts, N, m, m0, key)
    else:
        alpha, loss = _most_likely(counts, N, m, m0)
        if not is_accurate(N - m0, m, alpha) and alpha < math.inf:
            alpha = _without_bias(model_class, alpha, N, m, m0, key)
    if alpha in (SCANNED[0], SCANNED[-1]) if method == "scan" else not 1.01 * LOWEST_ALPHA < alpha < math.inf:
        remarks.append("alpha on a bound")
    model = model_class([m], [m0], [alpha])
    refit = partial(fit, model_class, method=method)
    return VigorDormancyFit(model, method, g, tuple(notes), ("; ".join(remarks),), refit, loss)


def _most_likely(counts: Array, N: int, m: int, m0: int) -> tuple[float, float]:
    """The maximum-likelihood alpha under the master equation, and the mean negative log-likelihood there."""

    def log_loss(log_alpha: float) -> float:
        equation = MasterEquation(N, m, m0, math.exp(log_alpha))
        survival = np.append(survival_on_grid(equation.grid, equation.mass), np.zeros(len(counts)))
        return -counts @ np.log(1e-12 - np.diff(survival[: len(counts) + 1])) / N

    bounds = math.log(LOWEST_ALPHA), math.log(HIGHEST_ALPHA)
    best = minimize_scalar(log_loss, bounds=bounds, method="bounded", options={"xatol": 2e-3})
    return math.exp(best.x) if best.x < bounds[1] - 0.1 else math.inf, float(best.fun)


def _without_bias(model_class: type[Parameters], estimate: float, N: int, m: int, m0: int, key: int) -> float:
    """Where the master equation is rough, find the alpha whose own graphs give the same estimate."""
    alpha, biases = estimate, []
    for run in range(int(np.clip(1e7 / (N * m), 2, 10))):
        counts = np.bincount(model_class(m, m0, alpha).sample(N, branch(key, run)).in_degree())
        biases.append(math.log(min(_most_likely(counts, N, m, m0)[0], HIGHEST_ALPHA) / alpha))
        alpha = float(np.clip(estimate / np.exp(np.mean(biases[len(biases) // 2 :])), LOWEST_ALPHA, HIGHEST_ALPHA))
    return alpha


def _scan(model_class: type[Parameters], counts: Array, N: int, m: int, m0: int, key: int) -> tuple[float, float]:
    """The paper's scan. It names no measure of fit; this is least squares on its plot, in log survival."""
    runs, seen = int(np.clip(3e6 / (N * m), 1, 200)), np.flatnonzero(counts)

    def log_survival(histogram: Array) -> Array:
        return np.log(np.maximum(tail_sums(histogram)[seen], 0.5) / histogram.sum())

    def loss(alpha: float) -> float:
        model = model_class(m, m0, alpha)
        degrees = np.concatenate([model.sample(N, branch(key, run)).in_degree() for run in range(runs)])
        return float(np.mean((log_survival(np.bincount(degrees, minlength=len(counts))) - log_survival(counts)) ** 2))

    best_loss, alpha = min((loss(alpha), alpha) for alpha in SCANNED.tolist())
    return alpha, best_loss
