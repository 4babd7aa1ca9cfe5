"""A fit beside what it was fitted to."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..basics.arrays import tail_sums
from ..basics.parameters import Array, one_of, refuse
from ..errors import ParameterError
from ..model.fitting.ages import reference_ages, time_unit
from ..model.fitting.result import Fit
from .axes import MOST_CURVES, axes_or_new, finish, literal

MOST_AGES = 80


def plot_survival(fit: Fit, communities: Iterable[Any] | None = None, method: str = "finite", ax: Any = None) -> Any:
    """Observed (dots) against modelled (lines) shares of nodes with at least each in-degree.

    Parameters
    ----------
    fit : Fit
    communities : list of labels, optional
        By default the ten largest. An empty list gives the whole graph.
    method : {"finite", "paper"}
        The model's own graphs, or the published distribution.
    ax : matplotlib axes, optional

    See Also
    --------
    plot_ages

    Examples
    --------
    >>> fit = ncg.PricePareto.fit(ncg.PricePareto(2, 5, 0.5).sample(1000, seed=1))
    >>> ncg.plot_survival(fit).get_legend().get_title().get_text().splitlines()
    ['dots: observed', 'lines: model']
    """
    g, method = _checked(fit).graph, one_of("method", method, ("finite", "paper"))
    largest = np.sort(np.argsort(-np.bincount(g.community), kind="stable")[:MOST_CURVES]).tolist()
    indices = largest if communities is None else [_index(fit, label) for label in communities]
    ax, degree = axes_or_new(ax), g.in_degree()
    for index in indices or [None]:
        observed = degree if index is None else degree[g.community == index]
        k, share = _at_least(observed)
        name = "whole graph" if index is None or fit.labels == (0,) else str(fit.labels[index])
        (dots,) = ax.loglog(k, share, "o", markersize=3, label=literal(name))
        if method == "finite":
            runs = [run.in_degree[(run.community == index) | (index is None)] for run in fit.replica_summaries]
            k, share = _at_least(np.concatenate(runs))
        else:
            k = np.arange(1, 2 * observed.max() + 2)
            share = fit.model.degree_distribution(len(g), index, method).sf(k - 1e-9)
        ax.loglog(k[share > 0.3 / len(observed)], share[share > 0.3 / len(observed)], color=dots.get_color())
    finish(ax, "in-degree k", "share of nodes with at least k")
    ax.get_legend().set_title("dots: observed\nlines: " + ("model" if method == "finite" else "published distribution"))
    return ax


def plot_ages(fit: Fit, ax: Any = None) -> Any:
    """Observed (dots) against modelled (line) shares of references that are at least of each age.

    Parameters
    ----------
    fit : Fit
        Of a graph with times. References to later nodes, and those with an undated end, are not shown.
    ax : matplotlib axes, optional

    See Also
    --------
    plot_survival

    Examples
    --------
    >>> g = ncg.PricePareto(1, 5, 0.5, q=0.99).sample(1000, seed=1)
    >>> fit = ncg.PricePareto.fit(g, time={node: 2000 + node // 50 for node in range(1000)})
    >>> [text.get_text() for text in ncg.plot_ages(fit).get_legend().texts]
    ['observed', 'model']
    """
    if "time" not in _checked(fit).graph.node_data:
        raise ParameterError("the fit has no publication times; fit with time=, or read the graph with time_column=")
    real, modelled = (np.sort(ages[ages >= 0]) for ages in map(reference_ages, (fit.graph, fit.replica(0))))
    ax, marks = axes_or_new(ax), np.linspace(0, real[-1], MOST_AGES)
    shown = np.unique(real[np.searchsorted(real, marks)])
    for ages, style, label in [(real, "o", "observed"), (modelled, "-", "model")]:
        share = 1 - np.searchsorted(ages, shown) / max(len(ages), 1)
        ax.semilogy(shown[share > 0], share[share > 0], style, color="C0", markersize=3, label=label)
    return finish(ax, f"age of the reference, in {time_unit(fit.graph)}", "share of references at least this old")


def draw_overview(fit: Fit, figure: Any) -> None:
    """Every plot that applies to the fit, side by side."""
    plots: list[Any] = [plot_survival, plot_ages] if "time" in fit.graph.node_data else [plot_survival]
    figure.set_size_inches(6 * len(plots), 4.5)
    for plot, ax in zip(plots, figure.subplots(1, len(plots), squeeze=False)[0], strict=True):
        plot(fit, ax=ax)


def _checked(fit: Any) -> Fit:
    if not isinstance(fit, Fit):
        refuse("fit", "the result of a fit, such as PricePareto.fit(G)", fit)
    return fit


def _at_least(degrees: Array) -> tuple[Array, Array]:
    counts = np.bincount(degrees)
    k = np.flatnonzero(counts[1:]) + 1
    return k, tail_sums(counts)[k] / len(degrees)


def _index(fit: Fit, label: Any) -> int:
    if label not in fit.labels:
        refuse("each community", "one of fit.labels", label)
    return fit.labels.index(label)
