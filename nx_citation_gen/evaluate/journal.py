"""A sweep's CSV file, which grows by whole rows so that an interrupted sweep can resume."""

import csv
import io
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ..basics.atomic import PathLike, check_writable
from ..basics.text import spreadsheet_safe
from ..errors import ParameterError
from .trial import MEASURES


class Journal:
    def __init__(self, path: PathLike, columns: list[str]) -> None:
        self.path, self.columns = check_writable(path), columns
        self.identity = columns[: columns.index("detector") + 1]
        content = self.path.read_bytes() if self.path.exists() else b""
        self.whole_bytes = content.rfind(b"\n") + 1  # a crash may have cut the last row short
        reader = csv.DictReader(io.StringIO(content[: self.whole_bytes].decode("utf-8-sig", "replace"), newline=""))
        if content and reader.fieldnames != columns:
            raise ParameterError(f"{path} exists and does not have this sweep's columns; choose another output file")
        self.rows = {tuple(row[name] for name in self.identity): row for row in reader}

    def finished(self, row: Mapping[str, Any]) -> dict[str, Any] | None:
        """The stored measures of the row with this identity."""
        stored = self.rows.get(tuple(_cell(row[name]) for name in self.identity))
        if stored is None:
            return None
        if stored["setup"] != row["setup"]:
            raise ParameterError(
                f"{self.path} holds rows for {row['generator']!r} with other parameters; choose another output file"
            )
        measures = {name: kind(stored[name]) for name, kind in MEASURES.items() if stored[name]}
        return measures | {"error": stored["error"] or None}

    def append(self, rows: Iterable[Mapping[str, Any]]) -> None:
        lines = io.StringIO()
        writer = csv.writer(lines, lineterminator="\n")
        if not self.whole_bytes:
            writer.writerow(self.columns)
        writer.writerows([_cell(row.get(name)) for name in self.columns] for row in rows)
        with open(self.path, "ab") as file:
            file.truncate(self.whole_bytes)
            self.whole_bytes += file.write(lines.getvalue().encode())
            file.flush()
            os.fsync(file.fileno())


def _cell(value: Any) -> str:
    return "" if value is None else " ".join(str(spreadsheet_safe(value)).splitlines())
