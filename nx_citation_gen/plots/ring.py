"""A topic-space graph on its ring."""

from typing import Any

import numpy as np

from ..basics.parameters import whole_number
from ..errors import ParameterError
from ..graph.intake import as_citation_graph
from .axes import axes_or_new
from .drawing import draw_graph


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
    g, max_edges = as_citation_graph(G, directed=False), whole_number("max_edges", max_edges)
    if "place" not in g.node_data:
        raise ParameterError("the graph's nodes have no 'place'; make a topic-space graph with latent=True")
    angle, radius = 2 * np.pi * g.node_data["place"], np.sqrt(np.linspace(0.25, 1, len(g)))
    ax, places = axes_or_new(ax), np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
    draw_graph(ax, g, places, max_edges, (6, 156), linewidths=0)
    ax.set(aspect="equal", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    ax.set_axis_off()
    return ax
