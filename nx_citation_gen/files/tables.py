"""Read two columns of a table as people publish them. DuckDB decodes and splits; this finds the data."""

import glob
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ..core.text import FORMULA
from ..errors import ParameterError, needs_extra
from .names import ending

with needs_extra("files"):
    import duckdb
    import pyarrow as pa
    import pyarrow.compute as pc

HEAD_ROWS = 100  # comments, titles and the header lie within these


class Table:
    """A file's data rows, and its header if it has one."""

    def __init__(self, path: Path, known: Collection[str], header: bool | None) -> None:
        """A row with two of the `known` names is the header."""
        self.path = path
        self.comments: list[str] = []
        self.connection = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.connection.execute("SET enable_progress_bar = false")
        self.typed, self.by_spaces, self.skip = ending(path) == ".parquet", False, 0
        self.header: list[str] | None = None
        try:
            if self.typed:
                self.rows = self.connection.read_parquet(glob.escape(str(path)))
                self.header, self.width = [plain(name) for name in self.rows.columns], len(self.rows.columns)
            else:
                self._open_text(known, header)
        except duckdb.Error as error:
            self._fail_with(error)

    def find(self, column: str | int) -> int:
        """The position of a column given by name or position."""
        if isinstance(column, int) and -self.width <= column < self.width:
            return column % self.width
        if isinstance(column, str) and plain(column) in (self.header or ()):
            return (self.header or []).index(plain(column))
        self.fail(f"it has no column {column!r}, only {self.header or f'{self.width} without names'}")

    def first_of(self, names: Sequence[str]) -> int | None:
        header = self.header or []
        return next((header.index(name) for name in names if name in header), None)

    def read(self, positions: Sequence[int], required: int) -> list[Any]:
        """These columns as Arrow arrays, without empty rows. The first `required` may have no gaps."""
        cells = [self._cell(position) for position in positions]
        first = self._cell(0)
        # A header shows that the file is a table, in which a leading '#' is part of an id.
        is_comment = "false" if self.header and not self.by_spaces else f"coalesce(left({first}, 2) IN ('#', '%', '# ', '% '), false)"
        odd = f"len(cells) != {self.width}" if self.by_spaces else "false"
        query = self.rows.project(
            ", ".join([*(f"{cell} AS v{i}" for i, cell in enumerate(cells)), f"{is_comment} AS comment, {odd} AS odd"])
        )
        try:
            table = pa.table(query).slice(self.skip)
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            self._fail_with(error)
        *columns, comment, uneven = table.columns
        dropped = pc.or_(comment, pc.and_(pc.is_null(columns[0]), pc.is_null(columns[1])))
        faults = [("has another number of columns than the rows above", uneven)]
        faults += [("has an empty cell where an id belongs", pc.is_null(column)) for column in columns[:required]]
        for fault, rows in faults:
            if (row := pc.index(pc.and_not(rows, dropped), True).as_py()) >= 0:
                found = [column[row].as_py() for column in columns]
                self.fail(f"data row {row + 1} {fault}: {found}")
        columns = [column.filter(pc.invert(dropped)) for column in columns] if pc.any(dropped).as_py() else columns
        return columns if self.typed else [_unescaped(column) for column in columns]

    def fail(self, cause: str) -> NoReturn:
        raise ParameterError(f"cannot read {self.path}: {cause}") from None

    def _fail_with(self, error: Exception) -> NoReturn:
        self.fail(
            " ".join(
                re.split(r"Possible [a-z ]*fix|Possible Solution|The search space", str(error), flags=re.I)[0].split()
            )[:300]
        )

    def _open_text(self, known: Collection[str], header: bool | None) -> None:
        options = "header = false, all_varchar = true, quote = '\"', escape = '\"', comment = ''"
        name = "'" + glob.escape(str(self.path)).replace("'", "''") + "'"
        self.rows = self.connection.sql(f"FROM read_csv({name}, {options})")
        self.by_spaces = len(self.rows.columns) == 1
        if self.by_spaces:
            line = f"replace({self.rows.columns[0]}, chr(9), ' ')"
            self.rows = self.rows.project(f"list_filter(string_split({line}, ' '), lambda cell: cell != '') AS cells")
        head = [(row[0] or []) if self.by_spaces else row for row in self.rows.limit(HEAD_ROWS).fetchall()]
        filled = [(index, [(cell or "").strip() for cell in row]) for index, row in enumerate(head)]
        filled = [(index, row) for index, row in filled if any(row)]

        named = next((item for item in filled if len({plain(cell) for cell in item[1]} & {*known}) >= 2), None)
        if named and header is not False and not (self.by_spaces and named[1][0][0] in "#%"):
            self.skip, self.header = named[0] + 1, [plain(cell) for cell in named[1]]
        else:
            self.skip, self.header = self._after_unknown_header(filled, header)
        data = [row for index, row in filled if index >= self.skip]
        self.width = len(self.header) if self.header and not (self.by_spaces and data) else len(data[0]) if data else 2
        if self.width < 2:
            self.fail(f"it does not split into columns; every row needs the same separators, as in {data[0][0]!r:.80}")

        self._check_skipped_lines(name, options)

    def _check_skipped_lines(self, name: str, options: str) -> None:
        """DuckDB passes over first lines that have fewer columns than the rest. Those must not be data."""
        [(count,)] = self.connection.sql(f"SELECT SkipRows FROM sniff_csv({name}, {options})").fetchall()
        whole_lines = "columns = {'line': 'VARCHAR'}, delim = '\x01', quote = '', auto_detect = false, header = false"
        lines = self.connection.sql(f"FROM read_csv({name}, {whole_lines})").limit(count).fetchall()
        self.comments += [line.strip() for (line,) in lines if line]
        for line in self.comments:
            if self.header is None and re.match(r"[^\w#%]*\d", line):
                self.fail(f"the line {line!r:.80} has fewer columns than those below it")

    def _after_unknown_header(self, filled: list[tuple[int, list[str]]], header: bool | None) -> tuple[int, Any]:
        """Where the data starts: after comments, and after rows of words that stand above rows with digits."""
        rows = list(filled)
        while rows and rows[0][1][0][:1] in ("#", "%"):
            self.comments.append(" ".join(rows.pop(0)[1]))
        if not rows:
            return (filled[-1][0] + 1 if filled else 0), None

        def is_data(row: list[str]) -> bool:
            return bool(re.search(r"\d", row[0]) and any(row[1:]))

        start = next((place for place, (_, row) in enumerate(rows) if is_data(row)), 0)
        if header is None and not (start <= 5 and all(is_data(row) or not any(row[1:]) for _, row in rows[start:])):
            start = 0
        start = max(start, 1) if header else 0 if header is False else start
        if not start:
            return rows[0][0], None
        return rows[start - 1][0] + 1, [plain(cell) for cell in rows[start - 1][1]]

    def _cell(self, position: int) -> str:
        if self.by_spaces:
            return f"cells[{position + 1}]"
        if self.typed:
            whole = self.rows.types[position].id.endswith(("int", "integer"))
            return f"#{position + 1}" if whole else f"CAST(#{position + 1} AS VARCHAR)"
        return f"nullif(trim(#{position + 1}), '')"


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name).lower()


def integers_if_all(columns: list[Any]) -> list[Any]:
    """As integers if that loses nothing in any column, as it would for `007`; else as text."""
    try:
        numbers = [column.cast(pa.int64()) for column in columns]
        pairs = [(column, number) for column, number in zip(columns, numbers, strict=True) if _is_text(column)]
        if all(pc.all(pc.equal(number.cast(column.type), column), min_count=0).as_py() for column, number in pairs):
            return numbers
    except pa.ArrowInvalid:
        pass
    return [column.cast(pa.large_string()) for column in columns]


def _is_text(column: Any) -> bool:
    return not pa.types.is_integer(column.type)


def _unescaped(column: Any) -> Any:
    if not pc.any(pc.starts_with(column, "'")).as_py():
        return column
    return pc.replace_substring_regex(column, f"^'({FORMULA})", r"\1")
