"""Lines of numbers between white space, of any lengths, as Pajek and Matrix Market have them."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.parameters import Array
from ..errors import ParameterError
from .arrow import as_arrow

REAL = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


class Words:
    """Empty lines and comments are left out. `starts` and `lengths` say which words each other line has."""

    def __init__(self, data: bytes, first_line: int) -> None:
        text = as_arrow(data if data.isascii() else data.decode(errors="replace").encode()).view(pa.large_string())
        lines = pc.ascii_trim(pc.split_pattern(text, "\n").values, " \t\x1a")
        kept = pc.and_not(pc.not_equal(lines, ""), pc.starts_with(lines, "%"))
        self.line_numbers = np.flatnonzero(kept.to_numpy(zero_copy_only=False)) + first_line
        self.lines = lines.filter(kept)
        rows = pc.ascii_split_whitespace(self.lines)
        self.lengths = pc.list_value_length(rows).to_numpy().astype(np.int64)
        self.words, self.starts = rows.flatten(), self.lengths.cumsum() - self.lengths

    def where(self, row: int) -> str:
        return f"line {self.line_numbers[row]}"

    def require(self, holds: Array, cause: str, rows: Array | None = None) -> None:
        """`holds` has a value for each line, or for each of `rows`."""
        for fault in np.flatnonzero(~holds)[:1]:
            row = int(fault if rows is None else rows[fault])
            raise ParameterError(f"{self.where(row)} {cause}: {self.lines[row].as_py()[:60]!r}")

    def fit(self, places: Array, pattern: str) -> Array:
        return pc.match_substring_regex(self.words.take(places), pattern).to_numpy(zero_copy_only=False)

    def numbers(self, places: Array, kind: Any) -> Array:
        words, whole = self.words.take(places), pa.types.is_integer(kind)
        plain = pc.all(pc.ascii_is_decimal(words)).as_py()
        if not plain and not (fits := self.fit(places, r"^-?\d+$" if whole else REAL)).all():
            rows = np.searchsorted(self.starts, places, "right") - 1
            self.require(fits, f"has text where a {'whole ' * whole}number belongs", rows)
        return words.cast(kind).to_numpy()
