"""A sweep's CSV file, which grows by whole rows so that an interrupted sweep can resume."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from ..basics.atomic import PathLike, check_writable, replacing
from ..basics.text import spreadsheet_safe
from ..errors import ParameterError
from .fingerprint import fingerprint
from .scoring import is_measure

LONGEST_CELL = 2000
WHOLE_SETUP = r"\w{12}h|\w+-\w+-\d+\.\d+\.\d\S*"

Row = dict[str, str]


@contextmanager
def locked(output: PathLike) -> Iterator[Path]:
    """The real path, for one sweep at a time. The system frees the lock of a process that is killed."""
    path = check_writable(output)
    lock: filelock.BaseFileLock = filelock.FileLock(path.with_name(f".{path.name}.lock"))
    try:
        _acquire(lock, f"another sweep is writing to {output}; wait for it, or choose another file")
    except (OSError, NotImplementedError):
        # Some clusters' file systems have no locks, and there a marker file has to serve.
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock = filelock.SoftFileLock(path.with_name(f".{path.name}.in-use"))
        _acquire(lock, f"another sweep is writing to {output}, or was killed; if it was, delete {lock.lock_file}")
    try:
        yield path
    finally:
        with suppress(OSError):  # Windows cannot delete an open file; there, releasing does
            os.unlink(lock.lock_file)
        lock.release()


def _acquire(lock: filelock.BaseFileLock, refusal: str) -> None:
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise ParameterError(refusal) from None


class Journal:
    """The file may have been through pandas or a spreadsheet, and may have columns of the user's own."""

    def __init__(self, path: Path, columns: list[str]) -> None:
        self.path, self.columns = path, columns
        content = path.read_bytes() if path.exists() else b""
        self.header, self.rows = self._read(content)
        self.can_append = content.endswith(b"\n")
        self._by_names: dict[tuple[str, ...], dict[int, Row]] = {}
        for row in self.rows:
            if (seed := comparable(row["seed"])).isdecimal():
                self._by_names.setdefault(self._key(row), {})[int(seed)] = row

    def rows_of(self, names: Mapping[str, Any]) -> dict[int, Row]:
        """By seed, those that were read for this generator, grid point and detector."""
        return self._by_names.get(self._key({name: cell(value) for name, value in names.items()}), {})

    def measures(self, row: Row) -> dict[str, Any]:
        try:
            numbers = {name: float(text) for name, text in row.items() if text and is_measure(name)}
        except ValueError as error:
            raise ParameterError(f"{self.path} has a damaged row ({error}); delete that row") from None
        return numbers | {"error": row.get("error") or None}

    def append(self, rows: list[dict[str, Any]]) -> None:
        """A row takes the place of a failed one with its names. That, or a new column, writes the file anew."""
        added = []
        for row in rows:
            cells = {name: cell(value) for name, value in row.items()}
            if failed := self.rows_of(row).get(row["seed"]):
                failed |= {name: "" for name in failed if is_measure(name) or name == "error"} | cells
            else:
                added.append(cells)
        names = dict.fromkeys([*self.columns, *(name for row in rows for name in row)])
        missing = [name for name in names if name not in self.header]
        if missing or len(added) < len(rows) or not self.can_append:
            # The setup stays after the measures, so that a row whose setup is whole was not cut short.
            place = self.header.index("setup") if self.header else 0
            self.header[place:place] = sorted(missing, key=["setup"].count)
            with replacing(self.path) as (draft,):
                self._write(draft, [dict(zip(self.header, self.header, strict=True)), *self.rows])
            self.can_append = True
        self._write(self.path, added)
        self.rows += added

    def _key(self, row: Mapping[str, str]) -> tuple[str, ...]:
        return tuple(comparable(row.get(name, "")) for name in ["generator", *grid_columns(self.columns), "detector"])

    def _write(self, path: Path, rows: Iterable[Mapping[str, str]]) -> None:
        with open(path, "a", encoding="utf-8", errors="surrogateescape", newline="") as file:
            csv.DictWriter(file, self.header, lineterminator="\n").writerows(rows)
            file.flush()
            os.fsync(file.fileno())

    def _read(self, content: bytes) -> tuple[list[str], list[dict[str, str]]]:
        if not content.strip():
            return [], []
        try:
            header, *lines = csv.reader(io.StringIO(content.decode("utf-8-sig", "surrogateescape").lstrip(), None))
        except (csv.Error, ValueError):
            header, lines = [], []
        grid = grid_columns(self.columns)
        has_frame = {"generator", "seed", "detector", "setup"} <= set(header) and len(set(header)) == len(header)
        if not has_frame or set(grid_columns(header)) != set(grid):
            raise ParameterError(
                f"{self.path} exists and does not have this sweep's columns ({','.join(['generator', *grid])},seed,...,"
                "setup, with commas between them); choose another output file"
            )
        rows = [dict(zip(header, line, strict=False)) for line in lines]
        if rows and not content.endswith(b"\n") and not re.fullmatch(WHOLE_SETUP, rows[-1].get("setup", "")):
            del rows[-1], lines[-1]  # a crash cut it short
        for number, line in enumerate(lines, 2):
            if any(line) and len(line) != len(header):
                raise ParameterError(f"line {number} of {self.path} has {len(line)} cells for {len(header)} columns")
        return header, [row for row in rows if any(row.values())]


def grid_columns(columns: list[str]) -> list[str]:
    return columns[columns.index("generator") + 1 : columns.index("seed")]


def cell(value: Any) -> str:
    """One line of text, the same in every process."""
    text = "" if value is None else " ".join(str(spreadsheet_safe(value)).splitlines())
    if not isinstance(value, str) and (len(text) > LONGEST_CELL or " at 0x" in text):
        return f"{getattr(value, '__name__', type(value).__name__)} {fingerprint(value)}"
    return text


def comparable(text: str) -> str:
    """A form of a cell that survives saving by pandas or a spreadsheet, which may write 3.0 for 3, or round."""
    for kind, form in ((int, "d"), (float, ".13g")):
        with suppress(ValueError):
            return format(kind(text), form)
    return text.lower() if text.lower() in ("true", "false") else text
