"""What every reader returns, and the joining of a list of nodes to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.columns import column_of, is_missing, values_of
from ..basics.parameters import Array
from ..errors import ParameterError
from .arrow import contiguous
from .ids import check_spelt_one_way, integers_if_all, numbered

COMMUNITY = "community"
CHOSEN_TIME = ""  # the key of a table's `time_column` until it is converted; no other column lacks a name
UNDIRECTED = "The file has undirected edges, which are held both ways."


class Choices(NamedTuple):
    """The options of `read_graph`."""

    reverse: bool = False
    columns: Any = None
    label_columns: tuple[str | int, ...] = ()
    time_column: str | int | None = None
    weight_column: str | int | None = None
    header: bool | None = None


@dataclass(frozen=True)
class Contents:
    ids: Any  # an Arrow array of integers or text
    sources: Array  # positions in `ids`
    targets: Array
    columns: Mapping[str, Array] = field(default_factory=dict)  # a node with several values has them as a list
    attributes: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    edge_columns: Mapping[str, Array] = field(default_factory=dict)

    def noting(self, *notes: str) -> "Contents":
        return replace(self, notes=(*self.notes, *notes))

    def with_labels(self, labels: Array) -> "Contents":
        return replace(self, columns={**self.columns, COMMUNITY: labels})

    def turned(self) -> "Contents":
        names = {key: value for key, value in self.attributes.items() if key.startswith("communities")}
        return replace(self, sources=self.targets, targets=self.sources, attributes=names)


class Nodes(NamedTuple):
    ids: Any
    columns: Mapping[str, Array]
    notes: tuple[str, ...] = ()
    id_column: str = ""  # its name


def from_ids(sources: Any, targets: Any) -> Contents:
    return Contents(*numbered(sources, targets))


def both_ways(contents: Contents, undirected: Any = True) -> Contents:
    """With the mirror image of each undirected edge. A loop is its own."""
    if not np.any(undirected):
        return contents
    mirrored = (contents.sources != contents.targets) & undirected
    sources = np.concatenate([contents.sources, contents.targets[mirrored]])
    targets = np.concatenate([contents.targets, contents.sources[mirrored]])
    columns = {name: np.concatenate([values, values[mirrored]]) for name, values in contents.edge_columns.items()}
    return replace(contents, sources=sources, targets=targets, attributes={}, edge_columns=columns).noting(UNDIRECTED)


def with_nodes(contents: Contents, nodes: Nodes, *, add: bool) -> Contents:
    """The graph with these nodes' columns. With `add` they are all in it, and come first in their own order."""
    listed, own = map(contiguous, integers_if_all([nodes.ids, contents.ids]))
    listed, columns = _each_once(listed, nodes.columns)
    rows = pc.index_in(own, listed).fill_null(-1).to_numpy()
    if len(own) and not len(listed):
        raise ParameterError("it lists no node")
    if len(own) and (rows < 0).all():
        raise ParameterError(
            f"none of its ids, such as {listed[0].as_py()!r}, is in an edge, such as {own[0].as_py()!r}"
        )
    if pa.types.is_string(own.type) and (rows < 0).any():
        unmatched = pa.concat_arrays([own.filter(rows < 0), listed.filter(pc.invert(pc.is_in(listed, own)))])
        check_spelt_one_way(unmatched, "id", loosely=len(unmatched) > (rows < 0).sum())
    contents = contents.noting(*nodes.notes)
    if not add:
        return replace(contents, columns={**contents.columns, **_taken(columns, rows)})
    others = rows < 0
    places = np.where(others, len(listed) + others.cumsum() - 1, rows).astype(np.int32)
    ids = pa.concat_arrays([listed, own.filter(others)])
    old_rows, rows = np.full(len(ids), -1), np.arange(len(ids))
    old_rows[places], rows[len(listed) :] = np.arange(len(own)), -1
    if (places != np.arange(len(places))).any():
        contents = replace(contents, sources=places[contents.sources], targets=places[contents.targets])
    return replace(contents, ids=ids, columns=_taken(contents.columns, old_rows) | _taken(columns, rows))


def give(row: dict[Any, Any], name: Any, value: Any) -> None:
    """Set an attribute. A second, different value makes it a list."""
    if value == "" or is_missing(value):
        return
    if (earlier := row.get(name)) in (None, value):
        row[name] = value
    else:
        row[name] = earlier if isinstance(earlier, list) else [earlier]
        row[name] += value if isinstance(value, list) else [value]


def _each_once(ids: Any, columns: Mapping[str, Array]) -> tuple[Any, Mapping[str, Array]]:
    """A node that has several rows gets the values of them all."""
    encoded = ids.dictionary_encode()
    if len(encoded.dictionary) == len(ids):
        return ids, columns
    places = encoded.indices.to_numpy()
    first, merged = np.unique(places, return_index=True)[1], {}
    for name, values in columns.items():
        merged[name], earlier = values[first], values[first][places]
        if (differing := (earlier != values) & (values == values)).any():
            cells = dict(enumerate(values_of(merged[name])))
            for place, value in zip(places[differing].tolist(), values_of(values[differing]), strict=True):
                give(cells, place, value)
            merged[name] = column_of(cells.values())
    return encoded.dictionary, merged


def _taken(columns: Mapping[str, Array], rows: Array) -> dict[str, Array]:
    """The values in these rows, and a missing one for row -1."""
    if (rows >= 0).all():
        return {name: values[rows] for name, values in columns.items()}
    taken = {}
    for name, values in columns.items():
        exact = values.dtype.kind == "i" and np.abs(values).max(initial=0) < 2**53
        dtype = values.dtype if values.dtype.kind in "fM" else float if exact else object
        taken[name] = np.concatenate([values.astype(dtype), np.array([None], dtype)])[rows]
    return taken
