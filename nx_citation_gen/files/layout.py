"""Find the data among the first rows of a table: below comments, a title and a header."""

import re
from collections.abc import Collection
from statistics import mode
from typing import NamedTuple

MOST_TITLE_ROWS = 5


class Layout(NamedTuple):
    skip: int  # the rows above the data
    header: list[str] | None
    width: int
    comments: list[str]


def find_layout(head: list[list[str]], known: Collection[str], header: bool | None) -> Layout:
    """`head` has no empty cells at the ends of its rows. A row with two `known` names is the header."""
    filled = [index for index, row in enumerate(head) if row]
    rows = [index for index in filled if not is_comment(head[index])]
    first = rows[0] if rows else len(head)
    named = [index for index in filled if len({plain(cell) for cell in head[index]} & {*known}) >= 2]
    named = [index for index in named if head[index][0] not in ("#", "%")]  # that cell would shift the names
    if header is not False and named:
        place: int | None = named[0]
    elif header is not False and rows:
        guess = _unknown_header([head[index] for index in rows])
        place = rows[guess] if guess is not None else first if header else None
    else:
        place = None
    comments = [" ".join(row) for row in head[:first]]
    if place is not None and len(head[place]) > 1:
        return Layout(place + 1, [plain(cell) for cell in head[place]], len(head[place]), comments)
    skip = first if place is None else place + 1
    widths = [len(head[index]) for index in rows if index >= skip]
    return Layout(skip, None, max(2, mode(widths or [2])), comments)


def is_comment(row: list[str]) -> bool:
    return row[0].startswith(("#", "%"))


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name).lower()


def _unknown_header(rows: list[list[str]]) -> int | None:
    """The last of the first rows that is wordier than every id below it, and that nothing below repeats."""
    for place in reversed(range(min(MOST_TITLE_ROWS + 1, len(rows) - 1))):
        names, below = rows[place][:2], rows[place + 1 :]
        wordier = max(map(_digit_level, names)) < min(_digit_level(row[0]) for row in below)
        if wordier and not any(name in row[:2] for name in names for row in below):
            return place
    return None


def _digit_level(cell: str) -> int:
    """2 for a number, 1 for text with a digit, 0 for the rest."""
    return 2 if re.fullmatch(r"-?[\d.]+", cell) else int(bool(re.search(r"\d", cell)))
