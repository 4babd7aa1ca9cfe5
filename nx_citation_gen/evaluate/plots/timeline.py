"""A graph in time."""

from typing import Any

import numpy as np

from ...basics.parameters import whole
from ...graph.intake import as_citation_graph
from ..axes import MOST_CURVES, axes_or_new, literal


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
    ax, g = axes_or_new(ax), as_citation_graph(G, community, directed=False)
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
        ax.set_yticks(lanes, [literal(str(lane if g.labels is None else g.labels[lane])) for lane in lanes])
    ax.set(xlabel="order of arrival", ylabel="community")
    return ax
