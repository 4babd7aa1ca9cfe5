"""Tables for people to read, in which users' text stays text."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# A spreadsheet would run a cell that starts like this; a leading apostrophe stops it. Readers take it off.
FORMULA = r"'*[=+\-@\t\r]"


def spreadsheet_safe(value: Any) -> Any:
    return "'" + value if isinstance(value, str) and re.match(FORMULA, value) else value


def as_text(rows: Sequence[Mapping[str, Any]], notes: Iterable[str] = ()) -> str:
    lines = [[_cell(name) for name in rows[0]], *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligners = [str.ljust if isinstance(value, str) else str.rjust for value in rows[-1].values()]
    aligned = (
        "  ".join(align(cell, width) for cell, align, width in zip(line, aligners, widths, strict=True)).rstrip()
        for line in lines
    )
    return "\n".join([*aligned, *notes])


def as_html(rows: Sequence[Mapping[str, Any]], notes: Iterable[str] = ()) -> str:
    def line(tag: str, values: Iterable[Any]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(_cell(value))}</{tag}>" for value in values) + "</tr>"

    body = "".join(line("td", row.values()) for row in rows)
    footer = "".join(f"<p>{html.escape(note)}</p>" for note in notes)
    return f"<table><thead>{line('th', rows[0])}</thead><tbody>{body}</tbody></table>{footer}"


def _cell(value: Any) -> str:
    text = "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else repr(text)
