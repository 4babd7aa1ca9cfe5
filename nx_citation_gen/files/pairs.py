"""Replace a table of edges and its labels together, so that neither is ever beside the wrong other."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from ..basics.atomic import PathLike, replacing
from ..basics.text import spreadsheet_safe
from ..errors import ParameterError
from .column_names import TRUTH
from .names import both_levels, compression, ending, labels_beside
from .table_writing import SEPARATORS
from .writable import Writable


def check_labels_beside(edges: PathLike, labels: PathLike | None, g: Writable | None) -> None:
    """`read_graph` would pair the files beside the edges with them. Unless the user names them, they must be ours.

    Before the graph is made, `g` is None, and their contents are not yet judged.
    """
    levels = None if g is None else len(g.truth.levels)
    named = [path.resolve() for path in both_levels(labels)[:levels]] if labels else []
    for beside in labels_beside(edges):
        unasked = beside.exists() and beside.resolve() not in named
        if unasked and not (Path(edges).is_file() and (g is None or _holds_only_what_we_write(beside, g))):
            raise ParameterError(
                f"cannot write {edges}: {beside} would be read as its labels, and may be a file of your own; "
                "move it, or name it as the labels file to replace it"
            )


@contextmanager
def replacing_pair(edges: PathLike, labels: list[Path]) -> Iterator[list[Path]]:
    """Yield drafts of all. The old edges leave first and the new ones arrive last, in case the process is killed."""
    targets = [Path(path).resolve() for path in (*labels, edges)]
    outdated = [path for path in labels_beside(edges) if path.resolve() not in targets]
    with ExitStack() as stack, replacing(*labels, edges) as drafts:
        yield drafts
        for target, draft in zip(targets, drafts, strict=True):
            if target.exists():
                shutil.copymode(target, draft)
        stack.enter_context(_set_aside([*reversed(targets), *outdated]))


@contextmanager
def _set_aside(paths: list[Path]) -> Iterator[None]:
    """The files are deleted if the block succeeds, and are otherwise put back, the first one last."""
    old = {path: path.with_name(f"{os.urandom(4).hex()}.old{path.suffix}") for path in paths if path.exists()}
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
    try:
        with pa.input_stream(labels, compression(labels)) as stream:
            if ending(labels) == ".dat":  # LFR's own programs end each line with a space
                return bool(re.fullmatch(rb"(?:\d++\t\d++(?: \d++)*+\n)*+", stream.read()))
            if ending(labels) == ".parquet":
                from pyarrow.parquet import ParquetFile

                table = ParquetFile(stream).read()
            else:
                text = pyarrow.csv.ConvertOptions(column_types={"id": pa.string(), "community": pa.string()})
                form = pyarrow.csv.ParseOptions(delimiter=SEPARATORS[ending(labels)], newlines_in_values=True)
                table = pyarrow.csv.read_csv(stream, parse_options=form, convert_options=text)
        used: set[str] = set()
        for name in filter(TRUTH.fullmatch, table.column_names):
            for cell in set(table[name].to_pylist()) - {None, ""}:
                used.update(map(str, json.loads(cell) if "ies" in name else [cell]))
    except (pa.ArrowException, OSError, ValueError, TypeError, KeyError):
        return False
    if table.column_names[:2] != ["id", "community"] or b"pandas" in (table.schema.metadata or ()):
        return False
    ids, names = list(map(str, table[0].to_pylist())), [name for level in g.truth.levels for name in level.names]
    return (
        all(map(TRUTH.fullmatch, set(table.column_names[1:]) - _as_written(g.node_data)))
        and (ids == list(map(str, range(len(ids)))) or _as_written(() if g.ids is None else g.ids).issuperset(ids))
        and all(name.isdecimal() or name == "-1" for name in used - _as_written(names))
    )


def _as_written(names: Iterable[object]) -> set[str]:
    return {text for name in names for text in (str(name), spreadsheet_safe(str(name)))}
