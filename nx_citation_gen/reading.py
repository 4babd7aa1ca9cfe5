"""Read a graph from any of the supported files."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from .basics.atomic import PathLike
from .core.generated import with_model
from .errors import ParameterError
from .files.archive import read_archive
from .files.names import ending, labels_beside
from .graph.citation_graph import UNLABELLED, CitationGraph
from .graph.intake import as_citation_graph, from_edges, simple_if_possible
from .graph.labels import with_labels


def read_graph(
    edges: PathLike,
    labels: PathLike | None = None,
    reverse: bool = False,
    *,
    columns: tuple[str | int, str | int] | None = None,
    label_column: str | int | None = None,
    header: bool | None = None,
) -> CitationGraph:
    """Read a citation graph and its communities. Tables need the ``files`` extra.

    Parameters
    ----------
    edges : path
        GraphML, GML, Pajek (``.net``), our ``.npz``, Parquet, or else a text table, which may be gzipped.
    labels : path, optional
        A table of node ids and communities. By default the one beside an edge table is read, if there is
        one: ``name.labels.ending``, LINQS's ``name.content``, or LFR's ``community.dat``.
    reverse : bool, default False
        The file lists the cited node first. LINQS's ``.cites`` files are read that way in any case.
    columns : pair of names or positions, optional
        The citing and the cited column. By default they are found by name, or are the first two.
    label_column : name or position, optional
        The label table's column of communities, or the node attribute in GraphML, GML and Pajek.
    header : bool, optional
        Whether the tables have a header, for the rare one where that cannot be seen.

    Returns
    -------
    CitationGraph
        Ids stay as written; they become integers only if all are plainly that. Loops and repeated edges are
        kept, and an undirected edge is held both ways.

    Raises
    ------
    ParameterError
        If a file is missing, damaged or ambiguous.
    """
    path = _existing(edges)
    labels = labels or labels_found_for(path)
    if not labels and not path.stat().st_size:  # with labels, it is a graph without edges
        raise ParameterError(f"cannot read {path}: it is empty")
    if ending(path) == ".npz" or ending(path) in GRAPH_READERS:
        g = (
            read_archive(path)
            if ending(path) == ".npz"
            else _read_with_networkx(path, None if labels else label_column)
        )
        if labels is not None:
            g = _with_label_table(g, _existing(labels), label_column, header)
        return _reversed(g) if reverse else g

    from .files.edge_lists import assemble, read_edges, read_labels

    if labels is None and label_column is not None:
        raise ParameterError(f"label_column = {label_column!r} needs a labels file, and none was given")
    labelled = None if labels is None else read_labels(_existing(labels), label_column, header)
    return assemble(*read_edges(path, reverse, columns, header), labelled)


def labels_found_for(edges: PathLike) -> Path | None:
    is_table = ending(edges) != ".npz" and ending(edges) not in GRAPH_READERS
    return labels_beside(edges) if is_table and labels_beside(edges).is_file() else None


def _read_gml(path: str) -> nx.Graph:
    G = nx.read_gml(path, label="id")  # the labels may be missing or repeated
    names = nx.get_node_attributes(G, "label")
    return nx.relabel_nodes(G, names) if len(set(names.values())) == len(G) else G


GRAPH_READERS = {".graphml": nx.read_graphml, ".gml": _read_gml, ".net": nx.read_pajek, ".pajek": nx.read_pajek}


def _read_with_networkx(path: Path, attribute: Any) -> CitationGraph:
    try:
        G = GRAPH_READERS[ending(path)](str(path))
    except Exception as error:  # each parser has errors of its own
        raise ParameterError(f"cannot read {path}: {error}") from None
    g = as_citation_graph(G, attribute or "community", directed=False)
    if attribute and (g.community == UNLABELLED).all():
        present = sorted({name for _, data in G.nodes(data=True) for name in data})
        raise ParameterError(f"cannot read {path}: its nodes have no attribute {attribute!r}, only {present}")
    if g.ids is not None and all(re.fullmatch(r"0|-?[1-9][0-9]*", str(name)) for name in G):
        numbers = [int(name) for name in G]
        g = replace(g, ids=None if numbers == list(range(len(g))) else np.fromiter(numbers, object))
    g = simple_if_possible(g)
    return with_model(g, G.graph) if G.is_directed() else g


def _with_label_table(g: CitationGraph, path: Path, column: Any, header: bool | None) -> CitationGraph:
    from .files.edge_lists import read_labels

    table, ids, labels = read_labels(path, column, header)
    by_id = dict(zip(map(str, ids.to_pylist()), labels.to_pylist(), strict=True))
    g = with_labels(g, [by_id.get(str(name)) for name in g.node_names()])
    if (g.community == UNLABELLED).all():
        table.fail("none of its ids is a node of the graph")
    return g


def _reversed(g: CitationGraph) -> CitationGraph:
    turned = from_edges(len(g), g.indices, g.sources())
    return replace(g, indptr=turned.indptr, indices=turned.indices, initial_nodes=0)


def _existing(path: PathLike) -> Path:
    if not Path(path).is_file():
        raise ParameterError(f"cannot read {path}: there is no such file")
    return Path(path).absolute()
