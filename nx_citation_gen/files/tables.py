"""Read two columns of a table as people publish them. DuckDB decodes and splits; this finds the data."""

import glob
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from ..basics.text import FORMULA
from ..errors import ParameterError, needs_extra
from .layout import Layout, find_layout, is_comment, plain
from .names import ending, is_compressed

with needs_extra("files"):
    import duckdb
    import pyarrow as pa
    import pyarrow.compute as pc

HEAD_ROWS = 100  # comments, titles and the header lie within these
# Short rows are padded, so that none is passed over unseen. DuckDB cannot do that in parallel.
CSV_OPTIONS = """header = false, all_varchar = true, null_padding = true, parallel = false,
    quote = '"', escape = '"', comment = '' """


class Table:
    """A file's data rows, and its header if it has one."""

    def __init__(self, path: Path, known: Collection[str], header: bool | None) -> None:
        self.path, self.typed, self.by_spaces = path, ending(path) == ".parquet", False
        self.connection = duckdb.connect(config={"autoinstall_known_extensions": False})
        self.connection.execute("SET enable_progress_bar = false")
        name = "'" + glob.escape(str(path)).replace("'", "''") + "'"
        with self._naming_the_file():
            if self.typed:
                self.rows = self.connection.sql(f"FROM read_parquet({name})")
                layout = Layout(0, [plain(name) for name in self.rows.columns], len(self.rows.columns), [])
            else:
                packing = "gzip" if is_compressed(path) else "auto"  # older DuckDBs miss ".GZ"
                self.rows = self.connection.sql(f"FROM read_csv({name}, compression = '{packing}', {CSV_OPTIONS})")
                layout = find_layout(self._head(), known, header)
        self.skip, self.header, self.width, self.comments = layout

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
        # In a table with a header, a leading '#' is part of an id.
        commented = not self.header or self.by_spaces
        comment = f"coalesce(left({self._cell(0)}, 2) IN ('#', '%', '# ', '% '), false)" if commented else "false"
        cells = [*map(self._cell, positions), comment, f"{self._cell(self.width)} IS NOT NULL"]
        query = self.rows.project(", ".join(f"{cell} AS v{index}" for index, cell in enumerate(cells)))
        with self._naming_the_file():
            *columns, comments, too_long = pa.table(query).slice(self.skip).columns
        dropped = pc.or_(comments, pc.and_(pc.is_null(columns[0]), pc.is_null(columns[1])))
        faults = [(f"has more than {self.width} columns", too_long)]
        faults += [("lacks an id, or has another separator", pc.is_null(column)) for column in columns[:required]]
        for fault, rows in faults:
            if (row := pc.index(pc.and_not(rows, dropped), True).as_py()) >= 0:
                found = [column[row].as_py() for column in columns]
                self.fail(f"data row {row + 1} {fault}: {found}")
        columns = [column.filter(pc.invert(dropped)) for column in columns] if pc.any(dropped).as_py() else columns
        return columns if self.typed else [_unescaped(column) for column in columns]

    def fail(self, cause: str) -> NoReturn:
        raise ParameterError(f"cannot read {self.path}: {cause}") from None

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            if "when sniffing" in str(error):
                self.fail("it is not one UTF-8 table; look for unclosed quotes, or mixed kinds of line ending")
            cause = re.split("Possible [a-z ]*(fix|solution)", str(error), flags=re.IGNORECASE)[0]
            self.fail(" ".join(cause.split())[:300])

    def _head(self) -> list[list[str]]:
        """The first rows. If none but comments has a second cell, spaces separate the columns."""
        head = [[(cell or "").strip() for cell in row] for row in self.rows.limit(HEAD_ROWS).fetchall()]
        head = [row[: max((index + 1 for index, cell in enumerate(row) if cell), default=0)] for row in head]
        self.by_spaces = all(len(row) < 2 or is_comment(row) for row in head)
        if not self.by_spaces:
            return head
        self.rows = self.rows.project(f"string_split(replace({self._name(0)}, chr(9), ' '), ' ') AS parts")
        self.rows = self.rows.project("list_filter(parts, lambda part: part != '') AS cells")
        return [" ".join(row).split() for row in head]

    def _cell(self, position: int) -> str:
        if self.by_spaces:
            return f"cells[{position + 1}]"
        if position >= len(self.rows.columns):
            return "CAST(NULL AS VARCHAR)"
        if self.typed:
            whole = self.rows.types[position].id.endswith(("int", "integer"))
            return self._name(position) if whole else f"CAST({self._name(position)} AS VARCHAR)"
        return f"nullif(trim({self._name(position)}), '')"

    def _name(self, position: int) -> str:
        return '"' + self.rows.columns[position].replace('"', '""') + '"'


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
