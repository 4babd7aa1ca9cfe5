"""From arrays to the graphs of NetworkX, igraph and SciPy."""

from __future__ import annotations

import gc
import numbers
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..basics import memory
from ..basics.columns import values_of
from ..basics.parameters import Array, refuse
from ..truth.attributes import to_attributes
from .protocol import GraphArrays

if TYPE_CHECKING:
    import igraph
    import scipy.sparse

OUR_GRAPH_ATTRIBUTES = ("model", "fingerprint", "repeats_allowed", "initial_nodes")
EDGE_ATTRIBUTE_BYTES = 150  # a dict that holds a float, beyond an empty one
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
    multigraph = g.multigraph if create_using is None else allows_repeats(create_using)
    N, edges = len(g), len(g.indices)
    memory.require(networkx_form(multigraph), N, edges, EDGE_ATTRIBUTE_BYTES * edges if g.edge_data else 0)
    if create_using is None:
        create_using = nx.MultiDiGraph if multigraph else nx.DiGraph
    G = create_using() if isinstance(create_using, type) else nx.empty_graph(0, create_using)
    G.graph.update(g.attributes())
    was_collecting = gc.isenabled()
    gc.disable()  # millions of new dicts would set off the garbage collector again and again, to find nothing
    try:
        names = g.node_names()
        nodes, sources, targets = names.tolist(), _sources(g, names), _named(names, g.indices)
        if type(G) in (nx.DiGraph, nx.Graph):
            G._node.update(zip(nodes, _node_attributes(g), strict=True))
            _fill_adjacency(G, g, nodes, sources, targets, was_collecting)
            return G
        G.add_nodes_from(zip(nodes, _node_attributes(g), strict=True))
        if g.edge_data:
            G.add_edges_from(zip(sources, targets, _edge_attributes(g), strict=True))
        else:
            for source, target in zip(sources, targets, strict=True):
                G.add_edge(source, target)  # for multigraphs, several times faster than `add_edges_from`
        return G
    finally:
        if was_collecting:
            gc.enable()


def _node_attributes(g: GraphArrays) -> list[dict[str, Any]]:
    if g.truth.plain and not g.node_data:
        return [{} if label is None else {"community": label} for label in g.truth.node_labels()]
    return _rows(to_attributes(g.truth) | {name: values_of(column) for name, column in g.node_data.items()})


def _edge_attributes(g: GraphArrays) -> Iterator[dict[str, Any]]:
    for start in range(0, len(g.indices), BLOCK):
        yield from _rows({name: values_of(column[start : start + BLOCK]) for name, column in g.edge_data.items()})


def _rows(columns: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """A dict for each row of the columns, without the missing values."""
    (name, values), *others = columns.items()
    rows = [{} if value is None else {name: value} for value in values]
    for name, values in others:
        for row, value in zip(rows, values, strict=True):
            if value is not None:
                row[name] = value
    return rows


def _fill_adjacency(
    G: nx.Graph, g: GraphArrays, nodes: list[Any], sources: Any, targets: Any, collecting: bool
) -> None:
    """What `add_edges_from` does for the plain classes, at a fraction of the cost."""
    sides = []
    for adjacency in (G._adj, G._pred) if G.is_directed() else (G._adj,):
        rows = _aged_dicts(len(nodes)) if collecting and len(g.indices) > 50_000 else [{} for _ in nodes]
        adjacency.update(zip(nodes, rows, strict=True))
        sides.append(rows if g.ids is None else adjacency)  # a list is the faster
    references, citers = sides[0], sides[-1]
    if g.edge_data:
        for source, target, attributes in zip(sources, targets, _edge_attributes(g), strict=True):
            references[source][target] = citers[target][source] = attributes
    else:
        for source, target in zip(sources, targets, strict=True):
            references[source][target] = citers[target][source] = {}


def _aged_dicts(count: int) -> list[dict[Any, Any]]:
    """Empty dicts that have been through the collector's young generations.

    Once filled, those two passes would visit every edge. CPython watches a dict once it has held a container.
    """
    dicts: list[dict[Any, Any]] = []
    block = max(BLOCK, count // 4 + 1)  # ten of these collections would set off a full one
    for start in range(0, count, block):
        dicts += [{0: dicts} for _ in range(min(block, count - start))]
        for row in dicts[start:]:
            row.clear()
        gc.collect(1)
    return dicts


def _sources(g: GraphArrays, names: Array) -> Iterable[Any]:
    return names.repeat(g.out_degree()).tolist() if len(g.indices) <= BLOCK else _named(names, g.sources())


def _named(names: Array, nodes: Array) -> Iterable[Any]:
    if len(nodes) <= BLOCK:
        return names.take(nodes).tolist()
    return chain.from_iterable(names[nodes[start : start + BLOCK]].tolist() for start in range(0, len(nodes), BLOCK))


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
    for name, values in to_attributes(g.truth).items():
        graph.vs[name] = values
    for name, column in g.edge_data.items():
        graph.es[name] = values_of(column)
    if g.ids is not None:
        graph.vs["name"] = g.ids.tolist()
    return graph


def to_scipy(g: GraphArrays, weight: str | None) -> scipy.sparse.csr_array:
    import scipy.sparse

    counted = weight is None or (weight == "weight" and weight not in g.edge_data)
    values = np.ones(g.number_of_edges(), np.int64) if counted else edge_weights(g, weight)
    # SciPy sorts in place, so it gets copies; 32-bit indices where they fit, which scikit-learn requires.
    index = np.int32 if g.number_of_edges() < 2**31 else np.int64
    matrix = scipy.sparse.csr_array((values, g.indices.astype(index), g.indptr.astype(index)), shape=(len(g), len(g)))
    matrix.sum_duplicates()
    return matrix


def edge_weights(g: GraphArrays, name: Any) -> Array:
    """A new array of an edge column's numbers. As in NetworkX, an edge without one has weight 1."""
    if not len(g.indices):
        return np.empty(0)
    if not isinstance(name, str) or name not in g.edge_data:
        refuse("weight", f"None, or one of the graph's edge attributes, {list(g.edge_data)}", name)
    column = g.edge_data[name]
    if column.dtype.kind not in "biuf":
        values = values_of(column)
        for value in (value for value in values if not isinstance(value, numbers.Real | np.bool_ | None)):
            refuse(f"each edge's {name!r}", "a number", value)
        column = np.array(values, float)
    return np.where(np.isnan(column), 1.0, column).astype(float, copy=False)
