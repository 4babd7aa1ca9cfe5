"""From arrays to the graphs of NetworkX, igraph and SciPy."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..core import memory
from ..core.parameters import refuse

if TYPE_CHECKING:
    import igraph
    import scipy.sparse

    from .citation_graph import CitationGraph

OUR_GRAPH_ATTRIBUTES = ("model", "initial_nodes")


def allows_repeats(create_using: Any) -> bool:
    """Whether `create_using` asks for a multigraph. It is checked and left untouched."""
    if create_using is None:
        return False
    kind = create_using if isinstance(create_using, type) else type(create_using)
    if not issubclass(kind, nx.Graph) or getattr(create_using, "frozen", False):
        refuse("create_using", "a NetworkX graph class, or an instance that is not frozen", create_using)
    return issubclass(kind, nx.MultiGraph)


def networkx_form(multigraph: bool) -> str:
    return "a NetworkX multigraph" if multigraph else "a NetworkX graph"


def graph_attributes(g: CitationGraph) -> dict[str, Any]:
    """Only strings and plain numbers, which every file format of NetworkX can hold."""
    attributes: dict[str, Any] = {} if g.model is None else {"model": g.model.to_json()}
    if g.initial_nodes:
        attributes["initial_nodes"] = g.initial_nodes
    return attributes


def to_networkx(g: CitationGraph, create_using: Any) -> nx.Graph:
    if create_using is None:
        create_using = nx.MultiDiGraph if g.multigraph else nx.DiGraph
    memory.require(networkx_form(allows_repeats(create_using)), len(g), g.number_of_edges())
    G = create_using() if isinstance(create_using, type) else nx.empty_graph(0, create_using)
    G.graph.update(graph_attributes(g))
    with _collector_paused():
        names = g.node_names()
        nodes = names.tolist()
        attributes = [{} if label is None else {"community": label} for label in g.node_labels()]
        if type(G) in (nx.DiGraph, nx.Graph):
            G._node.update(zip(nodes, attributes, strict=True))
            _fill_adjacency(G, nodes, g.out_degree().tolist(), names[g.indices].tolist(), g.ids is None)
        else:
            G.add_nodes_from(zip(nodes, attributes, strict=True))
            G.add_edges_from(zip(names[g.sources()].tolist(), names[g.indices].tolist(), strict=True))
    return G


def _fill_adjacency(G: nx.Graph, nodes: list[Any], lengths: list[int], cited: list[Any], numbered: bool) -> None:
    """What `add_edges_from` does for the plain classes, at a third of the cost."""
    forward: list[dict[Any, Any]] = [{} for _ in nodes]
    G._adj.update(zip(nodes, forward, strict=True))
    backward, backward_by_node = forward, G._adj
    if G.is_directed():
        backward, backward_by_node = [{} for _ in nodes], G._pred
        backward_by_node.update(zip(nodes, backward, strict=True))
    citers = backward if numbered else backward_by_node  # a list is the faster look-up
    targets = iter(cited)
    for node, references, length in zip(nodes, forward, lengths, strict=True):
        for target in islice(targets, length):
            references[target] = citers[target][node] = {}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Millions of new dicts would set off the garbage collector again and again, to find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def copy_attributes(source: Any, G: nx.Graph) -> None:
    """Give the part of `G` that came from `source` its graph, node and edge attributes."""
    if not isinstance(source, nx.Graph):
        return
    G.graph.update({key: value for key, value in source.graph.items() if key not in OUR_GRAPH_ATTRIBUTES})
    G.add_nodes_from(source.nodes(data=True))
    if G.is_multigraph() and source.is_multigraph():
        G.remove_edges_from(source.edges())
        G.add_edges_from(source.edges(keys=True, data=True))
    elif G.is_multigraph():
        G.remove_edges_from(source.edges())
        G.add_edges_from(source.edges(data=True))
    else:
        G.add_edges_from(edge for edge in source.edges(data=True) if edge[2])


def bare_igraph(g: CitationGraph, directed: bool) -> igraph.Graph:
    """Only the edges. Undirected, those between the same two nodes become one."""
    import igraph

    memory.require("an igraph graph", len(g), g.number_of_edges())
    # igraph reads an iterator of pairs several times faster than a NumPy array.
    graph = igraph.Graph(len(g), zip(g.sources().data, g.indices.data, strict=True), directed)
    if not directed and not g.known_simple:
        graph.simplify(loops=False)
    return graph


def to_igraph(g: CitationGraph) -> igraph.Graph:
    graph = bare_igraph(g, directed=True)
    for name, value in graph_attributes(g).items():
        graph[name] = value
    graph.vs["community"] = g.node_labels()
    if g.ids is not None:
        graph.vs["name"] = g.ids.tolist()
    return graph


def to_scipy(g: CitationGraph) -> scipy.sparse.csr_array:
    import scipy.sparse

    # SciPy sorts in place, so it gets copies; 32-bit indices where they fit, which scikit-learn requires.
    index = np.int32 if g.number_of_edges() < 2**31 else np.int64
    arrays = np.ones(g.number_of_edges(), np.int64), g.indices.astype(index), g.indptr.astype(index)
    matrix = scipy.sparse.csr_array(arrays, shape=(len(g), len(g)))
    matrix.sum_duplicates()
    return matrix
