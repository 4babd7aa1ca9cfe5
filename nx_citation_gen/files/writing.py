"""Write a graph in the format that the path names."""

import gzip
from pathlib import Path
from typing import Any

from ..basics.atomic import PathLike, check_writable, replacing
from ..basics.parameters import refuse
from ..errors import ParameterError
from .archive import write_archive
from .graphml import write_graphml
from .names import compression, ending, labels_beside
from .pairs import check_labels_beside, replacing_pair
from .table_writing import SEPARATORS, write_edges, write_labels
from .writable import Writable

WHOLE_GRAPH = {".graphml": write_graphml, ".npz": write_archive}
ENDINGS = ".tsv, .csv or .dat (with or without .gz), .parquet, or for a whole graph .graphml or .npz"


def check_destination(path: PathLike, labels: PathLike | None = None, g: Writable | None = None) -> None:
    """Whatever would stop the writing raises now."""
    _check_file(path, [*SEPARATORS, *WHOLE_GRAPH])
    if ending(path) in WHOLE_GRAPH:
        if labels is not None:
            raise ParameterError(f"{path} holds the labels itself, so it takes no labels file")
    elif check_table(labels or labels_beside(path)) == Path(path).resolve():
        raise ParameterError(f"the edges and the labels need different files; got {path} for both")
    else:
        check_labels_beside(path, labels, g)


def check_table(path: PathLike) -> Path:
    return _check_file(path, list(SEPARATORS))


def write_graph(g: Writable, path: PathLike, labels: PathLike | None = None, progress: bool = False) -> None:
    check_destination(path, labels, g)
    if ending(path) in WHOLE_GRAPH:
        with replacing(path) as (draft,), _opened(draft) as file:
            WHOLE_GRAPH[ending(path)](g, file)
        return
    lfr = ending(path) == ".dat"
    if g.edge_data:
        raise ParameterError(
            f"a table would lose the edges' columns {list(g.edge_data)}; write .npz or .graphml instead, "
            "or leave them out with dataclasses.replace(g, edge_data={})"
        )
    if lfr and not g.truth.plain:
        raise ParameterError(f"a .dat file would lose the graph's {' and '.join(g.truth.extras)}; write .tsv instead")
    if lfr and (g.community < 0).any():
        raise ParameterError("LFR's files need a community for every node; write .tsv or .csv instead")
    with replacing_pair(path, labels or labels_beside(path)) as (edges, nodes):
        with _opened(edges) as file:
            write_edges(g, file, ending(edges), lfr, progress)
        with _opened(nodes) as file:
            write_labels(g, file, ending(nodes), lfr)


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
