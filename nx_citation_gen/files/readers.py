"""Hand a file to the reader of its format."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..basics.columns import values_of, whole_if_all
from ..errors import ParameterError
from .arrow import arrow_stream
from .column_names import node_column, plain
from .contents import COMMUNITY, Choices, Contents
from .edge_tables import read_edges
from .gml import read_gml
from .matrix_market import read_matrix_market
from .names import both_levels, compression, ending
from .node_tables import read_memberships, read_nodes
from .pajek import read_pajek, read_partition
from .source import unpacked, with_plain_line_ends
from .tables import ParquetTable, Table, TextTable
from .xml_reader import GexfReader, GraphmlReader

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


def add_labels_file(contents: Contents, path: Path, kind: str, choices: Choices, of_table: bool) -> None:
    """A table of edges gains the file's nodes, and their order. Any other format has declared its own."""
    if kind in TABLES:
        _add_nodes(contents, path, kind, choices, of_table)
        for second in filter(Path.is_file, both_levels(path)[1:]):
            level = Contents(contents.ids, contents.sources, contents.targets)
            _add_nodes(level, second, kind, Choices(), of_table=False)
            contents.columns |= {"community_1": level.columns[COMMUNITY]} if COMMUNITY in level.columns else {}
            contents.notes.append(f"Level 1 read from {second}.")
    elif kind in ("partition", "pajek"):
        labels = read_partition(unpacked(path))
        if of_table:
            contents.join(pa.array(np.arange(len(labels)) + 1), {}, add=True)
        if len(labels) != len(contents.ids):
            raise ParameterError(f"it labels the vertices 1 to {len(labels):,}; the graph has {len(contents.ids):,}")
        contents.columns[COMMUNITY] = labels
    else:
        raise ParameterError(f"it is a whole graph ({kind}); labels come from a table, or from a Pajek partition")


def _add_nodes(contents: Contents, path: Path, kind: str, choices: Choices, of_table: bool) -> None:
    may_be_lfr = choices.label_columns in [(), (1,)] and choices.time_column is None and ".cmty" not in path.name
    header: list[str] = []
    if not (nodes := kind == "text" and may_be_lfr and read_memberships(with_plain_line_ends(unpacked(path)))):
        table = _table(path, kind, choices, [*choices.label_columns, choices.time_column])
        nodes, header = read_nodes(table, path.name, choices), table.header or []
        contents.notes += table.notes
    if of_table:
        contents.join(*nodes, add=True)
    else:
        own, contents.ids = contents.ids, _ids_or_names(contents, nodes[0], header)
        contents.join(*nodes, add=False)
        contents.ids = own


def _ids_or_names(contents: Contents, ids: Any, header: list[str]) -> Any:
    """igraph numbers the nodes of a file, and keeps their ids in `name`. Returns those that a table's `ids` match."""
    names = [str(name) for name in values_of(whole_if_all(contents.columns.get("name", np.empty(0))))]
    if len(set(names)) == len(contents.ids) > 0:
        listed, own = set(ids.cast(pa.string()).to_pylist()), contents.ids.cast(pa.string()).to_pylist()
        lead = len(listed.intersection(names)) - len(listed.intersection(own))
        if lead > 0 or (lead == 0 and header and plain(header[node_column(header) or 0]) == "name"):
            return pa.array(names)
        if lead == 0 and any(name != id_ for name, id_ in zip(names, own, strict=True) if name in listed):
            raise ParameterError("its ids match both the nodes' ids and their names; for names, call the column name")
    return contents.ids


def _table(path: Path, kind: str, choices: Choices, given: Any) -> Table:
    if kind == "parquet":
        return ParquetTable(arrow_stream(unpacked(path)) if compression(path) else str(path), path.stat().st_size)
    return TextTable(unpacked(path), ending(path), choices.header, given)
