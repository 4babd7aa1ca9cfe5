"""Check a graph's fields on the way in. Kernels trust them, and would crash on an index out of range."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import checked_integers
from ..basics.columns import column_of
from ..basics.parameters import MAX_NODES, Array, refuse, whole_number
from ..truth.attributes import names_at
from ..truth.truth import NO_COMMUNITY, Truth


def checked_fields(
    indptr: Any, indices: Any, truth: Truth, ids: Any, node_data: Any, edge_data: Any, initial_nodes: Any
) -> dict[str, Any]:
    N = whole_number("the number of nodes", len(truth))
    indices = checked_integers("indices", indices, np.int32, 0, N - 1, "positions of nodes (their names go in ids)")
    indptr = checked_integers("indptr", indptr, np.int64, 0, len(indices), "positions in indices")
    if len(indptr) != N + 1 or indptr[0] or indptr[-1] != len(indices) or (indptr[1:] < indptr[:-1]).any():
        refuse("indptr", f"{N + 1} numbers, one more than community has, that rise from 0 to {len(indices)}", indptr)
    node_data = _columns("node_data", node_data, N, "nodes")
    taken = [name for number, level in enumerate(truth.levels) for name in names_at(number)[: 2 - level.plain]]
    if any(name in node_data for name in taken):
        refuse("node_data", f"without the names of the communities' own columns, {taken}", list(node_data))
    return {
        "indptr": indptr,
        "indices": indices,
        "truth": truth,
        "ids": None if ids is None else _column("ids", ids, N, "nodes"),
        "node_data": node_data,
        "edge_data": _columns("edge_data", edge_data, len(indices), "edges"),
        "initial_nodes": whole_number("initial_nodes", initial_nodes, 0, N),
    }


def checked_level(community: Any, labels: Any = None, further: Any = None, outliers: Any = None) -> Truth:
    labels = None if labels is None else tuple(labels)
    most = (MAX_NODES if labels is None else len(labels)) - 1
    community = checked_integers("community", community, np.int32, NO_COMMUNITY, most, "the communities' numbers")
    if outliers is not None:
        outliers = np.asarray(outliers)
        if outliers.dtype != bool or outliers.shape != community.shape or (community[outliers] != NO_COMMUNITY).any():
            refuse("outliers", "a flag for each node, set only for nodes without a community", outliers)
        outliers = outliers.copy() if outliers.any() else None
    if further is not None:
        if np.ndim(further) != 2 or len(further) != 2:
            refuse("further memberships", "a row of nodes over a row of communities", further)
        nodes = checked_integers("further memberships", further[0], np.int32, 0, len(community) - 1, "of nodes")
        others = checked_integers("further memberships", further[1], np.int32, 0, most, "in communities")
        nodes, others = np.append(np.arange(len(community)), nodes), np.append(community, others)
        return Truth.from_memberships(len(community), nodes, others, labels, outliers is not None and outliers)
    level = Truth(community, labels, None, outliers)
    return replace(level, labels=tuple(level.names)) if labels is None and level.unlabelled.any() else level


def checked_truth(truth: Truth) -> Truth:
    levels = [checked_level(one.community, one.labels, one.further, one.outliers) for one in truth.levels]
    if any(len(level) != len(truth) for level in levels):
        refuse("each level", f"of the same {len(truth):,} nodes", list(map(len, levels)))
    return Truth.from_levels(levels)


def _columns(name: str, columns: Any, count: int, items: str) -> dict[str, Array]:
    if not isinstance(columns, Mapping) or not all(type(key) is str for key in columns):
        refuse(name, "a dict of columns by name", columns)
    return {key: _column(f"{name}[{key!r}]", values, count, items) for key, values in columns.items()}


def _column(name: str, values: Any, count: int, items: str) -> Array:
    column = np.asarray(values) if hasattr(values, "__array__") else column_of(values) if np.iterable(values) else None
    if column is None or column.shape != (count,):
        refuse(name, f"one value for each of the {count} {items}", values)
    return column
