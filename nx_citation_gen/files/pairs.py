"""Replace a table of edges and its table of labels together, so that neither is ever beside the wrong other."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pyarrow as pa

from ..basics.atomic import PathLike, replacing
from ..errors import ParameterError
from .names import compression, ending, labels_beside


def check_labels_beside(edges: PathLike, labels: PathLike | None) -> None:
    """`read_graph` would pair the file beside the edges with them. Unasked, only our own may make way."""
    beside = labels_beside(edges)
    if not beside.exists() or (labels and Path(labels).resolve() == beside.resolve()):
        return
    if not (Path(edges).is_file() and _is_as_we_write(beside)):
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


def _is_as_we_write(labels: Path) -> bool:
    with suppress(pa.ArrowException, OSError):
        if ending(labels) == ".parquet":
            from pyarrow.parquet import read_schema

            schema = read_schema(labels)
            return schema.names[:2] == ["id", "community"] and not schema.metadata  # data frames add their own
        with pa.input_stream(labels, compression(labels)) as stream:
            start = stream.read(4096)
        if ending(labels) != ".dat":
            return bool(re.match(rb"id[,\t]community[,\t\n]", start))
        rows = start[: start.rfind(b"\n") + 1].splitlines(keepends=True)
        counted = all(re.fullmatch(rb"%d\t\d+\n" % node, row) for node, row in enumerate(rows, 1))
        return counted and bool(rows or not start)
    return False
