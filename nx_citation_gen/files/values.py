"""What the text of a cell stands for: a missing value, a number, a date or a truth value."""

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

SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!")
MISSING = ("NA", "NULL", r"\N", "N/A", "n/a", "<NA>", "NaN", "nan", "null", "None", *SPREADSHEET_ERRORS)
NUMBER = r"[-+]?\d[\d.]*(?:[eE][-+]?\d+)?"
DECIMAL = r"^-?((0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d+)?|inf)$"
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d)?")


def has_digit(cell: str) -> bool:
    return bool(re.search(r"\d", cell))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell))


def shape(cell: object) -> str:
    """What ids of one series share, such as `W12` and `W345`."""
    return re.sub(r"\d+", "0", str(cell))


def typed(column: Any, text: bool = True) -> Array:
    """An Arrow column as NumPy's. With `text`, text that is all numbers, dates or truth values becomes those."""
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
