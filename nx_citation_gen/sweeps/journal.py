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
from .trial import MEASURES

LONGEST_CELL = 2000
WHOLE_SETUP = r"\w{12}h|(\w{12}|unknown)-(\w{12}|unknown)-\d+\.\d+\.\d\S*"


@contextmanager
def locked(output: PathLike) -> Iterator[Path]:
    """The real path, for one sweep at a time. The system frees the lock of a process that is killed."""
    path = check_writable(output)
    lock = filelock.FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise ParameterError(f"another sweep is writing to {output}; wait for it, or choose another file") from None
    try:
        yield path
    finally:
        with suppress(OSError):  # Windows cannot delete an open file; there, releasing does
            os.unlink(lock.lock_file)
        lock.release()


class Journal:
    """The file may have been through pandas or a spreadsheet, and may have columns of the user's own."""

    def __init__(self, path: Path, columns: list[str]) -> None:
        self.path, self.columns = path, columns
        self.identity = columns[: columns.index("detector") + 1]
        content = path.read_bytes() if path.exists() else b""
        header, self.rows = self._read(content)
        # A new file, one from before some column was added, or one whose last row was cut short, is written anew.
        self.header = header + [name for name in columns if name not in header]
        self.can_append = header == self.header and content.endswith(b"\n")

    def measures(self, row: Mapping[str, str]) -> dict[str, Any]:
        try:
            numbers = {name: float(row[name]) for name in MEASURES if row.get(name)}
        except ValueError as error:
            raise ParameterError(f"{self.path} has a damaged row ({error}); delete that row") from None
        return numbers | {"error": row.get("error") or None}

    def append(self, rows: Iterable[Mapping[str, Any]]) -> None:
        cells = [{name: cell(row.get(name)) for name in self.columns} for row in rows]
        if not self.can_append:
            with replacing(self.path) as (draft,):
                self._write(draft, [dict(zip(self.header, self.header, strict=True)), *self.rows])
            self.can_append = True
        self._write(self.path, cells)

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
        has_frame = {"generator", "seed", "detector", "setup"} <= set(header) and len(set(header)) == len(header)
        if not has_frame or set(grid_columns(header)) != set(grid_columns(self.columns)):
            raise ParameterError(
                f"{self.path} exists and does not have this sweep's columns ({','.join(self.identity)},...,setup, "
                "with commas between them); choose another output file"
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
    """What stays of a cell that pandas or a spreadsheet has saved: 3 may become 3.0, and a last digit may change."""
    for kind, form in ((int, "d"), (float, ".13g")):
        with suppress(ValueError):
            return format(kind(text), form)
    return text.lower() if text.lower() in ("true", "false") else text
