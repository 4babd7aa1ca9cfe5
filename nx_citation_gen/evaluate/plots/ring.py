"""A topic-space graph on its ring."""

from typing import Any

import numpy as np

from ...basics.parameters import whole
from ...errors import ParameterError
from ...graph.intake import as_citation_graph
from ..axes import MOST_CURVES, axes_or_new


def plot_ring(G: Any, max_edges: int = 5000, ax: Any = None) -> Any:
    """Each paper at its place on the ring, the oldest innermost, coloured by community, with area by in-degree.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        From the topic-space model, with ``latent=True``.
    max_edges : int, default 5000
        Larger graphs show an even sample of this many edges.
    ax : matplotlib axes, optional

    See Also
    --------
    topic_space_graph, plot_timeline

    Examples
    --------
    >>> ax = ncg.plot_ring(nx.topic_space_graph(500, 5, 4, 0.2, seed=1, latent=True))
    """
    g, max_edges = as_citation_graph(G, directed=False), whole("max_edges", max_edges)
    if "place" not in g.node_data:
        raise ParameterError("the graph's nodes have no 'place'; make a topic-space graph with latent=True")
    ax, degree = axes_or_new(ax), g.in_degree()
    from matplotlib.collections import LineCollection

    angle, radius = 2 * np.pi * g.node_data["place"], np.sqrt(np.linspace(0.25, 1, len(g)))
    points, colour = np.column_stack([radius * np.sin(angle), radius * np.cos(angle)]), g.community % MOST_CURVES
    shown = np.linspace(0, g.number_of_edges() - 1, min(g.number_of_edges(), max_edges), dtype=np.int64)
    ends = np.column_stack([g.sources()[shown], g.indices[shown]])
    colours = [f"C{index}" for index in colour[ends[:, 0]]]
    ax.add_collection(LineCollection(points[ends], colors=colours, linewidths=0.3, alpha=0.25, zorder=1))
    area = 6 + 150 * degree / max(degree.max(initial=0), 1)
    ax.scatter(*points.T, area, colour, cmap="tab10", vmin=-0.5, vmax=MOST_CURVES - 0.5, linewidths=0)
    ax.set(aspect="equal", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    ax.set_axis_off()
    return ax
