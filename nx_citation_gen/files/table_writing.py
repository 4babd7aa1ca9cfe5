"""Write a graph's edges, or its nodes, as a table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..basics.columns import storable, values_of
from ..basics.parameters import Array
from ..basics.text import spreadsheet_safe
from ..basics.times import as_times
from . import writable
from .writable import Writable, edge_chunks, texts_of

SEPARATORS = {".tsv": "\t", ".csv": ",", ".dat": "\t", ".parquet": ""}
Chunk = list[tuple[str, Any]]  # a column of node_data may be called "id" too


def write_edges(g: Writable, file: BinaryIO, ending: str, lfr: bool = False, progress: bool = False) -> None:
    from tqdm import tqdm

    names, edges = None if lfr else name_column(g.ids, ending), len(g.indices)

    def chunks() -> Iterator[Chunk]:
        with tqdm(total=edges, unit="edge", unit_scale=True, disable=None if progress else True, leave=False) as bar:
            for sources, targets in edge_chunks(g):
                yield [("source", _named(sources, names, lfr)), ("target", _named(targets, names, lfr))]
                bar.update(len(sources))

    # Plain numbers with no header are the edge list that igraph, NetworKit and NetworkX all read.
    numeric = names is None or pa.types.is_integer(names.type)
    _write_table(chunks(), file, ending, header=ending == ".csv" or not numeric)


def write_labels(g: Writable, file: BinaryIO, ending: str, lfr: bool = False) -> None:
    ids, labels = (None, None) if lfr else (name_column(g.ids, ending), name_column(g.labels, ending))
    stored = {} if g.truth.plain else g.stored_labels()
    further = {name: np.fromiter(values, object) for name, values in stored.items() if name != "community"}
    columns = {} if lfr else {name: _column(values, ending) for name, values in (further | dict(g.node_data)).items()}
    parts = (slice(start, min(start + writable.CHUNK, len(g))) for start in range(0, max(len(g), 1), writable.CHUNK))
    chunks = (
        [
            ("id", _named(np.arange(part.start, part.stop, dtype=np.int32), ids, lfr)),
            ("community", _named(g.community[part], labels, lfr)),
            *((name, column[part]) for name, column in columns.items()),
        ]
        for part in parts
    )
    _write_table(chunks, file, ending, header=not lfr)


def _write_table(chunks: Iterable[Chunk], file: BinaryIO, ending: str, header: bool) -> None:
    writer, separator = None, SEPARATORS[ending]
    with ExitStack() as stack:
        for chunk in chunks:
            table = pa.table([column for _, column in chunk], names=[name for name, _ in chunk])
            if writer is None and ending == ".parquet":
                from pyarrow.parquet import ParquetWriter

                writer = ParquetWriter(file, table.schema, use_dictionary=False, write_page_checksum=True)
                stack.enter_context(writer)
            elif writer is None:
                file.write((separator.join(map(_heading, table.column_names)) + "\n").encode() * header)
                options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator, batch_size=1 << 14)
                writer = stack.enter_context(pyarrow.csv.CSVWriter(file, table.schema, write_options=options))
            writer.write_table(table)


def _heading(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else '"' + spreadsheet_safe(name).replace('"', '""') + '"'


def name_column(names: Any, ending: str) -> Any:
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


def _named(numbers: Array, names: Any, lfr: bool) -> Any:
    if names is None:
        return numbers + 1 if lfr else numbers
    return names.take(pa.array(numbers, mask=numbers < 0))
