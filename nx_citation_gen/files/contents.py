"""What every reader returns, and the joining of a list of nodes to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.columns import column_of, is_missing, values_of
from ..basics.parameters import Array
from ..errors import ParameterError
from .arrow import contiguous
from .ids import check_spelt_one_way, integers_if_all

COMMUNITY = "community"
CHOSEN_TIME = ""  # the name under which a table's `time_column` waits to be converted; no other column has it
UNDIRECTED = "The file has undirected edges, which are held both ways."


class Choices(NamedTuple):
    """The options of `read_graph`."""

    reverse: bool = False
    columns: Any = None
    label_columns: tuple[str | int, ...] = ()
    time_column: str | int | None = None
    weight_column: str | int | None = None
    header: bool | None = None


@dataclass
class Contents:
    """A graph as its files describe it. Each step of reading changes it in place."""

    ids: Any  # an Arrow array of integers or text
    sources: Array  # positions in `ids`
    targets: Array
    columns: dict[str, Array] = field(default_factory=dict)  # a node with several values has them as a list
    edge_columns: dict[str, Array] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def turn(self) -> None:
        """Reverse the edges. Of the graph's attributes, only the names of the communities still hold."""
        self.sources, self.targets = self.targets, self.sources
        self.attributes = {key: value for key, value in self.attributes.items() if key.startswith("communities")}

    def hold_both_ways(self, undirected: Any) -> None:
        """Add the mirror image of the `undirected` edges, which is one flag or a flag for each. A loop is its own."""
        if np.any(undirected):
            sources, targets, mirrored = self.sources, self.targets, (self.sources != self.targets) & undirected
            self.sources, self.targets = np.append(sources, targets[mirrored]), np.append(targets, sources[mirrored])
            self.edge_columns = {name: np.append(cells, cells[mirrored]) for name, cells in self.edge_columns.items()}
            self.attributes = {}
            self.notes.append(UNDIRECTED)

    def join(self, ids: Any, columns: Mapping[str, Array], *, add: bool) -> None:
        """Take the columns of a list of nodes. With `add` they all become nodes, and come first in their own order."""
        listed, own = map(contiguous, integers_if_all([ids, self.ids]))
        listed, columns = _each_once(listed, columns)
        rows = pc.index_in(own, listed).fill_null(-1).to_numpy()
        unlisted = rows < 0
        if len(own) and unlisted.all():
            if not len(listed):
                raise ParameterError("it lists no node")
            one, other = listed[0].as_py(), own[0].as_py()
            raise ParameterError(f"none of its ids, such as {one!r}, is in an edge, such as {other!r}")
        if pa.types.is_string(own.type) and unlisted.any():
            unmatched = pa.concat_arrays([own.filter(unlisted), listed.filter(pc.invert(pc.is_in(listed, own)))])
            check_spelt_one_way(unmatched, "id", loosely=len(unmatched) > unlisted.sum())
        if add:
            places = np.where(unlisted, len(listed) + unlisted.cumsum() - 1, rows).astype(np.int32)
            self.ids = pa.concat_arrays([listed, own.filter(unlisted)])
            old_rows, rows = np.full(len(self.ids), -1), np.arange(len(self.ids))
            old_rows[places], rows[len(listed) :] = np.arange(len(own)), -1
            self.columns = _taken(self.columns, old_rows)
            if (places != np.arange(len(places))).any():
                self.sources, self.targets = places[self.sources], places[self.targets]
        self.columns |= _taken(columns, rows)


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
