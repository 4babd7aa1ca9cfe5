"""Check a graph's fields on the way in. Kernels trust them, and would crash on an index out of range."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..basics.columns import column_of
from ..basics.parameters import MAX_NODES, Array, refuse, whole_number

UNLABELLED = -1


def checked_fields(
    indptr: Any, indices: Any, community: Any, ids: Any, labels: Any, node_data: Any, initial_nodes: Any, **_: Any
) -> dict[str, Any]:
    most = MAX_NODES if labels is None else len(labels)
    community = _integers("community", community, np.int32, UNLABELLED, most - 1, "the communities' numbers")
    N = whole_number("the number of nodes", len(community))
    indices = _integers("indices", indices, np.int32, 0, N - 1, "positions of nodes (their names go in ids)")
    indptr = _integers("indptr", indptr, np.int64, 0, len(indices), "positions in indices")
    if len(indptr) != N + 1 or indptr[0] or indptr[-1] != len(indices) or (indptr[1:] < indptr[:-1]).any():
        refuse("indptr", f"{N + 1} numbers, one more than community has, that rise from 0 to {len(indices)}", indptr)
    if labels is None and community.min(initial=0) == UNLABELLED:
        labels = range(community.max() + 1)  # only a graph with names can say that a node has none
    if not isinstance(node_data, Mapping) or not all(type(name) is str and name != "community" for name in node_data):
        refuse("node_data", "a dict of columns by name, none of them 'community'", node_data)
    return {
        "indptr": indptr,
        "indices": indices,
        "community": community,
        "ids": None if ids is None else _column("ids", ids, N),
        "labels": None if labels is None else tuple(labels),
        "node_data": {name: _column(f"node_data[{name!r}]", values, N) for name, values in node_data.items()},
        "initial_nodes": whole_number("initial_nodes", initial_nodes, 0, N),
    }


def _integers(name: str, values: Any, dtype: type, low: int, high: int, meaning: str) -> Array:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        refuse(name, "a flat array of integers", values)
    for extreme in (array.min(), array.max()) if array.size else ():
        if not low <= int(extreme) <= high:
            refuse(name, f"{meaning}, from {low} to {high}", extreme)
    # Its owner could still change a writable one, and kernels need it aligned.
    return array.astype(dtype, order="C", copy=array.flags.writeable or not array.flags.aligned)


def _column(name: str, values: Any, N: int) -> Array:
    column = np.asarray(values) if hasattr(values, "__array__") else column_of(values)
    if column.shape != (N,):
        refuse(name, f"one value for each of the {N} nodes", values)
    return column
