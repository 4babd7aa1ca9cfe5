"""Hand a file to the reader of its format."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..basics.columns import values_of, whole_if_all
from ..errors import ParameterError
from .arrow import arrow_stream
from .contents import COMMUNITY, Choices, Contents, Nodes, with_nodes
from .edge_tables import read_edges
from .gexf import GexfReader
from .gml import read_gml
from .graphml import GraphmlReader
from .matrix_market import read_matrix_market
from .names import both_levels, compression, ending
from .node_tables import read_memberships, read_nodes
from .pajek import read_pajek, read_partition
from .source import unpacked, with_plain_line_ends
from .tables import ParquetTable, Table, TextTable

TABLES = ("text", "parquet")
GRAPH_READERS = {
    "graphml": lambda data: GraphmlReader().read(data),
    "gexf": lambda data: GexfReader().read(data),
    "gml": read_gml,
    "pajek": read_pajek,
    "matrix market": read_matrix_market,
}


def read_contents(path: Path, kind: str, choices: Choices) -> Contents:
    if kind in TABLES:
        return read_edges(_table(path, kind, choices, [*(choices.columns or ()), choices.weight_column]), path, choices)
    if kind not in GRAPH_READERS:
        raise ParameterError("it is a Pajek partition, which has no edges; give it as the labels of its network")
    return GRAPH_READERS[kind](unpacked(path))


def with_labels_file(contents: Contents, path: Path, kind: str, choices: Choices, of_table: bool) -> Contents:
    """A table of edges gains the file's nodes, and their order. Any other format has declared its own."""
    if kind in TABLES:
        contents = _joined(contents, _nodes(path, kind, choices), of_table)
        for second in filter(Path.is_file, both_levels(path)[1:]):
            nodes = _nodes(second, kind, Choices())
            level = {"community_1": nodes.columns[COMMUNITY]} if COMMUNITY in nodes.columns else {}
            contents = with_nodes(contents, Nodes(nodes.ids, level, (f"Level 1 read from {second}.",)), add=False)
        return contents
    if kind not in ("partition", "pajek"):
        raise ParameterError(f"it is a whole graph ({kind}); labels come from a table, or from a Pajek partition")
    labels = read_partition(unpacked(path))
    if of_table:
        contents = with_nodes(contents, Nodes(pa.array(np.arange(len(labels)) + 1), {COMMUNITY: labels}), add=True)
    if len(labels) != len(contents.ids):
        raise ParameterError(f"it labels the vertices 1 to {len(labels):,}, and the graph has {len(contents.ids):,}")
    return contents.with_labels(labels)


def _nodes(path: Path, kind: str, choices: Choices) -> Nodes:
    free = choices.label_columns in [(), (1,)] and choices.time_column is None and ".cmty" not in path.name
    if kind == "text" and free and (nodes := read_memberships(with_plain_line_ends(unpacked(path)))):
        return nodes
    return read_nodes(_table(path, kind, choices, [*choices.label_columns, choices.time_column]), path.name, choices)


def _joined(contents: Contents, nodes: Nodes, of_table: bool) -> Contents:
    """igraph numbers the nodes of a file, and keeps their ids in `name`. A table may go by either."""
    names = [str(name) for name in values_of(whole_if_all(contents.columns.get("name", np.empty(0))))]
    if not of_table and len(set(names)) == len(contents.ids) > 0:
        listed, own = set(nodes.ids.cast(pa.string()).to_pylist()), contents.ids.cast(pa.string()).to_pylist()
        lead = len(listed.intersection(names)) - len(listed.intersection(own))
        if lead > 0 or (lead == 0 and nodes.id_column == "name"):
            return replace(with_nodes(replace(contents, ids=pa.array(names)), nodes, add=False), ids=contents.ids)
        if lead == 0 and any(name != id_ for name, id_ in zip(names, own, strict=True) if name in listed):
            raise ParameterError("its ids match both the nodes' ids and their names; for names, call the column name")
    return with_nodes(contents, nodes, add=of_table)


def _table(path: Path, kind: str, choices: Choices, given: Any) -> Table:
    if kind == "parquet":
        return ParquetTable(arrow_stream(unpacked(path)) if compression(path) else str(path), path.stat().st_size)
    return TextTable(unpacked(path), ending(path), choices.header, given)
