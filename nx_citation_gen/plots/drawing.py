"""Draw a graph whose nodes have been given places."""

from typing import Any

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from .axes import MOST_CURVES


def draw_graph(
    ax: Any, g: CitationGraph, places: Array, max_edges: int, areas: tuple[float, float], **outline: Any
) -> None:
    """Nodes coloured by community, with `areas` from the uncited to the most cited, over an even sample of edges."""
    from matplotlib.collections import LineCollection

    colour, degree = g.community % MOST_CURVES, g.in_degree()
    shown = np.linspace(0, g.number_of_edges() - 1, min(g.number_of_edges(), max_edges), dtype=np.int64)
    ends = np.column_stack([g.sources()[shown], g.indices[shown]])
    colours = [f"C{index}" for index in colour[ends[:, 0]]]
    ink = float(np.interp(len(shown), (100, 2000), (0.8, 0.28)))  # the fewer the edges, the bolder
    ax.add_collection(LineCollection(places[ends], colors=colours, linewidths=ink, alpha=ink, zorder=1))
    area = np.interp(degree, (0, degree.max(initial=1)), areas)
    ax.scatter(*places.T, area, colour, cmap="tab10", vmin=-0.5, vmax=MOST_CURVES - 0.5, **outline)
