"""Build a graph from an edge table and a label table."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..basics.parameters import Array, refuse
from ..errors import ParameterError
from ..graph.citation_graph import UNLABELLED, CitationGraph, edgeless
from ..graph.intake import from_edges
from ..graph.labels import with_labels
from .layout import plain
from .names import ending
from .tables import Table, integers_if_all, pa, pc

CITING = (
    "citing",
    "citingid",
    "citingpaper",
    "citingpaperid",
    "source",
    "sourceid",
    "src",
    "from",
    "fromnodeid",
    "node1",
    "u",
)
CITED = ("cited", "citedid", "citedpaper", "citedpaperid", "target", "targetid", "dst", "to", "tonodeid", "node2", "v")
NODE = ("id", "node", "nodeid", "paper", "paperid", "vertex", "name", "doi")
LABEL = ("community", "cluster", "class", "category", "block", "modularityclass", "group", "field", "subject")
GEPHI_OWN = ("label", "timeset")  # Gephi's "Label" is a node's caption


def read_edges(path: Path, reverse: bool, columns: Any, header: bool | None) -> tuple[Any, Any]:
    """The citing and the cited ids. An undirected edge is listed both ways."""
    if columns is not None and not (isinstance(columns, list | tuple) and len(columns) == 2):
        refuse("columns", "two names or positions: the citing and the cited column", columns)
    table = Table(path, [*CITING, *CITED, *(plain(name) for name in columns or () if isinstance(name, str))], header)
    citing, cited = table.first_of(CITING), table.first_of(CITED)
    if columns is not None:
        citing, cited = map(table.find, columns)
    elif citing is None or cited is None:
        if table.header and table.width > 2:
            table.fail(f"it is unclear which of {table.header} hold the edges; give the citing and the cited column")
        citing, cited = table.find(0), table.find(1)
        reverse = reverse or ending(path) == ".cites" or citing == table.first_of(CITED)  # LINQS lists the cited first
    kind = table.first_of(["type"])
    sources, targets, *kinds = table.read([citing, cited] + ([] if kind is None else [kind]), required=2)
    if reverse:
        sources, targets = targets, sources
    if any(comment.replace(" ", "").startswith("%sym") for comment in table.comments):  # KONECT
        return _joined(sources, targets), _joined(targets, sources)
    if kinds:  # Gephi
        both = pc.equal(pc.utf8_lower(kinds[0].cast(pa.string())), "undirected")
        return _joined(sources, targets.filter(both)), _joined(targets, sources.filter(both))
    return sources, targets


def read_labels(path: Path, column: str | int | None, header: bool | None) -> tuple[Table, Any, Any]:
    """The table, its node ids and their labels."""
    table = Table(path, [*NODE, *LABEL, *GEPHI_OWN, *([plain(column)] if isinstance(column, str) else [])], header)
    node = table.first_of(NODE) or 0
    label = table.first_of(LABEL) if column is None else table.find(column)
    if label is None and table.header and table.width > 2:
        others = [place for place, name in enumerate(table.header) if place != node and name not in ("", *GEPHI_OWN)]
        if len(others) != 1:
            table.fail(f"it is unclear which of {table.header} holds the community; give the label column")
        label = others[0]
    elif label is None:
        label = table.find(0 if node else -1)  # LINQS puts it after the features
    ids, labels = table.read([node, label], required=1)
    return table, ids, integers_if_all([labels])[0]


def assemble(sources: Any, targets: Any, labelled: tuple[Table, Any, Any] | None) -> CitationGraph:
    """Nodes come in the label table's order. Other numbers follow by value, other text as it comes up."""
    listed = [] if labelled is None else [labelled[1]]
    parts = integers_if_all([*listed, sources, targets])
    names, codes = _number(_joined(*parts))
    ordered, first = len(codes) - 2 * len(sources), np.full(len(names), len(codes))
    first[codes[:ordered][::-1]] = np.arange(ordered)[::-1]
    order = np.argsort(first, kind="stable")
    position = np.empty(len(names), np.int32)
    position[order] = np.arange(len(names))
    ids = names[order]
    numbered = not len(ids) or (ids.dtype != object and (ids == np.arange(len(ids))).all())
    ends = codes[ordered:] if (order[1:] > order[:-1]).all() else position[codes[ordered:]]
    g = from_edges(len(ids), ends[: len(sources)], ends[len(sources) :], None if numbered else ids)
    return g if labelled is None else _labelled(g, labelled[0], position[codes[:ordered]], labelled[2])


def _labelled(g: CitationGraph, table: Table, nodes: Array, labels: Any) -> CitationGraph:
    encoded = labels.combine_chunks().dictionary_encode()
    distinct = with_labels(edgeless(np.zeros(len(encoded.dictionary) + 1)), [*encoded.dictionary.to_pylist(), None])
    found = distinct.community[encoded.indices.fill_null(-1).to_numpy()]
    community = np.full(len(g), UNLABELLED, np.int32)
    community[nodes] = found
    for row in np.flatnonzero(community[nodes] != found)[:1]:
        table.fail(f"the node {g.node_names()[nodes[row]]!r} has two different labels")
    if g.number_of_edges() and not len(nodes):
        table.fail("it lists no node")
    if g.number_of_edges() and min(g.indices.min(), g.sources().min()) > nodes.max():
        table.fail(f"none of its ids, such as {g.node_names()[0]!r}, is in an edge, such as {g.node_names()[-1]!r}")
    names = distinct.labels or ()
    numbered = (community != UNLABELLED).all() and all(type(name) is int and 0 <= name < len(g) for name in names)
    if numbered and g.ids is None:
        return replace(g, community=np.array(names, np.int32)[community], labels=None)
    return replace(g, community=community, labels=names)


def _number(ids: Any) -> tuple[Array, Array]:
    """The distinct ids, and the place of each id among them."""
    if pa.types.is_integer(ids.type):
        values = ids.to_numpy()
        if values.min(initial=0) < 0 or values.max(initial=0) > 8 * len(values):
            return np.unique(values, return_inverse=True)
        present = np.zeros(values.max(initial=0) + 1, bool)  # small numbers need no sorting
        present[values] = True
        return np.flatnonzero(present), (present.cumsum(dtype=np.int32) - 1)[values]
    encoded = ids.combine_chunks().dictionary_encode()
    # A data frame turns a column of whole numbers into decimals once it has a gap.
    decimals = encoded.dictionary.filter(pc.ends_with(encoded.dictionary, ".0"))
    twins = pc.utf8_slice_codeunits(decimals, 0, -2)
    for twin in twins.filter(pc.is_in(twins, encoded.dictionary))[:1].to_pylist():
        raise ParameterError(f"the ids {twin} and {twin}.0 may be one node or two; write whole numbers one way")
    return encoded.dictionary.to_numpy(zero_copy_only=False), encoded.indices.to_numpy()


def _joined(*columns: Any) -> Any:
    return pa.chunked_array(
        [chunk for column in columns for chunk in column.cast(columns[0].type).chunks], columns[0].type
    )
