"""From arrays to the graphs of NetworkX, igraph and SciPy."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..basics import memory
from ..basics.columns import values_of
from ..basics.parameters import Array, refuse
from .protocol import GraphArrays

if TYPE_CHECKING:
    import igraph
    import scipy.sparse

OUR_GRAPH_ATTRIBUTES = ("model", "fingerprint", "repeats_allowed", "initial_nodes")
BLOCK = 1 << 19  # Ctrl-C waits for each step that runs in C, so none gets more items than this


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


def to_networkx(g: GraphArrays, create_using: Any) -> nx.Graph:
    if create_using is None:
        create_using = nx.MultiDiGraph if g.multigraph else nx.DiGraph
    memory.require(networkx_form(allows_repeats(create_using)), len(g), g.number_of_edges())
    G = create_using() if isinstance(create_using, type) else nx.empty_graph(0, create_using)
    G.graph.update(g.attributes())
    with _collector_paused() as was_collecting:
        names = g.node_names()
        nodes = names.tolist()
        attributes = [{} if label is None else {"community": label} for label in g.node_labels()]
        for name, column in g.node_data.items():
            for row, value in zip(attributes, values_of(column), strict=True):
                if value is not None:
                    row[name] = value
        if type(G) in (nx.DiGraph, nx.Graph):
            G._node.update(zip(nodes, attributes, strict=True))
            _fill_adjacency(G, g, names, was_collecting)
        else:
            G.add_nodes_from(zip(nodes, attributes, strict=True))
            for source, target in zip(_named(names, g.sources()), _named(names, g.indices), strict=True):
                G.add_edge(source, target)  # for multigraphs, several times faster than `add_edges_from`
    return G


def _fill_adjacency(G: nx.Graph, g: GraphArrays, names: Array, collecting: bool) -> None:
    """What `add_edges_from` does for the plain classes, at a fraction of the cost."""
    nodes = names.tolist()
    rows = _aged_dicts(len(g) * (1 + G.is_directed()), collecting and g.number_of_edges() > 50_000)
    forward, backward = rows[: len(g)], rows[len(rows) - len(g) :]
    G._adj.update(zip(nodes, forward, strict=True))
    if G.is_directed():
        G._pred.update(zip(nodes, backward, strict=True))
    citers = backward if g.ids is None else dict(zip(nodes, backward, strict=True))  # a list is the faster
    targets = _named(names, g.indices)
    for node, references, length in zip(nodes, forward, g.out_degree().tolist(), strict=True):
        for target in islice(targets, length):
            references[target] = citers[target][node] = {}


def _aged_dicts(count: int, worthwhile: bool) -> list[dict[Any, Any]]:
    """Empty dicts that have been through the collector's young generations.

    Once filled, those two passes would visit every edge. CPython watches a dict once it has held a container.
    """
    if not worthwhile:
        return [{} for _ in range(count)]
    dicts: list[dict[Any, Any]] = []
    block = max(BLOCK, count // 8 + 1)  # ten of these collections would set off a full one
    for start in range(0, count, block):
        dicts += [{0: dicts} for _ in range(min(block, count - start))]
        for row in dicts[start:]:
            row.clear()
        gc.collect(1)
    return dicts


def _named(names: Array, nodes: Array) -> Iterator[Any]:
    return chain.from_iterable(names[nodes[start : start + BLOCK]].tolist() for start in range(0, len(nodes), BLOCK))


@contextmanager
def _collector_paused() -> Iterator[bool]:
    """Millions of new dicts would set off the garbage collector again and again, to find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield was_enabled
    finally:
        if was_enabled:
            gc.enable()


def copy_attributes(source: Any, G: nx.Graph, renamed: Callable[[Any], Any] = lambda node: node) -> None:
    """Give the part of `G` that came from `source` its graph, node and edge attributes."""
    if not isinstance(source, nx.Graph):
        return
    G.graph.update({key: value for key, value in source.graph.items() if key not in OUR_GRAPH_ATTRIBUTES})
    G.add_nodes_from((renamed(node), data) for node, data in source.nodes(data=True))
    if G.is_multigraph():
        G.remove_edges_from((renamed(u), renamed(v)) for u, v in source.edges())
    elif not any(any(row.values()) for _, row in source.adjacency()):
        return
    keys = {"keys": True} if G.is_multigraph() and source.is_multigraph() else {}
    G.add_edges_from((renamed(u), renamed(v), *rest) for u, v, *rest in source.edges(data=True, **keys))


def bare_igraph(g: GraphArrays, directed: bool) -> igraph.Graph:
    """Only the edges. Undirected, those between the same two nodes become one."""
    import igraph

    memory.require("an igraph graph", len(g), g.number_of_edges())
    # igraph reads an iterator of pairs several times faster than a NumPy array.
    graph = igraph.Graph(len(g), zip(g.sources().data, g.indices.data, strict=True), directed)
    if not directed and not (g.in_time_order and g.simple):
        graph.simplify(loops=False)
    return graph


def to_igraph(g: GraphArrays) -> igraph.Graph:
    graph = bare_igraph(g, directed=True)
    for name, value in g.attributes().items():
        graph[name] = value
    for name, column in g.node_data.items():
        graph.vs[name] = values_of(column)
    graph.vs["community"] = g.node_labels()
    if g.ids is not None:
        graph.vs["name"] = g.ids.tolist()
    return graph


def to_scipy(g: GraphArrays) -> scipy.sparse.csr_array:
    import scipy.sparse

    # SciPy sorts in place, so it gets copies; 32-bit indices where they fit, which scikit-learn requires.
    index = np.int32 if g.number_of_edges() < 2**31 else np.int64
    arrays = np.ones(g.number_of_edges(), np.int64), g.indices.astype(index), g.indptr.astype(index)
    matrix = scipy.sparse.csr_array(arrays, shape=(len(g), len(g)))
    matrix.sum_duplicates()
    return matrix
