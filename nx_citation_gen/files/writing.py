"""Write a graph in the format that the path names."""

import gzip
from pathlib import Path
from typing import Any

from ..basics.atomic import PathLike, check_writable, replacing
from ..basics.parameters import refuse
from ..errors import ParameterError
from .names import both_levels, compression, ending, labels_beside
from .pairs import check_labels_beside, replacing_pair
from .table_writing import SEPARATORS, write_edges, write_labels, write_lfr_labels
from .writable import Writable, check_not_empty

WHOLE_GRAPH = ".graphml", ".npz"
ENDINGS = ".tsv, .csv or .dat (with or without .gz), .parquet, or for a whole graph .graphml or .npz"


def check_destination(path: PathLike, labels: PathLike | None = None, g: Writable | None = None) -> None:
    """Whatever would stop the writing raises now."""
    _check_file(path, [*SEPARATORS, *WHOLE_GRAPH])
    if ending(path) in WHOLE_GRAPH:
        if labels is not None:
            raise ParameterError(f"{path} holds the labels itself, so it takes no labels file")
    elif check_table(labels or labels_beside(path)[0]) == Path(path).resolve():
        raise ParameterError(f"the edges and the labels need different files; got {path} for both")
    else:
        check_labels_beside(path, labels, g)


def check_table(path: PathLike) -> Path:
    return _check_file(path, list(SEPARATORS))


def write_graph(g: Writable, path: PathLike, labels: PathLike | None = None, progress: bool = False) -> None:
    check_destination(path, labels, g)
    if ending(path) not in (".npz", ".dat"):
        check_not_empty(g)
    if ending(path) in WHOLE_GRAPH:
        from .archive import write_archive  # here, so that a table is written without loading the readers
        from .graphml import write_graphml

        with replacing(path) as (draft,), _opened(draft) as file:
            (write_archive if ending(path) == ".npz" else write_graphml)(g, file)
        return
    lfr = ending(path) == ".dat"
    places = _lfr_labels(g, path, labels) if lfr else [Path(labels or labels_beside(path)[0])]
    with replacing_pair(path, places) as (*nodes, edges):
        with _opened(edges) as file:
            write_edges(g, file, ending(edges), lfr, progress)
        for draft, level in zip(nodes, g.truth.levels, strict=False):
            with _opened(draft) as file:
                write_lfr_labels(level, file, ending(draft)) if lfr else write_labels(g, file, ending(draft))


def _lfr_labels(g: Writable, path: PathLike, labels: PathLike | None) -> list[Path]:
    """The file of each level."""
    if any((level.community < 0).any() for level in g.truth.levels):
        raise ParameterError("LFR's files need a community for every node, and hold no outliers; write .tsv instead")
    beside = labels_beside(path)
    if not g.truth.coarser:
        return [Path(labels or beside[0])]
    if len(places := both_levels(labels) if labels else beside[1:]) != len(g.truth.levels):
        raise ParameterError(
            "LFR's files hold at most two levels, as community_first_level.dat and community_second_level.dat beside "
            f"network.dat; write .tsv to keep these {len(g.truth.levels)} under other names"
        )
    return places


def write_labels_alone(g: Writable, path: PathLike) -> None:
    with replacing(path) as (draft,), _opened(draft) as file:
        write_labels(g, file, ending(path))


def _check_file(path: PathLike, endings: list[str]) -> Path:
    target = check_writable(path)
    packed = compression(path)
    if ending(path) not in endings or (packed and (packed != "gzip" or ending(path) in (".parquet", ".npz"))):
        refuse("the file's ending", ENDINGS, str(path))
    return target


def _opened(path: Path) -> Any:
    return gzip.GzipFile(path, "wb", compresslevel=1, mtime=0) if compression(path) else path.open("wb")
