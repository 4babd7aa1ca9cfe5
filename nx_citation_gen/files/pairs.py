"""Replace a table of edges and its table of labels together, so that neither is ever beside the wrong other."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..basics.atomic import PathLike, replacing
from ..basics.text import spreadsheet_safe
from ..errors import ParameterError
from .names import compression, ending, labels_beside
from .table_writing import SEPARATORS, name_column
from .writable import Writable


def check_labels_beside(edges: PathLike, labels: PathLike | None, g: Writable | None) -> None:
    """`read_graph` would pair the file beside the edges with them. Unless the user names it, it must be one of ours.

    Before the graph is made, `g` is None, and the file's contents are not yet judged.
    """
    beside = labels_beside(edges)
    if not beside.exists() or (labels and Path(labels).resolve() == beside.resolve()):
        return
    if not (Path(edges).is_file() and (g is None or _holds_only_what_we_write(beside, g))):
        raise ParameterError(
            f"cannot write {edges}: {beside} would be read as its labels, and may be a file of your own; "
            "move it, or name it as the labels file to replace it"
        )


@contextmanager
def replacing_pair(edges: PathLike, labels: PathLike) -> Iterator[tuple[Path, Path]]:
    """Yield drafts of both. The old edges leave first and the new ones arrive last, in case the process is killed."""
    targets = [Path(edges).resolve(), Path(labels).resolve()]
    outdated = [] if labels_beside(edges).resolve() in targets else [labels_beside(edges)]
    with ExitStack() as stack, replacing(labels, edges) as (labels_draft, edges_draft):
        yield edges_draft, labels_draft
        for target, draft in zip(targets, (edges_draft, labels_draft), strict=True):
            if target.exists():
                shutil.copymode(target, draft)
        stack.enter_context(_set_aside([*targets, *outdated]))


@contextmanager
def _set_aside(paths: list[Path]) -> Iterator[None]:
    """The files are deleted if the block succeeds, and are otherwise put back, the first one last."""
    old = {path: path.with_name(f"{secrets.token_hex(4)}.old{path.suffix}") for path in paths if path.exists()}
    try:
        for path, aside in old.items():
            path.rename(aside)
        yield
    except BaseException:
        for path in paths:
            if path not in old or old[path].exists():
                path.unlink(missing_ok=True)
        for path, aside in reversed(old.items()):
            if aside.exists():
                aside.rename(path)
        raise
    for aside in old.values():
        aside.unlink()


def _holds_only_what_we_write(labels: Path, g: Writable) -> bool:
    """No column that `g` lacks; and as ids and communities, only plain numbers or the names that `g` has."""
    kind, lfr = ending(labels), ending(labels) == ".dat"
    try:
        table = _read(labels, kind)
        ids, communities = (column.cast(pa.string()) for column in table.columns[:2])
    except (pa.ArrowException, OSError, ValueError):
        return False

    def among(column: Any, names: Any) -> Any:
        return pc.is_in(column, name_column(() if lfr or names is None else names, kind).cast(pa.string()))

    headings = {"id", "community", *g.node_data, *map(spreadsheet_safe, g.node_data), *g.stored_labels()}
    counted = pc.equal(ids, pa.array(np.arange(len(table)) + lfr).cast(pa.string()))
    numbered = pc.match_substring_regex(communities.fill_null(""), r"^\d*$")
    return (
        table.column_names[:2] == ["id", "community"]
        and headings.issuperset(table.column_names)
        and not table.schema.metadata  # data frames add their own
        and any(pc.all(test, min_count=0).as_py() for test in (counted, among(ids, g.ids)))
        and pc.all(pc.or_(numbered, among(communities, g.labels)), min_count=0).as_py()
    )


def _read(labels: Path, kind: str) -> Any:
    if kind == ".parquet":
        from pyarrow.parquet import ParquetFile

        with ParquetFile(labels) as file:
            return file.read()
    with pa.input_stream(labels, compression(labels)) as stream:
        return pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(column_names=["id", "community"] * (kind == ".dat")),
            pyarrow.csv.ParseOptions(delimiter=SEPARATORS[kind], newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types={"id": pa.string(), "community": pa.string()}),
        )
