"""Hand a file to the reader of its format."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ..errors import ParameterError
from .arrow import arrow_stream
from .contents import COMMUNITY, Choices, Contents, Nodes, with_nodes
from .edge_tables import read_edges
from .gexf import GexfReader
from .gml import read_gml
from .graphml import GraphmlReader
from .ids import check_not_mangled
from .matrix_market import read_matrix_market
from .names import compression, ending
from .node_tables import read_nodes
from .pajek import read_pajek, read_partition
from .source import unpacked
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
        return read_edges(_table(path, kind, choices, choices.columns or ()), ending(path), choices)
    if kind not in GRAPH_READERS:
        raise ParameterError("it is a Pajek partition, which has no edges; give it as the labels of its network")
    contents = GRAPH_READERS[kind](unpacked(path))
    return contents.turned() if choices.reverse else contents


def with_labels_file(contents: Contents, path: Path, kind: str, choices: Choices, of_table: bool) -> Contents:
    """A table of edges gains the file's nodes, and their order. Any other format has declared its own."""
    if kind in TABLES:
        nodes = read_nodes(_table(path, kind, choices, [choices.label_column, choices.time_column]), path.name, choices)
        contents = with_nodes(contents, nodes, add=of_table)
        if of_table:
            check_not_mangled(contents.ids, "id")
        return contents
    if kind not in ("partition", "pajek"):
        raise ParameterError(f"it is a whole graph ({kind}); labels come from a table, or from a Pajek partition")
    labels = read_partition(unpacked(path))
    if of_table:
        contents = with_nodes(contents, Nodes(pa.array(np.arange(len(labels)) + 1), {COMMUNITY: labels}), add=True)
    if len(labels) != len(contents.ids):
        raise ParameterError(f"it labels the vertices 1 to {len(labels):,}, and the graph has {len(contents.ids):,}")
    return contents.with_labels(labels)


def _table(path: Path, kind: str, choices: Choices, given: Any) -> Table:
    if kind == "parquet":
        return ParquetTable(arrow_stream(unpacked(path)) if compression(path) else str(path), path.stat().st_size)
    return TextTable(unpacked(path), ending(path), choices.header, given)
