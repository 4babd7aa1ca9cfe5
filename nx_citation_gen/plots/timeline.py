"""A graph in time."""

from typing import Any

import networkx as nx
import numpy as np

from ..basics.parameters import Array, whole_number
from ..graph.chronology import as_numbers
from ..graph.citation_graph import CitationGraph
from ..graph.intake import as_citation_graph
from ..model.fitting.dating import with_times
from .axes import axes_or_new, literal
from .drawing import draw_graph


def plot_timeline(
    G: Any, community: Any = "community", max_edges: int = 3000, ax: Any = None, *, time: Any = None
) -> Any:
    """The graph in time, one coloured lane per community, with area by in-degree.

    Without times the nodes stand in the graph's order, which is that of arrival only if the graph was generated.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
    community : str, mapping or list of sets, default "community"
        Where the labels are.
    max_edges : int, default 3000
        Larger graphs show an even sample of this many edges.
    ax : matplotlib axes, optional
    time : str or mapping, optional
        As for a fit. By default the node attribute ``"time"``, if there is one. Undated nodes are not shown.

    See Also
    --------
    plot_ages, plot_ring

    Examples
    --------
    >>> ncg.plot_timeline(ncg.PricePareto(3, 2, 0.5).sample(100, seed=1)).get_xlabel()
    'order of arrival'
    """
    g, max_edges = (
        with_times(as_citation_graph(G, community, directed=False), time, []),
        whole_number("max_edges", max_edges),
    )
    ax, random = axes_or_new(ax), np.random.default_rng(0)
    heights = g.community + random.uniform(-0.35, 0.35, len(g))
    along, meaning = _horizontal_places(G, g, random)
    draw_graph(ax, g, np.column_stack([along, heights]), max_edges, (10, 210), edgecolors="white", linewidths=0.3)
    lanes = range(g.community.max(initial=-1) + 1)
    if len(lanes) <= 25:
        ax.set_yticks(lanes, [literal(str(lane if g.labels is None else g.labels[lane])) for lane in lanes])
    ax.set(xlabel=meaning, ylabel="community" if g.truth.further is None else "first community")
    return ax


def _horizontal_places(G: Any, g: CitationGraph, random: np.random.Generator) -> tuple[Array, str]:
    if "time" not in g.node_data:
        return np.arange(len(g)), "order of arrival" if _generated(G, g) else "position in the list of nodes"
    times = as_numbers(g.node_data["time"])
    gaps, undated = np.diff(np.unique(times[~np.isnan(times)])), np.isnan(times).sum()
    spread = random.uniform(-0.45, 0.45, len(g)) * (gaps.min() if len(gaps) else 0)  # so that ties hide nothing
    meaning = "year" if g.node_data["time"].dtype.kind == "M" else "time"
    return times + spread, meaning + f" ({undated:,} undated nodes are not shown)" * bool(undated)


def _generated(G: Any, g: CitationGraph) -> bool:
    """Whether a model made all the nodes, and they are still in its order."""
    if isinstance(G, CitationGraph):
        return G.model is not None and not G.initial_nodes
    about = G.graph if isinstance(G, nx.Graph) else G.attributes() if hasattr(G, "attributes") else ()
    return "model" in about and "initial_nodes" not in about and g.ids is None
