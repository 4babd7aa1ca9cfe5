"""From users' graphs to arrays."""

from dataclasses import replace
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from ..basics.columns import column_of
from ..basics.parameters import Array
from ..errors import ParameterError
from .chronology import oldest_first
from .citation_graph import UNLABELLED, CitationGraph
from .counts import first_citations, row_bounds
from .labels import checked_graph, node_labels, nodes_of, numbered_for_model, with_labels
from .tabular import edges_of_matrix, edges_of_table, is_edge_table, is_sparse_matrix


def as_citation_graph(G: Any, community: Any = "community", *, directed: bool = True) -> CitationGraph:
    """Arrays for a NetworkX or igraph graph, a `CitationGraph`, a pandas table of edges or a sparse matrix.

    `community` is a node attribute, labels by node or in the nodes' order, a list of sets, or None for one
    community. Unless `directed` is required, an undirected edge counts as a citation each way.
    """
    if directed and not is_directed(G):
        raise ParameterError("the graph must be directed, from the citing node to the cited one; got an undirected one")
    if is_sparse_matrix(G):
        G = from_edges(G.shape[0], *edges_of_matrix(G))
    elif is_edge_table(G):
        nodes, sources, targets = edges_of_table(G, community)
        G = from_edges(len(nodes), sources, targets, _ids(nodes))
    if isinstance(G, CitationGraph) and isinstance(community, str) and community == "community":
        return G
    g = G if isinstance(G, CitationGraph) else _from_networkx(G) if isinstance(G, nx.Graph) else _from_igraph(G)
    return with_labels(g, None if community is None else node_labels(G, community))


def as_initial_graph(G: Any, count: int, names: tuple[Any, ...] | None) -> CitationGraph:
    g = numbered_for_model(oldest_first(as_citation_graph(G)), count, "initial_graph", names)
    return replace(simple_if_possible(g), initial_nodes=len(g))


def is_directed(G: Any) -> bool:
    """A symmetric matrix is an undirected graph."""
    if is_sparse_matrix(G):
        square = G.shape == G.shape[::-1] and len(G.shape) == 2
        return not (square and G.count_nonzero() > np.count_nonzero(G.diagonal()) and not (G != G.T).count_nonzero())
    return isinstance(G, CitationGraph) or is_edge_table(G) or checked_graph(G).is_directed()


def from_edges(N: int, sources: Array, targets: Array, ids: Array | None = None, **fields: Any) -> CitationGraph:
    """A graph that is unlabelled unless `fields` say otherwise. Each node's references keep their order."""
    if (sources[1:] < sources[:-1]).any():
        targets = targets[_stable_order(sources)]
    indptr = row_bounds(np.bincount(sources, minlength=N))
    fields = {"community": np.full(N, UNLABELLED, np.int32)} | fields
    return simple_if_possible(CitationGraph(indptr=indptr, indices=targets, ids=ids, multigraph=True, **fields))


def simple_if_possible(g: CitationGraph) -> CitationGraph:
    """A multigraph stays one only if it does repeat a citation."""
    return replace(g, multigraph=g.multigraph and not first_citations(g).all())


def without_edges(g: CitationGraph, dropped: Array) -> CitationGraph:
    if not dropped.any():
        return g
    before = np.searchsorted(np.flatnonzero(dropped), g.indptr)
    return replace(g, indptr=g.indptr - before, indices=g.indices[~dropped])


def simple_graph_on(g: CitationGraph, sources: Array, targets: Array) -> CitationGraph:
    """These edges, less loops and repeats, between the nodes of `g` in their communities."""
    h = from_edges(len(g), sources, targets, g.ids, community=g.community, labels=g.labels)
    return replace(without_edges(h, (h.sources() == h.indices) | ~first_citations(h)), multigraph=False)


def _from_networkx(G: nx.Graph) -> CitationGraph:
    nodes, rows = list(G), [row for _, row in G.adjacency()]
    if G.is_multigraph():
        rows = [[target for target, keys in row.items() for _ in keys] for row in rows]
    ids, targets = _ids(nodes), chain.from_iterable(rows)
    position = {} if ids is None else {node: index for index, node in enumerate(nodes)}
    indices = np.fromiter(targets if ids is None else map(position.__getitem__, targets), np.int32)
    indptr = row_bounds(np.fromiter(map(len, rows), np.int64))
    rows = [attributes for _, attributes in G.nodes(data=True)]
    names = [name for name in dict.fromkeys(chain.from_iterable(rows)) if type(name) is str and name != "community"]
    return CitationGraph(
        indptr=indptr,
        indices=indices,
        community=np.zeros(len(nodes), np.int32),
        ids=ids,
        node_data={name: column_of(row.get(name) for row in rows) for name in names},
        multigraph=G.is_multigraph(),
    )


def _from_igraph(G: Any) -> CitationGraph:
    edges = np.fromiter(chain.from_iterable(checked_graph(G).get_edgelist()), np.int32).reshape(-1, 2)
    if not G.is_directed():
        edges = np.concatenate([edges, edges[edges[:, 0] != edges[:, 1], ::-1]])  # a loop is held once
    columns = {name: G.vs[name] for name in G.vs.attributes() if name not in ("name", "community")}
    return replace(from_edges(G.vcount(), edges[:, 0], edges[:, 1], _ids(nodes_of(G))), node_data=columns)


def _stable_order(nodes: Array) -> Array:
    """NumPy sorts values several times faster than it finds a stable order, so the places are packed into them."""
    if len(nodes) >= 2**32:
        return np.argsort(nodes, kind="stable")
    packed = nodes.astype(np.int64) << 32
    packed |= np.arange(len(nodes), dtype=np.int64)
    packed.sort()
    return np.bitwise_and(packed, np.int64(2**32 - 1), out=packed)


def _ids(nodes: list[Any]) -> Array | None:
    return None if nodes == list(range(len(nodes))) else np.fromiter(nodes, object, len(nodes))
