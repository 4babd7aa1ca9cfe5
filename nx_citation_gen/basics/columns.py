"""Node columns: one value per node in an array, where NaN, NaT or None means that it is missing."""

import numbers
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from .parameters import Array


def column_of(values: Iterable[Any]) -> Array:
    """Integers or floats where the values would come back from them as they are, and otherwise objects."""
    column = np.fromiter(values, object)
    types = set(map(type, column))
    if types == {int} and column.min() >= -(2**63) and column.max() < 2**63:
        return column.astype(np.int64)
    if types - {type(None)} == {float}:
        return column.astype(float)
    return column


def values_of(column: Array) -> list[Any]:
    """Python's own values, and None for the missing ones."""
    if column.dtype.kind == "M" and np.datetime_data(column.dtype)[0] in ("ns", "ps", "fs", "as"):
        column = column.astype("datetime64[us]")  # finer ones would become integers
    values = column.tolist()
    return [None if is_missing(value) else value for value in values] if column.dtype.kind in "fO" else values


def whole_if_all(labels: Array) -> Array:
    """A column of whole numbers is read as floats if it has gaps. As labels or ids they are integers again."""
    if labels.dtype.kind != "f" or (np.nan_to_num(labels, posinf=0.5, neginf=0.5) % 1 != 0).any():
        return labels
    return np.array([None if label is None else int(label) for label in values_of(labels)], object)


def padded(column: Array, length: int) -> Array:
    """The column, with missing values up to this length."""
    longer = np.full(length, None, object).astype(column.dtype if column.dtype.kind in "fM" else object)
    longer[: len(column)] = column
    return longer


def is_missing(value: Any) -> bool:
    if value is None or isinstance(value, str | int):
        return value is None
    if isinstance(value, numbers.Real | np.datetime64):
        return bool(value != value)
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def storable(value: Any) -> int | float | str:
    """Numbers and text as they are; anything else, such as a date or a tuple, as its text."""
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    return value if isinstance(value, int | float | str) else str(value)
