"""A fit beside what it was fitted to."""

from collections.abc import Iterable
from textwrap import fill
from typing import Any

import numpy as np

from ..basics.arrays import tail_sums
from ..basics.parameters import Array, one_of, refuse
from ..errors import ParameterError
from ..model.fitting.ages import reference_ages, time_unit
from ..model.fitting.result import Fit
from .axes import axes_or_new, finish, literal
from .panels import COLOURS, Panels

MOST_AGES, MOST_COMMUNITIES = 80, 8


def plot_survival(
    fit: Fit,
    communities: Iterable[Any] | None = None,
    method: str = "finite",
    ax: Any = None,
    *,
    width: float | None = None,
) -> Any:
    """Observed (dots) against modelled (lines) shares of nodes with at least each in-degree, a panel per community.

    Parameters
    ----------
    fit : Fit
    communities : list of labels, optional
        By default up to eight, the worst-fitted first: by the Kolmogorov-Smirnov distance times the square root of the
        size, since small communities differ by chance. An empty list gives the whole graph.
    method : {"finite", "paper"}
        The model's own graphs, or the published distribution.
    ax : matplotlib axes, a list of them, or an empty figure, optional
        If there is only one, all communities share it.
    width : float, optional
        Of the figure, in inches, as in :func:`plot_sweep`.

    Returns
    -------
    matplotlib axes
        The first panel. Its ``figure`` holds them all.

    See Also
    --------
    plot_ages

    Examples
    --------
    >>> fit = ncg.PricePareto.fit(ncg.PricePareto(2, 5, 0.5).sample(1000, seed=1))
    >>> sorted(panel.get_title() for panel in ncg.plot_survival(fit).figure.axes)
    ['community 0', 'community 1']
    """
    g, method = _checked(fit).graph, one_of("method", method, ("finite", "paper"))
    indices: list[Any] = _worst(fit) if communities is None else [_index(fit, label) for label in communities]
    panels = Panels(len(indices := indices or [None]), ax, width)
    shared, titles = len(panels.axes) < len(indices), []
    legend: dict[str, Any] = {}
    modelled = "model" if method == "finite" else "published distribution"
    for place, index in enumerate(indices):
        observed, *runs = (
            run.in_degree if index is None else run.member_degree[run.community == index]
            for run in [fit._summary, *(fit.replica_summaries if method == "finite" else ())]
        )
        panel, colour = panels.axes[0 if shared else place], COLOURS[place * shared % len(COLOURS)]
        marker = "os"[shared and place >= len(COLOURS)]
        (dots,) = panel.loglog(*_at_least(observed), marker, markersize=2.5, color=colour)
        if method == "finite":
            k, share = _at_least(np.concatenate(runs))
        else:
            k = np.arange(1, 2 * observed.max() + 2)
            share = fit.model.degree_distribution(len(g), index, method).sf(k - 1e-9)
        shown = share > 0.3 / len(observed)
        (line,) = panel.loglog(k[shown], share[shown], color=colour if shared else COLOURS[1], linewidth=1.1)
        titles.append(_title(fit, index))
        legend |= {titles[-1]: dots} if shared else {"observed": dots, modelled: line}
    titles = [f"dots: observed; lines: {modelled}"] if shared else titles
    return panels.finish("citations", "share cited at\nleast so often", titles, legend)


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
    """Every plot that applies to the fit."""
    if "time" not in fit.graph.node_data:
        plot_survival(fit, ax=figure)
        return
    figure.set_size_inches(12, 4.5)
    degrees, ages = figure.subplots(1, 2)
    plot_survival(fit, ax=degrees)
    plot_ages(fit, ages)


def _worst(fit: Fit) -> list[int]:
    misfit = np.array([row["ks"] * row["nodes"] ** 0.5 for row in fit.table()[:-1]])
    return np.argsort(-misfit, kind="stable")[:MOST_COMMUNITIES].tolist()


def _title(fit: Fit, index: int | None) -> str:
    if index is None or fit.labels == (0,):
        return "whole graph"
    label = fit.labels[index]
    return literal(fill(label, 22) if isinstance(label, str) else f"community {label}")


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
