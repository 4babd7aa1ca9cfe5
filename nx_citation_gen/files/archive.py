"""The `.npz` format: a graph's arrays as they are, and everything else as JSON."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ..core.model import Model
from ..errors import ParameterError
from ..graph.citation_graph import UNLABELLED, CitationGraph

FORMAT = 1


def write_archive(g: CitationGraph, path: Path) -> None:
    about = {
        "format": FORMAT,
        "ids": None if g.ids is None else storable(g.ids.tolist()),
        "labels": None if g.labels is None else storable(g.labels),
        "model": g.model and g.model.to_json(),
        "multigraph": bool(g.multigraph),
        "initial_nodes": g.initial_nodes,
    }
    with path.open("wb") as file:
        text = np.frombuffer(json.dumps(about).encode(), np.uint8)
        np.savez(file, indptr=g.indptr, indices=g.indices, community=g.community, about=text)


def read_archive(path: Path) -> CitationGraph:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            about = json.loads(stored["about"].tobytes())
            if about["format"] != FORMAT:
                raise ValueError(f"its format {about['format']} needs a newer nx-citation-gen")
            g = CitationGraph(
                stored["indptr"].astype(np.int64, copy=False),
                stored["indices"].astype(np.int32, copy=False),
                stored["community"].astype(np.int32, copy=False),
                None if about["ids"] is None else np.fromiter(about["ids"], object),
                None if about["labels"] is None else tuple(about["labels"]),
                about["model"] and Model.from_json(about["model"]),
                about["multigraph"],
                about["initial_nodes"],
            )
        # Kernels trust these arrays.
        rows_fit = len(g.indptr) == len(g) + 1 and g.indptr[0] == 0 and g.indptr[-1] == len(g.indices)
        nodes_fit = g.indices.min(initial=0) >= 0 and g.indices.max(initial=-1) < len(g)
        if not (rows_fit and nodes_fit and (g.out_degree() >= 0).all() and (g.community >= UNLABELLED).all()):
            raise ValueError("its arrays contradict each other")
    except (KeyError, TypeError, ValueError, EOFError, BadZipFile) as error:
        raise ParameterError(f"cannot read {path} as a graph that CitationGraph.write made: {error}") from None
    return g


def storable(names: Iterable[Any]) -> list[Any]:
    """Numbers and text as they are; any other id or label, such as a tuple, as its text."""
    return [name if isinstance(name, int | float | str) else str(name) for name in names]
