"""Drawings of a graph: in time, and on the ring of topic space."""

from typing import Any

import networkx as nx
import numpy as np

from ..basics.parameters import Array, whole_number
from ..errors import ParameterError
from ..graph.chronology import as_numbers
from ..graph.citation_graph import CitationGraph
from ..graph.intake import as_citation_graph
from ..model.fitting.dating import with_times
from .axes import MOST_CURVES, axes_or_new, literal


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
    _draw(ax, g, places, max_edges, (6, 156), linewidths=0)
    ax.set(aspect="equal", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
    ax.set_axis_off()
    return ax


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
    g = with_times(as_citation_graph(G, community, directed=False), time, [])
    max_edges = whole_number("max_edges", max_edges)
    ax, random = axes_or_new(ax), np.random.default_rng(0)
    heights = g.community + random.uniform(-0.35, 0.35, len(g))
    along, meaning = _horizontal_places(G, g, random)
    _draw(ax, g, np.column_stack([along, heights]), max_edges, (10, 210), edgecolors="white", linewidths=0.3)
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


def _draw(ax: Any, g: CitationGraph, places: Array, max_edges: int, areas: tuple[float, float], **outline: Any) -> None:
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
