"""A fit beside what it was fitted to."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...basics.arrays import tail_sums
from ...basics.parameters import Array, refuse
from ...fitting.result import Fit
from ..axes import MOST_CURVES, axes_or_new, finish, literal


def plot_survival(fit: Fit, communities: Iterable[Any] | None = None, method: str = "finite", ax: Any = None) -> Any:
    """Observed (dots) against modelled (lines) shares of nodes with at least each in-degree.

    Parameters
    ----------
    fit : Fit
    communities : list of labels, optional
        By default the ten largest. An empty list gives the whole graph.
    method : {"finite", "paper"}
        The model's own graphs, or the published law.
    ax : matplotlib axes, optional
    """
    ax, g = axes_or_new(ax), fit.graph
    largest = np.sort(np.argsort(-np.bincount(g.community), kind="stable")[:MOST_CURVES]).tolist()
    indices = largest if communities is None else [_index(fit, label) for label in communities]
    degree = g.in_degree()
    for index in indices or [None]:
        observed = degree if index is None else degree[g.community == index]
        k, share = _at_least(observed)
        name = "whole graph" if index is None else str(fit.labels[index])
        (dots,) = ax.loglog(k, share, "o", markersize=3, label=literal(name))
        if method == "finite":
            runs = [ks if index is None else ks[labels == index] for labels, ks in fit.replica_degrees]
            k, share = _at_least(np.concatenate(runs))
        else:
            law, k = (fit.model.degree_distribution(len(g), index, method), np.arange(1, 2 * observed.max() + 2))
            share = law.sf(k - 1e-9)
        ax.loglog(k[share > 0.3 / len(observed)], share[share > 0.3 / len(observed)], color=dots.get_color())
    return finish(ax, "in-degree k", "share of nodes with at least k")


def _at_least(degrees: Array) -> tuple[Array, Array]:
    counts = np.bincount(degrees)
    k = np.flatnonzero(counts[1:]) + 1
    return k, tail_sums(counts)[k] / len(degrees)


def _index(fit: Fit, label: Any) -> int:
    if label not in fit.labels:
        refuse("each community", "one of fit.labels", label)
    return fit.labels.index(label)
