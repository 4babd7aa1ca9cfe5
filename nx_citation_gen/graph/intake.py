"""From users' graphs to arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from ..basics.arrays import read_only, row_bounds, stable_order
from ..basics.columns import column_of, padded
from ..basics.parameters import Array
from ..errors import ParameterError
from ..truth.attributes import truth_columns
from ..truth.truth import NO_COMMUNITY, Truth
from .chronology import oldest_first
from .citation_graph import CitationGraph
from .counts import first_citations
from .labels import checked_graph, node_columns, nodes_of, numbered_for_model, truth_of
from .selection import select
from .tabular import edges_of_matrix, edges_of_table, is_edge_table, is_sparse_matrix


def as_citation_graph(
    G: Any, community: Any = "community", *, directed: bool = True, columns: bool = True
) -> CitationGraph:
    """Arrays for a NetworkX or igraph graph, a `CitationGraph`, a pandas table of edges or a sparse matrix.

    `community` is as in `truth_of`. Unless `directed` is required, an undirected edge counts as a citation each way.
    A caller that needs no `columns` spares the time that collecting them from a NetworkX graph takes.
    """
    if directed and not is_directed(G):
        raise ParameterError("the graph must be directed, from the citing node to the cited one; got an undirected one")
    if is_sparse_matrix(G):
        sources, targets, edge_data = edges_of_matrix(G)
        G = from_edges(G.shape[0], sources, targets, edge_data=edge_data)
    elif is_edge_table(G):
        nodes, sources, targets, edge_data = edges_of_table(G, community)
        G = from_edges(len(nodes), sources, targets, _ids(nodes), edge_data=edge_data)
    if isinstance(G, CitationGraph):
        truth = truth_of(G, community)
        return G if truth is G.truth else replace(G, truth=truth, node_data=_without_truth(G.node_data))
    ids, of_nodes = _ids(nodes_of(G)), node_columns(G, truth_only=not columns)
    fields = {"truth": truth_of(G, community, of_nodes), "node_data": _without_truth(of_nodes)}
    return _from_networkx(G, ids, columns, **fields) if isinstance(G, nx.Graph) else _from_igraph(G, ids, **fields)


def as_initial_graph(G: Any, count: int, names: tuple[Any, ...] | None) -> CitationGraph:
    g = numbered_for_model(oldest_first(as_citation_graph(G)), count, "initial_graph", names)
    if g.truth.outliers is not None:
        raise ParameterError(
            f"every node of initial_graph needs a community; {g.truth.outliers.sum():,} of {len(g):,} are outliers"
        )
    return replace(simple_if_possible(g), initial_nodes=len(g))


def carried_over(initial: CitationGraph, g: CitationGraph) -> CitationGraph:
    """A graph that grew from `initial`, with the overlap, levels and edge columns that growth takes no account of."""
    edge_data = {name: padded(column, g.number_of_edges()) for name, column in initial.edge_data.items()}
    truth = g.truth if initial.truth.plain else initial.truth.continued(g.truth)
    return g.unchecked_copy(truth=truth, edge_data=edge_data | dict(g.edge_data))


def is_directed(G: Any) -> bool:
    """A symmetric matrix is an undirected graph."""
    if is_sparse_matrix(G):
        square = G.shape == G.shape[::-1] and len(G.shape) == 2
        return not (square and G.count_nonzero() > np.count_nonzero(G.diagonal()) and not (G != G.T).count_nonzero())
    return isinstance(G, CitationGraph) or is_edge_table(G) or checked_graph(G).is_directed()


def from_edges(N: int, sources: Array, targets: Array, ids: Array | None = None, **fields: Any) -> CitationGraph:
    """A graph that is unlabelled unless `fields` say otherwise. Each node's references keep their order."""
    if (sources[1:] < sources[:-1]).any():
        order = stable_order(sources)
        targets = targets[order]
        fields["edge_data"] = {name: column[order] for name, column in fields.get("edge_data", {}).items()}
    indptr = row_bounds(np.bincount(sources, minlength=N))
    fields.setdefault("truth", Truth(np.full(N, NO_COMMUNITY, np.int32)))
    return simple_if_possible(CitationGraph(indptr=indptr, indices=targets, ids=ids, multigraph=True, **fields))


def simple_if_possible(g: CitationGraph) -> CitationGraph:
    """A multigraph stays one only if it does repeat a citation."""
    return replace(g, multigraph=g.multigraph and not first_citations(g).all())


def simple_graph_on(g: CitationGraph, sources: Array, targets: Array) -> CitationGraph:
    """These edges, less loops and repeats, between the nodes of `g` in their communities."""
    h = from_edges(len(g), sources, targets, g.ids, truth=g.truth)
    return replace(select(h, edges=(h.sources() != h.indices) & first_citations(h)), multigraph=False)


def _from_networkx(G: nx.Graph, ids: Array | None, columns: bool, **fields: Any) -> CitationGraph:
    rows, multigraph = [row for _, row in G.adjacency()], G.is_multigraph()

    def edge_attributes() -> Iterator[dict[Any, Any]]:
        by_target = chain.from_iterable(row.values() for row in rows)
        return chain.from_iterable(keys.values() for keys in by_target) if multigraph else by_target

    if columns and any(edge_attributes()):
        edges = list(edge_attributes())
        names = [name for name in dict.fromkeys(chain.from_iterable(edges)) if type(name) is str]
        fields["edge_data"] = {name: [edge.get(name) for edge in edges] for name in names}
    references = [[target for target, keys in row.items() for _ in keys] for row in rows] if multigraph else rows
    indptr, targets = row_bounds(np.fromiter(map(len, references), np.int64)), chain.from_iterable(references)
    position = {} if ids is None else {node: index for index, node in enumerate(G)}
    indices = np.fromiter(targets if ids is None else map(position.__getitem__, targets), np.int32, indptr[-1])
    return CitationGraph(indptr=indptr, indices=read_only(indices), ids=ids, multigraph=multigraph, **fields)


def _from_igraph(G: Any, ids: Array | None, **fields: Any) -> CitationGraph:
    edges = np.fromiter(chain.from_iterable(G.get_edgelist()), np.int32).reshape(-1, 2)
    edge_data = {name: column_of(G.es[name]) for name in G.es.attributes()}
    if not G.is_directed():
        mirrored = edges[:, 0] != edges[:, 1]  # a loop is held once
        edges = np.concatenate([edges, edges[mirrored, ::-1]])
        edge_data = {name: np.append(column, column[mirrored]) for name, column in edge_data.items()}
    return from_edges(G.vcount(), edges[:, 0], edges[:, 1], ids, edge_data=edge_data, **fields)


def _without_truth(columns: Mapping[str, Any]) -> dict[str, Any]:
    taken = truth_columns(columns)
    return {name: column for name, column in columns.items() if name not in taken}


def _ids(nodes: list[Any]) -> Array | None:
    return None if nodes == list(range(len(nodes))) else np.fromiter(nodes, object, len(nodes))
