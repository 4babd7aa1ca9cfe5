"""Write a graph in the format that the path names."""

import gzip
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from ..basics.atomic import PathLike, check_writable, replacing
from ..basics.parameters import Array, refuse
from ..basics.text import spreadsheet_safe
from ..errors import ParameterError, needs_extra
from ..graph.citation_graph import UNLABELLED, CitationGraph
from .archive import storable, write_archive
from .names import ending, is_compressed, labels_beside

TABLES = {".tsv": "\t", ".csv": ",", ".dat": "\t", ".parquet": None}
CHUNK = 1 << 20
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def check_destination(path: PathLike, labels: PathLike | None = None) -> list[PathLike]:
    """The files that a graph would go to. Whatever would stop the writing raises now."""
    if ending(path) == ".graphml" or str(path).lower().endswith(".npz"):
        if labels is not None:
            raise ParameterError(f"{path} holds the labels itself, so it takes no labels file")
        check_writable(path)
        return [path]
    paths = [path, labels or labels_beside(path)]
    check_tables(*paths)
    return paths


def check_tables(*paths: PathLike) -> None:
    for path in paths:
        if ending(path) not in TABLES or (is_compressed(path) and ending(path) == ".parquet"):
            endings = ".tsv, .csv or .dat (with or without .gz), .parquet, or for a whole graph .graphml or .npz"
            refuse("the file's ending", endings, str(path))
    if len(set(map(check_writable, paths))) < len(paths):
        raise ParameterError(f"the edges and the labels need different files; got {paths[0]} for both")
    _arrow()


def write_graph(g: CitationGraph, path: PathLike, labels: PathLike | None = None, progress: bool = False) -> None:
    lfr = ending(path) == ".dat"
    if lfr and (g.community == UNLABELLED).any():
        raise ParameterError("LFR's files need a community for every node; write .tsv or .csv instead")
    with replacing(*check_destination(path, labels)) as drafts:
        if ending(path) == ".npz":
            write_archive(g, drafts[0])
        elif ending(path) == ".graphml":
            _write_graphml(g, drafts[0])
        else:
            write_table_file(partial(write_edges, lfr=lfr, progress=progress), g, drafts[0])
            write_table_file(partial(write_labels, lfr=lfr), g, drafts[1])


def write_table_file(write: Callable[..., None], g: CitationGraph, path: Path) -> None:
    with gzip.GzipFile(path, "wb", compresslevel=1, mtime=0) if is_compressed(path) else path.open("wb") as file:
        write(g, file, ending(path))


def write_edges(g: CitationGraph, file: Any, kind: str, lfr: bool = False, progress: bool = False) -> None:
    from tqdm import tqdm

    names, edges = None if lfr else _column_of(g.ids, kind), g.number_of_edges()

    def chunks() -> Iterator[dict[str, Any]]:
        with tqdm(total=edges, unit="edge", unit_scale=True, disable=None if progress else True, leave=False) as bar:
            for start in range(0, max(edges, 1), CHUNK):
                stop = min(start + CHUNK, edges)
                first, last = np.searchsorted(g.indptr, start, "right") - 1, np.searchsorted(g.indptr, stop)
                lengths = np.diff(np.clip(g.indptr[first : last + 1], start, stop))
                sources = np.arange(first, first + len(lengths), dtype=np.int32).repeat(lengths)
                yield {"source": _named(sources, names, lfr), "target": _named(g.indices[start:stop], names, lfr)}
                bar.update(stop - start)

    # Plain numbers with no header are the edge list that igraph, NetworKit and NetworkX all read.
    numeric = names is None or _arrow().types.is_integer(names.type)
    _write_table(chunks(), file, kind, header=kind == ".csv" or not numeric)


def write_labels(g: CitationGraph, file: Any, kind: str, lfr: bool = False) -> None:
    ids, labels = (None, None) if lfr else (_column_of(g.ids, kind), _column_of(g.labels, kind))
    chunks = (
        {
            "id": _named(np.arange(start, min(start + CHUNK, len(g)), dtype=np.int32), ids, lfr),
            "community": _named(g.community[start : start + CHUNK], labels, lfr),
        }
        for start in range(0, max(len(g), 1), CHUNK)
    )
    _write_table(chunks, file, kind, header=not lfr)


def _write_table(chunks: Iterable[dict[str, Any]], file: Any, kind: str, header: bool) -> None:
    arrow, writer = _arrow(), None
    with ExitStack() as stack:
        for table in map(arrow.table, chunks):
            if writer is None and kind == ".parquet":
                writer = stack.enter_context(arrow.parquet.ParquetWriter(file, table.schema, use_dictionary=False))
            elif writer is None:
                file.write((str(TABLES[kind]).join(table.column_names) + "\n").encode() * header)
                options = arrow.csv.WriteOptions(include_header=False, delimiter=TABLES[kind], batch_size=1 << 14)
                writer = stack.enter_context(arrow.csv.CSVWriter(file, table.schema, write_options=options))
            writer.write_table(table)


def _column_of(names: Any, kind: str) -> Any:
    """Ids or labels as one Arrow column: integers if they all are, else text."""
    if names is None:
        return None
    values = names.tolist() if isinstance(names, np.ndarray) else list(names)
    if all(type(value) is int and abs(value) < 2**63 for value in values):
        return _arrow().array(values, "int64")
    texts = [str(value) for value in values]
    if len(set(texts)) < len(texts):
        raise ParameterError("two ids or labels read the same as text, such as 1 and '1'; write .npz instead")
    return _arrow().array(texts if kind == ".parquet" else list(map(spreadsheet_safe, texts)), "string")


def _named(numbers: Array, names: Any, lfr: bool) -> Any:
    if names is None:
        return numbers + 1 if lfr else numbers
    return names.take(_arrow().array(numbers, mask=numbers == UNLABELLED))


def _write_graphml(g: CitationGraph, path: Path) -> None:
    for name in storable([*(g.labels or ()), *(() if g.ids is None else g.ids.tolist())]):
        if NOT_XML.search(str(name)):
            refuse("each id and label", "free of control characters, which GraphML cannot hold", name)
    labels = None if g.labels is None else tuple(storable(g.labels))
    nx.write_graphml(replace(g, labels=labels).to_networkx(), str(path))


def _arrow() -> Any:
    with needs_extra("files"):
        import pyarrow
        import pyarrow.csv
        import pyarrow.parquet
    return pyarrow
