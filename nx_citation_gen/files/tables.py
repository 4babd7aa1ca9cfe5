"""A table's header and columns, from text or from Parquet."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import reduce
from statistics import mode
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.text import FORMULA
from ..errors import ParameterError
from .arrow import all_match, as_arrow, first_row
from .cells import Rows
from .column_names import LABEL, plain
from .headers import unclear_header
from .layout import find_layout, has_numeric_ids
from .source import check_size, line_at, with_plain_line_ends

ESCAPED = f"^'({FORMULA})"
# What `nx.write_edgelist` ends each line with. The groups are the separator and any weight.
EDGE_ATTRIBUTES = r"([ \t,;])\{(?:(?:'.*)?'weight': (?:np\.\w+\()?([^,})\n]*).*|'.*|)\}"
PERIODS = {"period[D]": "D", "period[M]": "M", "period[Y-DEC]": "Y", "period[A-DEC]": "Y"}


class Table:
    """Empty rows are left out, and missing values are null."""

    header: list[str] | None
    width: int
    comments: Sequence[str] = ()
    notes: tuple[str, ...] = ()
    sample: Sequence[list[str]] = ()  # the first rows of a text table
    is_text = False  # so that its cells have no types
    weighted = False  # its form says that a third column holds weights
    verbatim = False  # we wrote it, so no id is a list or another id's misspelling
    spaced = False  # white space separates the columns, so none can be empty

    def read(self, positions: Sequence[int], short: str | None = None) -> list[Any]:
        """These columns as Arrow arrays. `short` is why rows with too few columns are refused, if they are."""
        raise NotImplementedError

    def where(self, row: int) -> str:
        """The place in the file of a row of what `read` returned."""
        return f"row {row + 1}"

    def position(self, column: str | int | None) -> int | None:
        """The position of a column given by name or position, if there is one."""
        if not isinstance(column, str):
            return column % self.width if column is not None and -self.width <= column < self.width else None
        header = self.header or []
        found = [place for place, name in enumerate(header) if name == column]
        return next(iter(found or [place for place, name in enumerate(header) if plain(name) == plain(column)]), None)

    def find(self, column: str | int) -> int:
        if (position := self.position(column)) is None:
            present = self.header[:20] if self.header else f"{self.width} without names"
            raise ParameterError(f"it has no column {column!r}, only {present}")
        return position

    def require(self, *columns: Any) -> None:
        for row in sorted(first_row(pc.is_null(ids)) or 0 for ids in columns if ids.null_count):
            raise ParameterError(f"{self.where(row)} lacks an id; NA and the like are missing values unless quoted")


class TextTable(Table):
    is_text = True

    def __init__(self, data: bytes, ending: str, header: bool | None, given: Collection[Any]) -> None:
        data = with_plain_line_ends(data)
        _check_utf8(data)
        if re.match(rf"(?:#.*\n)*+[^{{\n]*{EDGE_ATTRIBUTES}\n".encode(), data[: 2**16]):
            self.weighted = b"'weight': " in data
            kept = r"\1\2" * self.weighted + "\n"
            data = pc.replace_substring_regex(as_arrow(data), EDGE_ATTRIBUTES + "\n", kept)[0].as_py()
        self.verbatim = bool(re.match(rb'source[,\t]target.*\n".*"[,\t]"', data))
        layout = find_layout(data, ending, header, [plain(name) for name in given if isinstance(name, str)])
        self.comments, self.sample, self.guess = layout.comments, layout.sample, layout.guess
        self.header = layout.header and [re.sub(ESCAPED, r"\1", name) for name in layout.header]
        self.notes = tuple(f"The row {text[:60]!r} was taken as a title or header." for text in layout.passed_over)
        self.spaced = layout.separator == " "
        # A spreadsheet pads every row to one width.
        self.padded_width = mode(map(len, self.sample or [["", ""]]))
        filled = [place for row in self.sample if len(row) == self.padded_width for place, c in enumerate(row) if c]
        self.width = max(2, len(self.header) if self.header else max(filled, default=0) + 1)
        first_line = data.count(b"\n", 0, layout.start) + 1
        tight_comments = has_numeric_ids(layout.sample) and (self.spaced or not self.header)
        self.rows = Rows(data[layout.start :], layout.separator, first_line, tight_comments)
        self.kept: Any = None  # which rows are not blank, if some are

    def read(self, positions: Sequence[int], short: str | None = None) -> list[Any]:
        width = max(self.width, self.padded_width)
        surplus = range(self.width, width)
        wanted = sorted({*positions, *surplus, *range(min(width, 4))})
        columns = dict(zip(wanted, self.rows.columns(width, wanted, self.width if short else 0, short), strict=True))
        empty = {place: pc.equal(pc.binary_length(cells), 0).fill_null(False) for place, cells in columns.items()}
        blank = reduce(pc.and_, empty.values())
        for place in surplus:
            if (row := first_row(pc.invert(empty[place]))) is not None:
                raise ParameterError(f"{self.rows.where(row)} has more than {self.width} columns")
        self.kept = pc.invert(blank) if pc.any(blank).as_py() else None
        for place in {*positions, *((0, 1, self.guess[0]) if self.guess else ())}:
            cells = pc.if_else(empty[place], None, columns[place]) if pc.any(empty[place]).as_py() else columns[place]
            cells = cells if self.kept is None else cells.filter(self.kept)
            if b"'" in self.rows.data and pc.any(pc.starts_with(cells, "'")).as_py():
                cells = pc.replace_substring_regex(cells, ESCAPED, r"\1")
            columns[place] = cells
        if self.guess and self.header:
            _confirm_header(self.header, columns, *self.guess)
        return [columns[place] for place in positions]

    def where(self, row: int) -> str:
        return self.rows.where(row if self.kept is None else int(np.flatnonzero(self.kept.to_numpy())[row]))


class ParquetTable(Table):
    def __init__(self, source: Any, size: int) -> None:
        import pyarrow.parquet

        self.file = pyarrow.parquet.ParquetFile(source, page_checksum_verification=True)
        self.names = self.file.schema_arrow.names
        self.size, self.verbatim = size, b"nx-citation-gen" in (self.file.metadata.metadata or {})
        self.index: list[Any] = []  # pandas keeps consecutive ids only in the metadata
        self.header, self.types = list(self.names), {}
        with suppress(AttributeError, KeyError, TypeError, ValueError):  # another program's, or damaged
            frame = self.file.schema_arrow.pandas_metadata
            self.types = {column["field_name"]: column["numpy_type"] for column in frame["columns"]}
            (index,) = frame["index_columns"]
            numbers = range(index["start"], index["stop"], index["step"])
            own = index["name"] or numbers != range(len(numbers)) or plain("".join(self.names[:1])) in LABEL
            if own and len(numbers) == self.file.metadata.num_rows:
                self.index, self.header = [numbers], [*self.names, str(index["name"] or "")]
        self.width = len(self.header)

    def read(self, positions: Sequence[int], short: str | None = None) -> list[Any]:
        about, names = self.file.metadata, list(dict.fromkeys(self.names[p] for p in positions if self.names[p:]))
        paths = [column.path for column in self.file.schema]
        places = [place for place, path in enumerate(paths) if any(f"{path}.".startswith(f"{n}.") for n in names)]
        wanted: list[Any] = []
        for group in range(about.num_row_groups):
            # Damaged metadata raises an error when a row is read, but aborts Python when `column` meets it first.
            if next(self.file.iter_batches(1, [group], names), None) is not None:
                wanted += map(about.row_group(group).column, places)
        check_size(sum(max(chunk.total_uncompressed_size, 8 * chunk.num_values) for chunk in wanted), self.size, 4)
        table = self.file.read(names)
        table.validate(full=True)
        if len(table) != about.num_rows:
            raise ParameterError(f"it is damaged: it has {len(table):,} of its {about.num_rows:,} rows")
        return [self._column(table, place) for place in positions]

    def _column(self, table: Any, place: int) -> Any:
        if place == len(self.names):
            return pa.chunked_array([self.index[0]], pa.int64())
        name = self.names[place]  # two columns may have it
        column = table[table.schema.get_all_field_indices(name)[self.names[:place].count(name)]]
        if not (kind := str(self.types.get(name))).startswith("period"):
            return _decoded(column)
        counts = column.cast(pa.int64())  # of periods since 1970
        if kind not in PERIODS:  # such as quarters, which stay text and are refused as times
            return pc.binary_join_element_wise(kind, counts.cast(pa.string()), " ")
        return pa.chunked_array([counts.fill_null(-(2**63)).to_numpy().astype(f"M8[{PERIODS[kind]}]").astype("M8[s]")])


def _confirm_header(header: list[str], columns: dict[int, Any], place: int, pattern: str) -> None:
    """The header was guessed because the first rows match the pattern in this column. All the rows must do so."""
    names_are_ids = any(pc.any(pc.is_in(columns[end], pa.array(header[:2]))).as_py() for end in (0, 1))
    if names_are_ids or not all_match(columns[place], pattern):
        raise unclear_header(header)


def _decoded(column: Any) -> Any:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_floating(column.type):
        return pc.if_else(pc.is_nan(column), None, column)
    if str(column.type).endswith(("string", "binary", "_view")):
        column = column.cast(pa.string())
        return pc.if_else(pc.equal(column, ""), None, column)
    return column


def _check_utf8(data: bytes) -> None:
    try:
        data.isascii() or data.decode()
    except UnicodeDecodeError as error:
        raise ParameterError(f"{line_at(data, error.start)} is not UTF-8 text; save the file as UTF-8") from None
    if b"\0" in data:
        raise ParameterError(f"{line_at(data, data.index(0))} is damaged: it has a zero byte")
