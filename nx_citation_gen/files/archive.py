"""The `.npz` format: a graph's arrays as they are, and everything else as JSON."""

import json
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np

from ..basics.arrays import read_only
from ..basics.columns import storable, values_of
from ..errors import ParameterError
from .source import check_size
from .values import dates_if_all
from .writable import Writable

FORMAT = 2  # format 1 had no node_data, and kept the model and initial_nodes beside the other keys
ARRAYS = ("indptr", "indices", "community")
DAMAGE = (KeyError, TypeError, ValueError, AttributeError, EOFError, RuntimeError, BadZipFile, TokenError, zlib.error)


def write_archive(g: Writable, file: BinaryIO) -> None:
    arrays = {name: getattr(g, name) for name in ARRAYS}
    columns: dict[str, Any] = {}  # the name of its array, or its values if only pickle could store that
    for name, column in g.node_data.items():
        if column.dtype.kind in "biufmMU":
            columns[name] = f"node_data_{len(columns)}"
            arrays[columns[name]] = column
        else:
            columns[name] = [None if value is None else storable(value) for value in values_of(column)]
    about = {
        "format": FORMAT,
        "ids": None if g.ids is None else list(map(storable, g.ids.tolist())),
        "labels": None if g.labels is None else list(map(storable, g.labels)),
        "node_data": columns,
        "multigraph": bool(g.multigraph),
        "attributes": g.attributes(),
    }
    np.savez(file, **arrays, about=np.frombuffer(json.dumps(about).encode(), np.uint8))


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """A `CitationGraph`'s fields, and its attributes."""
    try:
        with ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), path.stat().st_size, per_byte=2)
        with path.open("rb") as file, np.load(file) as stored:
            about = json.loads(stored["about"].tobytes())
            if about["format"] not in (1, FORMAT):
                raise ValueError(f"its format {about['format']} needs a newer nx-citation-gen")
            columns = about.get("node_data", {}).items()
            attributes = about.get("attributes", {name: about.get(name) for name in ("model", "initial_nodes")})
            # Read-only arrays spare the graph a copy.
            fields = {name: read_only(stored[name]) for name in ARRAYS} | {
                "ids": None if about["ids"] is None else np.fromiter(about["ids"], object),
                "labels": None if about["labels"] is None else tuple(about["labels"]),
                "node_data": {name: stored[kept] if isinstance(kept, str) else _listed(kept) for name, kept in columns},
                "multigraph": bool(about["multigraph"]),
                "initial_nodes": attributes.get("initial_nodes", 0),
            }
    except DAMAGE as error:
        raise ParameterError(f"it is not a graph that CitationGraph.write made: {error}") from None
    return fields, attributes


def _listed(values: list[Any]) -> Any:
    return dates_if_all(np.fromiter(values, object))
