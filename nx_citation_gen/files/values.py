"""From the columns of a file to those of NumPy."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.parameters import Array
from ..basics.times import as_times
from ..errors import ParameterError
from .arrow import all_match, contiguous
from .ids import integers_if_all

DECIMAL = r"^-?((0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?|inf)$"
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d)?")


def typed(column: Any, text: bool = True) -> Array:
    """With `text`, text that is all numbers, dates or truth values becomes those."""
    column = contiguous(column)
    if text and pa.types.is_string(column.type) and column.null_count < len(column):
        (column,) = integers_if_all([column])
        if not pa.types.is_string(column.type):
            return typed(column)
        if all_match(column, DECIMAL):
            return typed(column.cast(pa.float64()))
        if all_match(column, "(?i)^(true|false)$"):
            return typed(pc.equal(pc.utf8_lower(column), "true"))
        return dates_if_all(column.to_numpy(zero_copy_only=False))
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return as_times(column.to_numpy(zero_copy_only=False), "dates")
    gaps_fit = pa.types.is_integer(column.type) and (pc.max(pc.abs(column)).as_py() or 0) < 2**53
    holds_gaps = gaps_fit or pa.types.is_floating(column.type) or pa.types.is_string(column.type)
    if holds_gaps or (pa.types.is_primitive(column.type) and not column.null_count):
        return column.to_numpy(zero_copy_only=False)
    return np.fromiter(column.to_pylist(), object, len(column))


def dates_if_all(column: Array) -> Array:
    """Text formats have no type for dates, so they hold them as ISO text."""
    if column.dtype != object:
        return column
    dates = all(value is None or (isinstance(value, str) and ISO_DATE.fullmatch(value)) for value in column)
    with suppress(ParameterError):  # 0000-00-00 stays text
        return as_times(column, "dates") if dates and any(column) else column
    return column
