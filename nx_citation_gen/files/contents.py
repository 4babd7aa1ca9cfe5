"""What every reader returns, and the joining of a list of nodes to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.parameters import Array
from ..errors import ParameterError
from .arrow import contiguous, first_row
from .ids import integers_if_all, numbered

COMMUNITY = "community"
CHOSEN_TIME = ""  # the key of a table's `time_column` until it is converted; no other column lacks a name
UNDIRECTED = "The file has undirected edges, which are held both ways."


class Choices(NamedTuple):
    """The options of `read_graph`."""

    reverse: bool = False
    columns: Any = None
    label_column: str | int | None = None
    time_column: str | int | None = None
    header: bool | None = None


@dataclass(frozen=True)
class Contents:
    ids: Any  # an Arrow array of integers or text
    sources: Array  # positions in `ids`
    targets: Array
    columns: Mapping[str, Array] = field(default_factory=dict)  # a node with several values has them as a tuple
    attributes: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    edge_columns: Mapping[str, Array] = field(default_factory=dict)

    def noting(self, *notes: str) -> "Contents":
        return replace(self, notes=(*self.notes, *notes))

    def with_labels(self, labels: Array) -> "Contents":
        return replace(self, columns={**self.columns, COMMUNITY: labels})

    def turned(self) -> "Contents":
        return replace(self, sources=self.targets, targets=self.sources, attributes={})


class Nodes(NamedTuple):
    ids: Any
    columns: Mapping[str, Array]
    notes: tuple[str, ...] = ()
    where: Callable[[int], str] = lambda _: "it"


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
    listed, columns = _each_once(listed, nodes)
    rows = pc.index_in(own, listed).fill_null(-1).to_numpy()
    if len(own) and not len(listed):
        raise ParameterError("it lists no node")
    if len(own) and (rows < 0).all():
        raise ParameterError(
            f"none of its ids, such as {listed[0].as_py()!r}, is in an edge, such as {own[0].as_py()!r}"
        )
    if pa.types.is_string(own.type) and (rows < 0).any():
        _check_spelt_alike(own.filter(rows < 0), listed.filter(pc.invert(pc.is_in(listed, own))))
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


def _check_spelt_alike(only_in_edges: Any, only_listed: Any) -> None:
    """A spreadsheet drops leading zeros, and DOIs come in either case."""
    in_edges, listed = (pc.utf8_ltrim(pc.utf8_lower(ids), "0") for ids in (only_in_edges, only_listed))
    twins = pc.index_in(in_edges, listed)
    if (row := first_row(pc.is_valid(twins))) is not None:
        one, other = only_listed[twins[row].as_py()].as_py(), only_in_edges[row].as_py()
        raise ParameterError(f"its id {one!r} and the edges' {other!r} may be one node or two; write ids one way")


def _each_once(ids: Any, nodes: Nodes) -> tuple[Any, Mapping[str, Array]]:
    encoded = ids.dictionary_encode()
    if len(encoded.dictionary) == len(ids):
        return ids, nodes.columns
    places = encoded.indices.to_numpy()
    first, columns = np.unique(places, return_index=True)[1], {}
    for name, values in nodes.columns.items():
        columns[name], earlier = values[first], values[first][places]
        differing = np.flatnonzero((earlier != values) & ((values == values) | (earlier == earlier)))
        for row in differing[:1]:
            if name == COMMUNITY:
                raise ParameterError(f"{nodes.where(row)} gives the node {ids[row].as_py()!r} two different labels")
            columns[name] = columns[name].astype(object)
            columns[name][places[row]] = (earlier[row], values[row])
    return encoded.dictionary, columns


def _taken(columns: Mapping[str, Array], rows: Array) -> dict[str, Array]:
    """The values in these rows, and a missing one for row -1."""
    if (rows >= 0).all():
        return {name: values[rows] for name, values in columns.items()}
    taken = {}
    for name, values in columns.items():
        exact = values.dtype.kind == "i" and name != COMMUNITY and np.abs(values).max(initial=0) < 2**53
        dtype = values.dtype if values.dtype.kind in "fM" else float if exact else object
        taken[name] = np.concatenate([values.astype(dtype), np.array([None], dtype)])[rows]
    return taken
