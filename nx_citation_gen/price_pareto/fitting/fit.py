"""Run the chosen estimator on a graph."""

from functools import partial
from typing import Any

import numpy as np

from ...basics.parameters import one_of
from ...errors import ParameterError
from ...graph.citation_graph import CitationGraph
from ...measures.degrees import gini
from ...model.fitting.observed import observe
from ...model.fitting.result import Fit
from ...native.stream import branch, key_from
from ..parameters import Parameters
from . import estimators
from .calibration import BORROWED, ON_A_BOUND, Q_ON_A_BOUND, calibrate
from .result import PriceParetoFit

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
        raise ParameterError(
            f"decay=True needs method='msle'; got {method!r}. With time=, the default method fits q by itself"
        )
    key = key_from(seed)
    g, notes = observe(G, community, branch(key, 0), simple=method == "calibrated", time=time)
    if method == "calibrated":
        (model, remarks), loss = calibrate(model_class, g, branch(key, 1)), None
    else:
        model, remarks, loss = _as_published(model_class, g, method, decay, branch(key, 1))
    notes += _advice(g, model, method, decay)
    refit = partial(fit, model_class, community="community", method=method, decay=decay)
    return PriceParetoFit(model, method, g, tuple(notes), tuple(remarks), refit, loss)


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
    remarks = np.where(np.isin(model.each("rho"), (0, 1)), ON_A_BOUND, "")
    remarks = np.where(defined, remarks, BORROWED)
    if decay and estimators.decay_is_on_a_bound(model.each("q")[0], counts.sizes.max()):
        return model, ["; ".join(filter(None, [own, Q_ON_A_BOUND])) for own in remarks.tolist()], loss
    return model, remarks.tolist(), loss


def _advice(g: CitationGraph, model: Parameters, method: str, decay: bool) -> list[str]:
    advice, dated = [], "time" in g.node_data
    if dated and method != "calibrated":
        advice.append(f"Method {method!r} does not use the times; the default method does.")
    if decay:
        advice.append("Sorted degrees cannot reveal ageing. To measure q, give times to the default method.")
    rho = model.each("rho")
    mostly_on_a_bound = model.communities.shares @ ((rho < 1e-9) | (rho > 1 - 1e-9)) >= 0.5
    if mostly_on_a_bound and not dated and _lists_are_more_unequal_than_citations(g):
        advice.append(
            "The out-degrees are far more unequal than the in-degrees, so the columns may be reversed. Edges must "
            "point from the citing node to the cited one; if they do not, read the file with reverse=True (--reverse), "
            "or with columns=(citing, cited) (--columns) if it has a header."
        )
    return advice


def _lists_are_more_unequal_than_citations(g: CitationGraph) -> bool:
    """It must hold without the zeros too, since a crawl has no references for the papers at which it stopped."""
    made, received = g.out_degree(), g.in_degree()
    return gini(made) > gini(received) + 0.1 and gini(made[made > 0]) > gini(received[received > 0])
