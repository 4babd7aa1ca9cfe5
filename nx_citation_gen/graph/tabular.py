"""The edges of a pandas table or a SciPy sparse matrix."""

import re
import sys
from typing import Any

import numpy as np

from ..basics import memory
from ..basics.parameters import Array, refuse
from ..errors import ParameterError
from ..files.column_names import CITED_BY, LISTS, WEIGHT, edge_columns, first_of, plain


def is_edge_table(G: Any) -> bool:
    return "pandas" in sys.modules and isinstance(G, sys.modules["pandas"].DataFrame)


def is_sparse_matrix(G: Any) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(G)


def edges_of_matrix(matrix: Any) -> tuple[Array, Array, dict[str, Array]]:
    """The edges' two ends, and their columns. Whole numbers count citations, as in `to_scipy`; others are weights."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        refuse("the shape of an adjacency matrix", "square", matrix.shape)
    entries = matrix.tocoo()
    values = entries.data.astype(float)
    for value in values[~(np.isfinite(values) & (values >= 0))][:1]:
        refuse("each entry of the matrix", "a number of citations or a weight, 0 or more", value)
    if (values != np.floor(values)).any():
        return entries.row[values > 0], entries.col[values > 0], {"weight": values[values > 0]}
    memory.require("arrays", matrix.shape[0], 4 * values.sum())
    return entries.row.repeat(values.astype(np.intp)), entries.col.repeat(values.astype(np.intp)), {}


def edges_of_table(table: Any, community: Any) -> tuple[list[Any], Array, Array, dict[str, Array]]:
    """The nodes, each edge's two positions among them, and the edges' other columns.

    Columns are found and nodes ordered as in a file.
    """
    import pandas

    if table.shape[1] < 2:
        refuse("a table of edges", "at least two columns wide", list(table.columns))
    header = [str(name) for name in table.columns]
    try:
        citing, cited, _ = edge_columns(header)
    except ParameterError:
        refuse("the table's columns", "two, or named citing and cited (or source and target)", list(table.columns))
    turned = bool(CITED_BY.fullmatch(plain(header[citing])))  # its rows may list the papers that cite one
    citing, cited = (cited, citing) if turned else (citing, cited)
    sources, targets = (table.iloc[:, place].reset_index(drop=True) for place in (citing, cited))
    papers = sources[:0]
    if targets.dtype == object and any(isinstance(cell, list | set | np.ndarray) for cell in targets):
        papers, targets = sources, targets.explode().dropna().infer_objects()  # each row lists a paper's references
        sources = sources.iloc[targets.index]
    ends = pandas.concat([part for part in (papers, sources, targets) if len(part)] or [sources], ignore_index=True)
    if ends.isna().any():
        raise ParameterError(f"every edge needs two ids; the table lacks {ends.isna().sum():,} of them")
    places, distinct = pandas.factorize(ends, sort=ends.dtype.kind in "iuf")
    own = [int(node) if isinstance(node, float) and node.is_integer() else node for node in distinct.tolist()]
    if {str(node) for node in own if type(node) is int} & set(own):
        raise ParameterError("the table has the same id as a number and as text; give both columns one type")
    named = (turned or bool(LISTS.fullmatch(plain(header[cited])))) and not len(papers)
    joined = re.compile(r"\[\]|\[['\"].*|.*\|.*" + "|.*[;, ].*" * named)
    cited_only = set(own) - set(sources.unique().tolist())
    for text in sorted(node for node in cited_only if isinstance(node, str) and joined.fullmatch(node))[:1]:
        refuse("each cited id", "one id or a list of them; split such text, or give its file to read_graph", text)
    nodes = list(dict.fromkeys([*_listed_nodes(own, community), *own]))
    position = {node: place for place, node in enumerate(nodes)}
    places = np.array([position[node] for node in own], np.int32)[places[len(papers) :]]
    # Where a row lists a paper's references, its other columns describe the paper and not an edge.
    others = [] if len(papers) else [place for place in range(table.shape[1]) if place not in (citing, cited)]
    if (
        (weight := first_of(WEIGHT, header)) is not None
        and weight in others
        and table.dtypes.iloc[weight].kind in "iuf"
    ):
        header[weight] = "weight"
    edge_data = {header[place]: table.iloc[:, place].to_numpy() for place in others}
    first, second = places[: len(sources)], places[len(sources) :]
    return (nodes, second, first, edge_data) if turned else (nodes, first, second, edge_data)


def _listed_nodes(own: list[Any], community: Any) -> list[Any]:
    """Labels also name the nodes that no edge has."""
    if hasattr(community, "items"):
        listed = list(community.keys())
        if own and (set(listed).isdisjoint(own) or _is_by_position(community, own)):
            refuse("community", f"indexed by the table's ids, such as {own[-1]!r}", community)
        return listed
    if isinstance(community, str) or not hasattr(community, "__len__"):
        return []
    if any(isinstance(group, set | frozenset | list | tuple | np.ndarray) for group in list(community)[:1]):
        return []
    if not all(type(node) is int and 0 <= node < len(community) for node in own):
        refuse("community", "a Series or mapping by id, since the table's ids are not positions in it", community)
    return list(range(len(community)))


def _is_by_position(labels: Any, own: list[Any]) -> bool:
    """A Series that still has its default index, beside ids that count from 1."""
    return type(getattr(labels, "index", None)).__name__ == "RangeIndex" and not set(labels.index) >= set(own)
