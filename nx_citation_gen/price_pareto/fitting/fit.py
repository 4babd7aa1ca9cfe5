"""Run the chosen estimator on a graph."""

from functools import partial
from typing import Any

import numpy as np

from ...basics.parameters import one_of
from ...basics.stream import branch, key_from
from ...errors import ParameterError
from ...fitting.observed import observe
from ...fitting.result import Fit
from ...graph.citation_graph import CitationGraph
from ..parameters import Parameters
from . import estimators
from .calibration import BORROWED, ON_A_BOUND, calibrate

CLOSED_FORMS = {
    "gini": estimators.rho_from_gini,
    "intra": estimators.rho_from_intra,
    "indegree": estimators.rho_from_indegree,
}


def fit(
    model_class: type[Parameters], G: Any, community: Any, method: str, decay: bool, seed: Any, time: Any = None
) -> Fit:
    one_of("method", method, ["calibrated", *CLOSED_FORMS, "msle"])
    if decay and method != "msle":
        raise ParameterError(f"decay=True needs method='msle', the only one that fits q; got {method!r}")
    key = key_from(seed)
    g, notes = observe(G, community, branch(key, 0), simple=method == "calibrated")
    if method == "calibrated":
        (model, flags), loss = calibrate(model_class, g, branch(key, 1)), None
    else:
        model, flags, loss = _as_published(model_class, g, method, decay, branch(key, 1))
    refit = partial(fit, model_class, community="community", method=method, decay=decay)
    return Fit(model, method, g, tuple(notes), tuple(flags), refit, loss)


def _as_published(
    model_class: type[Parameters], g: CitationGraph, method: str, decay: bool, key: int
) -> tuple[Parameters, list[str], float | None]:
    counts = estimators.Counts.of(g)
    with np.errstate(divide="ignore", invalid="ignore"):
        rho = CLOSED_FORMS.get(method, estimators.rho_from_gini)(counts)
    defined, rho = np.isfinite(rho), np.clip(rho, 0, 1)
    rho[~defined] = np.average(rho[defined], weights=counts.sizes[defined]) if defined.any() else 0
    model, loss = model_class(counts.p, counts.m, rho), None
    if method == "msle":
        model, loss = estimators.minimise_msle(model_class, g, counts, rho, decay, key)
    flags = np.where(np.isin(model.each("rho"), (0, 1)), ON_A_BOUND, "")
    return model, np.where(defined, flags, BORROWED).tolist(), loss
