"""The `.npz` format: a graph's arrays as they are, and everything else as JSON."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np

from ..basics.arrays import read_only
from ..basics.columns import storable, values_of
from ..basics.parameters import Array
from ..errors import ParameterError
from .source import check_size
from .values import dates_if_all
from .writable import Writable

# Format 1 had no node_data, and kept the model and initial_nodes beside the other keys. Format 3 adds overlap,
# outliers, levels and edge_data. A graph without those is written in format 2, which earlier releases read.
FORMATS = 1, 2, 3
OF_A_LEVEL = "community", "further", "outliers"
DAMAGE = (KeyError, TypeError, ValueError, AttributeError, EOFError, RuntimeError, BadZipFile, TokenError, zlib.error)


def write_archive(g: Writable, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {"indptr": g.indptr, "indices": g.indices}
    levels = g.truth.levels
    for number, level in enumerate(levels):
        arrays |= {_key(name, number): array for name in OF_A_LEVEL if (array := getattr(level, name)) is not None}
    labels = [None if level.labels is None else list(map(storable, level.labels)) for level in levels]
    about: dict[str, Any] = {
        "format": 2,
        "ids": None if g.ids is None else list(map(storable, g.ids.tolist())),
        "labels": labels[0],
        "node_data": _stored(g.node_data, "node_data", arrays),
        "multigraph": bool(g.multigraph),
        "attributes": g.attributes(),
    }
    if g.edge_data or not g.truth.plain:
        about |= {"format": 3, "coarser_labels": labels[1:], "edge_data": _stored(g.edge_data, "edge_data", arrays)}
    np.savez(file, **arrays, about=np.frombuffer(json.dumps(about).encode(), np.uint8))


def read_archive(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]], dict[str, Any]]:
    """The fields of a `CitationGraph`, those of each level of its truth, and its attributes. All are unchecked."""
    try:
        with ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), path.stat().st_size, per_byte=2)
        with path.open("rb") as file, np.load(file) as stored:
            about = json.loads(stored["about"].tobytes())
            if about["format"] not in FORMATS:
                raise ValueError(f"its format {about['format']} needs a newer nx-citation-gen")
            attributes = about.get("attributes", {name: about.get(name) for name in ("model", "initial_nodes")})
            # Read-only arrays spare the graph a copy.
            fields = {name: read_only(stored[name]) for name in ("indptr", "indices")} | {
                "ids": None if about["ids"] is None else np.fromiter(about["ids"], object),
                "node_data": _loaded(about.get("node_data", {}), stored),
                "edge_data": _loaded(about.get("edge_data", {}), stored),
                "multigraph": bool(about["multigraph"]),
                "initial_nodes": attributes.get("initial_nodes", 0),
            }
            levels = [
                {
                    "community": read_only(stored[_key("community", number)]),
                    "labels": None if labels is None else tuple(labels),
                    "further": stored.get(_key("further", number)),
                    "outliers": stored.get(_key("outliers", number)),
                }
                for number, labels in enumerate([about["labels"], *about.get("coarser_labels", [])])
            ]
    except DAMAGE as error:
        raise ParameterError(f"it is not a graph that CitationGraph.write made: {error}") from None
    return fields, levels, attributes


def _key(name: str, level: int) -> str:
    return f"{name}_{level}" if level else name


def _stored(columns: Mapping[str, Array], prefix: str, arrays: dict[str, Any]) -> dict[str, Any]:
    """For each column, the name that it gets in `arrays`; or its values, if only pickle could store it as an array."""
    kept: dict[str, Any] = {}
    for name, column in columns.items():
        if column.dtype.kind in "biufmMU":
            kept[name] = f"{prefix}_{len(kept)}"
            arrays[kept[name]] = column
        else:
            kept[name] = [None if value is None else storable(value) for value in values_of(column)]
    return kept


def _loaded(columns: Mapping[str, Any], arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {
        name: arrays[kept] if isinstance(kept, str) else dates_if_all(np.fromiter(kept, object))
        for name, kept in columns.items()
    }
