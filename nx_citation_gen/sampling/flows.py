"""Where each community's leaving references go. Only the entries that are not 0 are held."""

import sys
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ..basics.arrays import read_only
from ..basics.parameters import Array, refuse
from ..errors import ParameterError
from .communities import Communities


class Flows:
    """A checked, immutable k by k array of references from the row's community to the column's."""

    def __init__(self, flows: Any, count: int) -> None:
        source, target, weight = _entries(flows, count)
        for index in np.flatnonzero(~((weight >= 0) & (weight <= 1e100)))[:1]:
            refuse(f"flows[{source[index]}, {target[index]}]", "between 0 and 1e100", weight[index])
        pairs = source * count + target
        if (pairs[1:] <= pairs[:-1]).any():
            pairs, pair = np.unique(pairs, return_inverse=True)
            weight = np.bincount(pair, weight)
        self.count, self.weight = count, read_only(weight[weight > 0])
        self.source, self.target = map(read_only, np.divmod(pairs[weight > 0], count))

    def __repr__(self) -> str:
        return f"<flows between {self.count:,} communities, {len(self.weight):,} of them above 0>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Flows) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return self.toarray()

    def __reduce__(self) -> tuple[Any, ...]:
        return Flows, (self.as_json(), self.count)

    def toarray(self) -> Array:
        """The dense array."""
        dense = np.zeros((self.count, self.count))
        dense[self.source, self.target] = self.weight
        return dense

    def as_json(self) -> dict[str, list[Any]]:
        counts = ((self.weight % 1 == 0) & (self.weight < 2**53)).all()  # shorter as text, and faster to write
        weight = self.weight.astype(np.int64) if counts else self.weight
        return {"source": self.source.tolist(), "target": self.target.tolist(), "weight": weight.tolist()}

    @cached_property
    def mixing(self) -> Array:
        """The share of each row that is off the diagonal; 0 for an empty row."""
        total = np.bincount(self.source, self.weight, self.count)
        leaving = np.bincount(self.source, self.weight * (self.source != self.target), self.count)
        return read_only(leaving / np.where(total > 0, total, 1))

    @cached_property
    def routes(self) -> tuple[Array, Array, Array]:
        """For each entry off the diagonal, in order: source, target, and share of the source's leaving references."""
        source, target, weight = (part[self.source != self.target] for part in (self.source, self.target, self.weight))
        return read_only(source), read_only(target), read_only(weight / np.bincount(source, weight)[source])

    def check(self, communities: Communities, mu: Array) -> None:
        """Every leaving reference must have somewhere to go."""
        source, target, _ = self.routes
        sends = (mu > 0) & (communities.shares > 0)
        for index in np.flatnonzero(sends & (np.bincount(source, minlength=self.count) == 0))[:1]:
            raise ParameterError(
                f"flows must say where the references that leave community {index} go, as its mu is {mu[index]:g}; "
                "got only zeros off the diagonal of that row"
            )
        if communities.shares.all():
            return
        for index in np.flatnonzero(sends[source] & (communities.shares[target] == 0))[:1]:
            name = f"flows[{source[index]}, {target[index]}]"
            raise ParameterError(f"{name} must be 0, as p gives community {target[index]} no members")

    @cached_property
    def _identity(self) -> tuple[Any, ...]:
        return self.count, self.source.tobytes(), self.target.tobytes(), self.weight.tobytes()


def as_flows(flows: Any, count: int) -> Flows:
    """A fit makes many models with the same flows, which then keep their tables."""
    return flows if isinstance(flows, Flows) and flows.count == count else Flows(flows, count)


def _entries(flows: Any, count: int) -> tuple[Array, Array, Array]:
    rule = f"a {count} by {count} array of numbers, dense or sparse, as p has {count} communities"
    try:
        if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(flows):
            matrix = flows.tocoo()
            shape, entries = matrix.shape, [matrix.row, matrix.col, matrix.data]
        elif isinstance(flows, Mapping):  # as it is saved
            shape, entries = (count, count), [np.array(flows[name], float) for name in ("source", "target", "weight")]
            ends = np.array(entries)[:2]
            if ends.ndim != 2 or not ((ends >= 0) & (ends < count) & (ends % 1 == 0)).all():
                refuse("flows", rule, flows)
        elif isinstance(flows, Flows):
            shape, entries = (flows.count, flows.count), [flows.source, flows.target, flows.weight]
        else:
            dense = np.asarray(flows)
            shape, entries = dense.shape, [*dense.nonzero(), dense[dense.nonzero()]]
    except (KeyError, TypeError, ValueError):
        refuse("flows", rule, flows)
    if shape != (count, count) or entries[-1].dtype.kind not in "biuf":
        refuse("flows", rule, flows)
    return entries[0].astype(np.int64), entries[1].astype(np.int64), entries[2].astype(float)
