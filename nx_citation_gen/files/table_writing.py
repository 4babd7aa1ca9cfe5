"""Write a graph's edges, or its nodes, as a table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..basics.columns import storable, values_of
from ..basics.parameters import Array, refuse
from ..basics.text import spreadsheet_safe
from ..basics.times import as_times
from ..errors import ParameterError
from .writable import Writable, edge_chunks, texts_of

SEPARATORS = {".tsv": "\t", ".csv": ",", ".dat": "\t", ".parquet": ""}
Chunk = list[tuple[str, Any]]  # a column of node_data may be called "id" too


def write_edges(g: Writable, file: BinaryIO, ending: str, lfr: bool = False, progress: bool = False) -> None:
    names = None if lfr else _name_column(g.ids, ending)
    columns = _lfr_weights(g) if lfr else {name: _column(values, ending) for name, values in g.edge_data.items()}

    def chunks() -> Iterator[Chunk]:
        for part, sources, targets in edge_chunks(g, progress):
            ends = [("source", _named(sources, names, lfr)), ("target", _named(targets, names, lfr))]
            yield [*ends, *((name, column[part]) for name, column in columns.items())]

    # Plain numbers with no header are the edge list that igraph, NetworKit and NetworkX all read.
    bare = ending in (".tsv", ".dat") and (names is None or pa.types.is_integer(names.type))
    if weighted := bare and not lfr and list(columns) == ["weight"]:
        file.write(b"# source\ttarget\tweight\n")  # as a comment, which nx.read_weighted_edgelist passes over
    _write_table(chunks(), file, ending, header=not bare or bool(columns and not (lfr or weighted)))


def write_labels(g: Writable, file: BinaryIO, ending: str) -> None:
    ids = _named(np.arange(len(g), dtype=np.int32), _name_column(g.ids, ending))
    table = [("id", ids), ("community", _named(g.community, _name_column(g.labels, ending)))]
    listed = not all(_reads_as_written(level.labels) for level in g.truth.levels if level.labels)
    stored = g.stored_labels(listed) if listed or not g.truth.plain else {}
    further = {name: np.fromiter(values, object) for name, values in stored.items() if name != "community"}
    table += [(name, _column(values, ending)) for name, values in (further | dict(g.node_data)).items()]
    _write_table([table], file, ending, header=True)


def _reads_as_written(labels: Iterable[Any]) -> bool:
    """The label `{a, b}` would be read as two, and 0.5 as text, unless a JSON list beside it says otherwise."""
    from .label_lists import lists_in

    with suppress(ParameterError):
        return set(map(type, labels)) in ({int}, {str}) and not lists_in(labels)
    return False


def write_lfr_labels(level: Any, file: BinaryIO, ending: str) -> None:
    """A line for each node with all its communities, or in another format a row for each membership."""
    nodes, communities = level.memberships()
    if ending != ".dat" or level.further is None:
        table = [("id", _named(nodes, None, True)), ("community", _named(communities, None, True))]
        return _write_table([table], file, ending, header=False)
    lines = [f"{node}\t{first}" for node, first in enumerate((level.community + 1).tolist(), 1)]
    for node, community in level.further.T.tolist():
        lines[node] += f" {community + 1}"
    file.write(("\n".join(lines) + "\n").encode())


def _lfr_weights(g: Writable) -> dict[str, Any]:
    if "weight" not in g.edge_data:
        return {}
    try:
        return {"weight": _numbers(np.nan_to_num(np.array(g.edge_data["weight"], float), nan=1, posinf=np.inf))}
    except (TypeError, ValueError):
        refuse("the weights in LFR's files", "numbers", g.edge_data["weight"])


def _write_table(chunks: Iterable[Chunk], file: BinaryIO, ending: str, header: bool) -> None:
    writer, separator = None, SEPARATORS[ending]
    with ExitStack() as stack:
        for chunk in chunks:
            table = pa.table([column for _, column in chunk], names=[name for name, _ in chunk])
            if writer is None and ending == ".parquet":
                from pyarrow.parquet import ParquetWriter

                writer = ParquetWriter(file, table.schema, use_dictionary=False, write_page_checksum=True)
                stack.enter_context(writer).add_key_value_metadata({"nx-citation-gen": "ids are verbatim"})
            elif writer is None:
                file.write((separator.join(map(_heading, table.column_names)) + "\n").encode() * header)
                options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator, batch_size=1 << 14)
                writer = stack.enter_context(pyarrow.csv.CSVWriter(file, table.schema, write_options=options))
            writer.write_table(table)


def _heading(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else '"' + spreadsheet_safe(name).replace('"', '""') + '"'


def _name_column(names: Any, ending: str) -> Any:
    """Ids or labels as one Arrow column: integers if they all are, else text."""
    if names is None:
        return None
    values = names.tolist() if isinstance(names, np.ndarray) else list(names)
    if all(type(value) is int and abs(value) < 2**63 for value in values):
        return pa.array(values, pa.int64())
    return _text(texts_of(values), ending)


def _column(values: Array, ending: str) -> Any:
    if values.dtype.kind in "biufM":
        return pa.array(as_times(values, "dates") if values.dtype.kind == "M" else values, from_pandas=True)
    stored: list[Any] = [None if value is None else storable(value) for value in values_of(values)]
    types = set(map(type, stored)) - {type(None)}
    if types == {bool} or (types <= {int, float} and types and all(abs(value or 0) < 2**63 for value in stored)):
        return pa.array(stored, pa.float64() if float in types else None)
    return _text([None if value is None else str(value) for value in stored], ending)


def _text(texts: list[Any], ending: str) -> Any:
    return pa.array(texts if ending == ".parquet" else list(map(spreadsheet_safe, texts)), pa.string())


def _named(numbers: Array, names: Any, from_one: bool = False) -> Any:
    return _numbers(numbers + from_one) if names is None else names.take(pa.array(numbers, mask=numbers < 0))


def _numbers(values: Array) -> Any:
    """`pa.array` would import pandas, which takes longer than writing a million edges."""
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])
