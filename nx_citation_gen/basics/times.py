"""Publication times in the forms that users give them."""

import math
import numbers
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

import numpy as np

from .parameters import Array, refuse

# As text, these also cover None and the missing values of NumPy and pandas.
MISSING = {"", "na", "n/a", "<na>", "nan", "nat", "none", "null", "\\n"}
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
YEAR_FIRST = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?([ T].+)?")
COMPACT = re.compile(r"(\d{4})(0[1-9]|1[0-2]|00(?=\d))([0-2]\d|3[01])?")
YEARS = 1400, 2200
PLACEHOLDERS = 0, -1, -9, -99, -999, -9999, 9999  # what databases write for an unknown year
RULE = "numbers, or dates with the year first such as 2024-02 or 2024-02-01"


def as_times(values: Iterable[Any], name: str) -> Array:
    """Numbers as numbers, with NaN for missing; ISO text and dates as datetime64, with NaT.

    A month, or a year among dates, becomes its first day. Times with a zone are moved to UTC.
    """
    given = np.asarray(values) if hasattr(values, "dtype") else np.fromiter(values, object)
    if given.ndim != 1:
        refuse(name, "one value for each node", values)
    if given.dtype.kind in "iu" or (given.dtype.kind == "f" and not np.isinf(given).any()):
        return _from_numbers(given.astype(float if given.dtype.kind == "f" else np.int64), name)
    if given.dtype.kind == "M":
        return _in_days_if_whole(given)
    place: dict[str, int] = {}  # times repeat, so each is parsed once
    places = [place.setdefault(_text(value), len(place)) for value in given.tolist()]
    texts = [None if text.lower() in MISSING else text for text in place]
    if not all(text is None or (NUMBER.fullmatch(text) and math.isfinite(float(text))) for text in texts):
        return _in_days_if_whole(np.array([text and _moment(text, name) for text in texts], "datetime64[s]"))[places]
    whole = all(text and re.fullmatch(r"-?\d{1,18}", text) for text in texts)
    distinct = np.array([int(text or 0) if whole else float(text or "nan") for text in texts], "i8" if whole else "f8")
    return _from_numbers(distinct, name)[places]


def _from_numbers(times: Array, name: str) -> Array:
    """Numbers that all spell dates, as 20011230 does, become dates. Among those or years, 0 is missing."""
    unknown = np.isin(times, PLACEHOLDERS) | np.isnan(times)
    if unknown.all():
        return times
    low, high = times[~unknown].min(), times[~unknown].max()
    if YEARS[0] <= low <= high < YEARS[1]:
        return np.where(unknown, np.nan, times) if unknown.any() else times
    if not any(YEARS[0] * scale <= low <= high < YEARS[1] * scale for scale in (100, 10_000)):
        return times
    distinct, places = np.unique(np.where(unknown, 0, times), return_inverse=True)
    dates = [COMPACT.fullmatch(_text(number)) for number in distinct.tolist()]
    if dates.count(None) > unknown.any():
        return times
    moments = [_moment("-".join(filter(None, found.groups())), name) if found else None for found in dates]
    return np.array(moments, "datetime64[D]")[places]


def _text(value: Any) -> str:
    text = str(value).strip()
    return text.removesuffix(".0") if isinstance(value, numbers.Real) else text


def _moment(text: str, name: str) -> datetime:
    if not (found := YEAR_FIRST.fullmatch(text)) or (found[4] and not found[3]):
        refuse(name, RULE, text)
    year, month, day, clock = found.groups()
    try:
        moment = datetime.fromisoformat(f"{year}-{month or 1:0>2}-{day or 1:0>2}{(clock or '').replace(' UTC', 'Z')}")
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        refuse(name, RULE, text)


def _in_days_if_whole(moments: Array) -> Array:
    days = moments.astype("datetime64[D]")
    return days if ((days == moments) | np.isnat(moments)).all() else moments.astype("datetime64[s]")
