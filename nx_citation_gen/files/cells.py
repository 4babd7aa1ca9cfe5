"""Split the rows of a text table into columns, strictly."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..errors import ParameterError
from .arrow import arrow_stream, as_arrow
from .source import check_size, line_at
from .values import MISSING, SPREADSHEET_ERRORS

QUOTED = r'"[^"]*(?:""[^"]*)*"'
LONGEST_ROW = 2**22
MOST_UNEVEN_ROWS = 10**6


class Rows:
    """Lines that each end in a line feed, with one separator. A space stands for any white space."""

    def __init__(self, data: bytes, separator: str, first_line: int, tight_comments: bool) -> None:
        """A comment starts with `#` or `%` and a space, or with `tight_comments` also without one."""
        self.separator, self.first_line = separator, first_line
        self.quoted = f"(?<![^{separator}\n ]){QUOTED}(?=[{separator}\n ])"
        self.data = data.replace(b"\t", b" ") if separator == " " else data
        if b" " in data or separator == " ":
            self._trim()
        if any(mark in data and (b"\n" + mark in self.data or self.data.startswith(mark)) for mark in (b"#", b"%")):
            errors = "|".join(map(re.escape, SPREADSHEET_ERRORS))
            self._remove("(?m:^)" + (f"(?!{errors})[#%].*" if tight_comments else "[#%]+(?:[ \t].*)?(?=\n)"))
        if b'"' in self.data:
            self._check_quotes()

    def where(self, row: int) -> str:
        rows = re.finditer(f"(?:{self.quoted}|.)*+\n".encode(), self.data)
        if b'"' in self.data and (found := next(islice(rows, row, None), None)):  # a quoted cell may span lines
            return line_at(self.data, found.start(), self.first_line)
        return f"line {self.first_line + row}"

    def columns(self, width: int, positions: Sequence[int], least: int, short: str | None) -> list[Any]:
        """Text columns, with a row for each empty line too. A row of fewer than `least` is refused as `short`."""
        if width > 8:
            check_size(width * self.data.count(b"\n"), packed=len(self.data) // 50 + 1)
        if not self.data:
            return [pa.chunked_array([], pa.string()) for _ in positions]
        with suppress(pa.ArrowInvalid):  # uneven rows need their numbers, which only one thread can give
            return self._parse(self.data, width, positions).columns
        uneven: dict[int, str] = {}
        faults: list[str] = []

        def set_aside(row: Any) -> str:
            lacking = row.expected_columns - row.actual_columns
            text = row.text.removesuffix(self.separator * -lacking) + self.separator * lacking
            filled = text.strip(self.separator)
            if text == row.text or (row.actual_columns < least and filled) or len(uneven) == MOST_UNEVEN_ROWS:
                cause = f"has more than {width} columns" if lacking < 0 else short or "is one of too many short rows"
                faults.append(f"{self.where(row.number - 1)} {cause}: {row.text[:60]!r}")
                return "error"
            uneven[row.number - 1] = text + "\n"
            return "skip"

        try:
            even = self._parse(self.data, width, positions, set_aside)
        except pa.ArrowInvalid as error:
            too_long = f"it has a row of over {LONGEST_ROW >> 20} MiB" if "straddl" in str(error) else str(error)
            raise ParameterError(faults[0] if faults else too_long) from None
        mended = self._parse("".join(uneven.values()).encode(), width, positions)
        rows = np.concatenate([np.delete(np.arange(len(even) + len(mended)), list(uneven)), list(uneven)])
        return pa.concat_tables([even, mended]).take(np.argsort(rows, kind="stable")).columns

    def _parse(self, data: bytes, width: int, positions: Sequence[int], uneven: Any = None) -> Any:
        wanted = [str(position) for position in positions]
        return pyarrow.csv.read_csv(
            arrow_stream(data),
            pyarrow.csv.ReadOptions(
                column_names=[str(position) for position in range(width)],
                block_size=LONGEST_ROW,
                use_threads=uneven is None,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=uneven,
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, pa.string()),
                null_values=MISSING,
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
                check_utf8=False,  # the whole file has been checked
            ),
        )

    def _trim(self) -> None:
        """Take the spaces off each cell, outside its quotes."""
        mark = self.separator.encode()
        pairs = {mark + b" ": mark, b" " + mark: mark, b" \n": b"\n", b"\n ": b"\n"}
        found = [pair for pair in pairs if pair in self.data]
        if not (found or self.data.startswith(b" ")):
            return
        if b'"' not in self.data:  # many times faster than the pattern, which then has seldom anything to do
            for pair in found * 3:
                self.data = self.data.replace(pair, pairs[pair])
        if self.data.startswith(b" ") or any(pair in self.data for pair in found):
            self._remove(f"(?<![^{self.separator}\n]) ++|(?<! ) ++(?=[{self.separator}\n])")

    def _remove(self, pattern: str) -> None:
        kept = f"({self.quoted})|" if b'"' in self.data else ""
        self.data = re.sub((kept + pattern).encode(), rb"\1" if kept else b"", self.data)

    def _check_quotes(self) -> None:
        """PyArrow would let an unclosed quote swallow the rows up to the next quote."""
        ends = self.separator + "\n"
        cells = f'(?:(?:{QUOTED}|[^"{ends}][^{ends}]*|)[{ends}])*'
        if not pc.match_substring_regex(as_arrow(self.data), rf"\A{cells}\z")[0].as_py():
            valid = re.match(cells.replace("*", "*+").encode(), self.data)
            line = line_at(self.data, valid.end() if valid else 0, self.first_line)
            raise ParameterError(f"{line} has an unclosed quote, or text after a closing one")
