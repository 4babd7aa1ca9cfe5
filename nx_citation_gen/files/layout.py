"""Find the separator and the data among the first lines of a table, below comments, a title and a header."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from statistics import mode
from typing import NamedTuple

from ..errors import ParameterError
from .cells import LONGEST_ROW, QUOTED
from .column_names import is_known, names_both_ends
from .headers import is_named, unlike_the_rest
from .values import MISSING, NUMBER, has_digit, is_number

HEAD_ROWS = 100
HEAD_LINES = 10_000
MOST_TITLE_ROWS = 5
MOST_COLUMNS = 100_000
ROW = re.compile(rf"(?:[#%].*|(?:(?<![^,;|\t \n]){QUOTED}(?=[,;|\t \n])|.)*+)\n".encode())
# The last two open PubMed's files from LINQS.
PLAIN_COMMENT = re.compile(r'[#%]+(?:[ \t]|$)|"[#%] [^"]*"[,;\t]*$|(?:UN)?DIRECTED\t\w+$|NO_FEATURES$')


class Row(NamedTuple):
    start: int
    end: int
    text: str
    gap_below: bool  # whether an empty line follows
    cells: list[str]  # without quotes, and without the empty ones at the end


@dataclass(frozen=True)
class Layout:
    separator: str
    start: int  # where the data begins
    comments: list[str]
    sample: list[list[str]]  # the first rows of data, as split
    header: list[str] | None = None
    guess: tuple[int, str] | None = None  # the column and pattern of `unlike_the_rest`, if that found the header
    passed_over: tuple[str, ...] = ()  # a title or header that was known by its form alone


def find_layout(data: bytes, ending: str, header: bool | None, given: Collection[str]) -> Layout:
    """A header is sought by its names, then in the last comments, and then as a first row unlike the rest.

    `header` is the option of `read_graph`, and `given` are the names of columns that the user asked for.
    """
    head = _head(data)
    separator = _separator([row.text for row in head if row.text[0] not in "#%"] or [row.text for row in head], ending)
    head = [row._replace(cells=_filled(split(row.text, separator))) for row in head]
    head = [row for row in head if row.cells]
    if any(len(row.cells) > MOST_COLUMNS for row in head):
        raise ParameterError(f"it has more than {MOST_COLUMNS:,} columns")
    rows = _without_comments(head, separator, given)
    comments = [row.text for row in head if not rows or row.start < rows[0].start]

    def layout(above: int, names: list[str] | None = None) -> Layout:
        sample = [split(row.text, separator) for row in rows[above:]]
        if names and sample and rows[above - 1].text.startswith('"') and _has_row_names(names, sample):
            names = ["", *names]
        start = rows[above - 1].end if above else rows[0].start if rows else len(data)
        return Layout(separator, start, comments, sample, names)

    if header is False and not (rows and rows[0].cells[:2] == ["id", "community"]):  # our own labels keep theirs
        return layout(0)
    cells = [row.cells for row in rows]
    for place, row in enumerate(rows):
        if is_named(row.cells, cells[place + 1 :], given):
            if header is None and _is_second_header(rows[place + 1 :]):
                raise ParameterError(f"{rows[place + 1].text[:60]!r} may be a second header; if not, give header=True")
            return layout(place + 1, row.cells)
        if not _may_be_title(row, cells[place + 1 :]):
            break
    for comment in reversed(comments[-3:]):  # SNAP names its columns in the last comment
        names = split(comment.lstrip("#% \t"), separator)
        if rows and len(names) == mode(map(len, cells)) and is_known(names[0]) and is_named(names, cells, given):
            return replace(layout(0), header=names)
    _check_no_header_among(rows)
    titles = 0
    while titles < min(MOST_TITLE_ROWS, len(rows) - 1) and _is_title(rows[titles], cells[titles + 1 :], separator):
        titles += 1
    guess = None if header or not rows else unlike_the_rest(cells[titles], cells[titles + 1 :])
    found = layout(titles + 1, cells[titles]) if guess or (header and rows) else layout(titles)
    return replace(found, guess=guess, passed_over=tuple(row.text for row in rows[: titles + bool(guess)]))


def split(text: str, separator: str) -> list[str]:
    if '"' not in text and separator != " ":
        return [cell.strip(" ") for cell in text.split(separator)]
    if separator == " ":
        cells = re.findall(rf"{QUOTED}(?![^ \t])|[^ \t]+", text)
    else:
        cells = re.findall(rf"[{separator}] *+({QUOTED} *+(?![^{separator}])|[^{separator}]*)", separator + text)
    cells = [cell.strip(" ") for cell in cells]
    return [cell[1:-1].replace('""', '"') if cell[:1] == cell[1:][-1:] == '"' else cell for cell in cells]


def has_numeric_ids(sample: list[list[str]]) -> bool:
    """If so, a line that starts with `#` or `%` cannot be data."""
    marked = any(cell.startswith(("#", "%")) for row in sample for cell in row[1:2])
    return bool(sample) and not marked and all(is_number(row[0]) or row[0] in ("", *MISSING) for row in sample)


def _head(data: bytes) -> list[Row]:
    rows: list[Row] = []
    start = uncommented = 0
    for _ in range(HEAD_LINES):
        if uncommented == HEAD_ROWS or not (found := ROW.match(data, start, LONGEST_ROW)):
            break
        if (text := found[0][:-1].decode().strip(" ")).strip(",;| \t"):
            rows.append(Row(start, found.end(), text, False, []))
            uncommented += not PLAIN_COMMENT.match(text)
        elif rows:
            rows[-1] = rows[-1]._replace(gap_below=True)
        start = found.end()
    if not uncommented and start < len(data):
        raise ParameterError(f"no row of a table ends in its first {HEAD_LINES:,} lines or {LONGEST_ROW >> 20} MiB")
    return rows


def _separator(lines: list[str], ending: str) -> str:
    """The mark that splits the most lines alike. A space stands for any white space."""
    data = lines[min(MOST_TITLE_ROWS, len(lines) // 2) :]
    numbers = re.compile(rf"\s*{NUMBER}\s+{NUMBER}(?:\s+{NUMBER}(?:,\d+)?)*+\s*")
    aligned = all("\t\t" in line for line in lines) or any(" " in line for line in lines)
    if aligned and all(map(numbers.fullmatch, lines)):
        return " "
    scores = {}
    for mark in "\t;,|":
        if data and 2 * sum(len(split(line, mark)) > 1 for line in data) >= len(data):
            widths = Counter(len(split(line, mark)) for line in lines)
            scores[mark] = max(count for width, count in widths.items() if width > 1)
    if "\t" in scores and ending != ".csv":
        return "\t"
    return max(scores, key=scores.__getitem__, default=" ")


def _without_comments(head: list[Row], separator: str, given: Collection[str]) -> list[Row]:
    """`#x` is an id, as a hashtag is, unless the ids are numbers or the line is no row like the others."""
    others = [row.cells for row in head if row.text[0] not in "#%" and not PLAIN_COMMENT.match(row.text)]
    numeric = has_numeric_ids(others[1:] or others)
    width = mode(map(len, others or [row.cells for row in head] or [[]]))

    def is_comment(row: Row) -> bool:
        if row.text[0] not in "#%":
            return bool(PLAIN_COMMENT.match(row.text))
        if row.cells[0] in MISSING:
            return False
        if separator != " " and len(row.cells) == width and row.cells[0] == "#":  # a column of row numbers
            return not is_named(row.cells, others, given)
        if is_known(row.cells[0]) and is_named(row.cells, others, given):
            return True
        return bool(PLAIN_COMMENT.match(row.text)) or numeric or len(row.cells) != width

    return [row for row in head if not is_comment(row)]


def _may_be_title(row: Row, below: list[list[str]]) -> bool:
    """Whether a header with known names can still follow this row."""
    if not below or not any(re.search(r"[^\W\d]{3}|^[-=_*]{3}", cell) for cell in row.cells):
        return False
    wordier = has_digit(below[-1][0]) and not all(map(has_digit, row.cells[:2]))
    return wordier or row.gap_below or len(row.cells) != len(below[-1])


def _is_title(row: Row, below: list[list[str]], separator: str) -> bool:
    """Words on their own, in a row of another width than the data."""
    words = " ".join(row.cells).split()
    prose = row.gap_below or " " in row.text or len(split(row.text, separator)) == 1
    data = below[min(MOST_TITLE_ROWS, len(below) // 2) :]
    apart = row.gap_below or all(has_digit(cells[0]) for cells in data)
    alone = len(row.cells) != mode(map(len, data)) and not (len(row.cells) > 1 and row.text.startswith('"'))
    return prose and apart and alone and not any(map(has_digit, words[:2]))


def _is_second_header(rows: list[Row]) -> bool:
    """Whether the first row is words, such as units or types, above nothing but numbers."""
    numbers = len(rows) > 2 and all(is_number(cell) for row in rows[1:] for cell in row.cells[:2])
    return numbers and '"' not in rows[0].text and not any(has_digit(cell) or cell in MISSING for cell in rows[0].cells)


def _check_no_header_among(rows: list[Row]) -> None:
    for row in rows:
        if names_both_ends(row.cells) and has_digit(rows[-1].cells[0]) and not any(map(has_digit, row.cells)):
            raise ParameterError(
                f"the header {row.text[:60]!r} has data above it; if it is data too, give header=False"
            )


def _has_row_names(names: list[str], sample: list[list[str]]) -> bool:
    """R's `write.table` starts each row with a name, and leaves that column out of the header."""
    all_differ = len({row[0] for row in sample}) == len(sample)
    return all_differ and all(len(row) == len(names) + 1 and row[-1] for row in sample)


def _filled(cells: list[str]) -> list[str]:
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell), default=0)]
