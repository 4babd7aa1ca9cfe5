"""Plots. Each draws on `ax`, or on a new figure, and returns the axes. They need the ``plot`` extra."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..basics.arrays import tail_sums
from ..basics.parameters import Array, refuse, whole
from ..core.model import Model
from ..errors import needs_extra
from ..fitting.result import Fit
from ..graph.intake import as_citation_graph

MOST_CURVES = 10  # as many as there are colours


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
    ax, g = _axes(ax), fit.graph
    largest = np.sort(np.argsort(-np.bincount(g.community), kind="stable")[:MOST_CURVES]).tolist()
    indices = largest if communities is None else [_index(fit, label) for label in communities]
    degree = g.in_degree()
    for index in indices or [None]:
        observed = degree if index is None else degree[g.community == index]
        k, share = _at_least(observed)
        name = "whole graph" if index is None else str(fit.labels[index])
        (dots,) = ax.loglog(k, share, "o", markersize=3, label=_literal(name))
        if method == "finite":
            runs = [ks if index is None else ks[labels == index] for labels, ks in fit.replica_degrees]
            k, share = _at_least(np.concatenate(runs))
        else:
            law, k = (fit.model.degree_distribution(len(g), index, method), np.arange(1, 2 * observed.max() + 2))
            share = law.sf(k - 1e-9)
        ax.loglog(k[share > 0.3 / len(observed)], share[share > 0.3 / len(observed)], color=dots.get_color())
    return _finish(ax, "in-degree k", "share of nodes with at least k")


def plot_expected_sequence(
    model: Model,
    N: int,
    communities: Iterable[int] | None = None,
    order: str = "arrival",
    method: str = "finite",
    ax: Any = None,
    **style: Any,
) -> Any:
    """Each community's expected in-degrees.

    Parameters
    ----------
    model : PricePareto or VigorDormancy
    N : int
    communities : list of ints, optional
        By default the first ten.
    order, method : str
        As in the model's `expected_degree_sequence`.
    ax : matplotlib axes, optional
    **style
        For the lines, as in matplotlib's `plot`.
    """
    ax = _axes(ax)
    for index in range(min(len(model.communities), MOST_CURVES)) if communities is None else communities:
        sequence = model.expected_degree_sequence(N, index, order, method)
        sequence[sequence < 1e-2] = np.nan  # the last nodes expect nothing, which a log scale cannot show
        ax.loglog(
            np.arange(len(sequence)) + 1, sequence, **{"label": f"community {index}", "color": f"C{index}"} | style
        )
    return _finish(ax, "order of arrival" if order == "arrival" else "rank", "expected in-degree")


def plot_timeline(G: Any, community: Any = "community", max_edges: int = 3000, ax: Any = None) -> Any:
    """The graph in the order of its nodes, one coloured lane per community, with area by in-degree.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
    community : str, mapping or list of sets, default "community"
        Where the labels are.
    max_edges : int, default 3000
        Larger graphs show an even sample of this many edges.
    ax : matplotlib axes, optional
    """
    ax, g = _axes(ax), as_citation_graph(G, community, directed=False)
    from matplotlib.collections import LineCollection

    nodes, degree = np.arange(len(g)), g.in_degree()
    places = np.column_stack([nodes, g.community + np.random.default_rng(0).uniform(-0.35, 0.35, len(g))])
    colours = np.array([f"C{index}" for index in range(MOST_CURVES)])[g.community % MOST_CURVES]
    shown = np.linspace(0, g.number_of_edges() - 1, min(g.number_of_edges(), whole("max_edges", max_edges)), dtype=int)
    ends = np.column_stack([g.sources()[shown], g.indices[shown]])
    ax.add_collection(LineCollection(places[ends], colors=colours[ends[:, 0]], linewidths=0.3, alpha=0.25, zorder=1))
    area = 10 + 200 * degree / max(degree.max(initial=0), 1)
    look = {"cmap": "tab10", "vmin": -0.5, "vmax": MOST_CURVES - 0.5, "edgecolors": "white", "linewidths": 0.3}
    ax.scatter(*places.T, area, g.community % MOST_CURVES, **look)
    lanes = range(g.community.max(initial=-1) + 1)
    if len(lanes) <= 25:
        ax.set_yticks(lanes, [_literal(str(lane if g.labels is None else g.labels[lane])) for lane in lanes])
    ax.set(xlabel="order of arrival", ylabel="community")
    return ax


def plot_sweep(table: Any, score: str = "ami", ax: Any = None) -> Any:
    """A score against realised mixing: the mean over the seeds, in a band from their lowest to highest.

    Parameters
    ----------
    table : pandas.DataFrame
        From :func:`sweep`, or read from its file. Failed rows are left out.
    score : str, default "ami"
        The column to plot.
    ax : matplotlib axes, optional
    """
    if score not in table.columns:
        refuse("score", "a column of the table", score)
    ax, columns = _axes(ax), list(table.columns)
    table = table.dropna(subset=[score])
    table = table.astype(dict.fromkeys(columns[: columns.index("seed")], str))
    varied = [name for name in columns[1 : columns.index("seed")] if table[name].nunique() > 1]
    along = "mu" if "mu" in varied else varied[-1] if varied else "generator"
    apart = [name for name in varied if name != along]  # each of their values gets its own curve
    generators, detectors = list(table["generator"].unique()), list(table["detector"].unique())
    for number, (key, rows) in enumerate(table.groupby(["generator", "detector", *apart], sort=False)):
        points = rows.groupby(along).agg(
            x=("mixing", "mean"), y=(score, "mean"), low=(score, "min"), high=(score, "max")
        )
        points = points.sort_values("x")
        name = ", ".join([*map(str, key[:2]), *(f"{n} = {value}" for n, value in zip(apart, key[2:], strict=True))])
        colour = f"C{number if apart or len(generators) == 1 else generators.index(key[0])}"
        dashes = ["-", "--", ":", "-."][detectors.index(key[1]) % 4]
        ax.plot(
            points["x"], points["y"], marker="o", markersize=3, linestyle=dashes, color=colour, label=_literal(name)
        )
        ax.fill_between(points["x"], points["low"], points["high"], color=colour, alpha=0.15, linewidth=0)
    return _finish(ax, "realised mixing", score.upper() if len(score) == 3 else score)


def _axes(ax: Any) -> Any:
    if ax is not None:
        return ax
    with needs_extra("plot"):
        from matplotlib import pyplot
    return pyplot.subplots(layout="constrained")[1]


def _finish(ax: Any, xlabel: str, ylabel: str) -> Any:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=False, fontsize="small")
    return ax


def _at_least(degrees: Array) -> tuple[Array, Array]:
    counts = np.bincount(degrees)
    k = np.flatnonzero(counts[1:]) + 1
    return k, tail_sums(counts)[k] / len(degrees)


def _index(fit: Fit, label: Any) -> int:
    if label not in fit.labels:
        refuse("each community", "one of fit.labels", label)
    return fit.labels.index(label)


def _literal(name: str) -> str:
    """Matplotlib reads dollar signs as mathematics, and hides a label that starts with an underscore."""
    return " " * name.startswith("_") + name.replace("$", r"\$")
