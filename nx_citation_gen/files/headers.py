"""Whether a row is a header: by known names, or by being plainly unlike all the rows below it."""

import re
from collections.abc import Collection

from ..errors import ParameterError
from .column_names import NUMBERED, is_known, names_both_ends, plain
from .values import MISSING, NUMBER, has_digit, is_number, shape


def is_named(row: list[str], below: list[list[str]], given: Collection[str]) -> bool:
    """Whether its names make the row a header. A cell that looks like those below it counts as no name."""
    if row[:2] in (["source", "target"], ["id", "community"]):  # our own, whatever the ids and labels are
        return True
    if len(row) < 2 or not _may_be_name(row[0]):
        return False
    values = {shape(cell) for cells in below if cells != row for cell in cells[:8]}
    new = [cell for cell in row[:100] if shape(cell) not in values and len(cell) < 100]
    known = [cell for cell in new if is_known(cell) or (plain(cell) in given and not is_number(cell))]
    if not below:
        known = [cell for cell in known if not NUMBERED.fullmatch(plain(cell))]
    if len(known) > 1 or (names_both_ends(new) and not any(map(is_number, row))):
        return True
    if {"u", "v"} <= set(row):  # as OSMnx and textbooks name the ends
        return bool(below) and not any(len(value) == 1 and value.isalpha() for value in values)
    # A data frame calls its index nothing, and its columns 0, 1, ... unless they have names.
    unnamed = _counts_from_zero(row[1:])
    wordy = all(cell in new and _may_be_name(cell) for cell in row[1:100])
    indexed = not plain(row[0]) and row[0] not in MISSING and bool(below) and all(cells[0] for cells in below)
    return (indexed and (unnamed or wordy)) or (row[0] in known and (wordy or (unnamed and plain(row[0]) == "id")))


def unlike_the_rest(row: list[str], below: list[list[str]]) -> tuple[int, str] | None:
    """A column, and a pattern that all of its values match and the row's own does not."""
    names = row[:2]
    if len(names) < 2 or not below or any(name in cells[:2] or name in MISSING for name in names for cells in below):
        return None
    if _counts_from_zero(row) and not any(is_number(c[0]) for c in below):
        return 0, r"[^\d.]"  # a data frame's default names, above text
    if not all(map(_may_be_name, names)):
        return None
    plain_words = not any(map(has_digit, names))  # any digit is unlike those; only a number is unlike `V1`
    pattern, shares = r"\d" if plain_words else f"^{NUMBER}$", []
    for place in range(min(len(row), 4)):
        values = [cells[place] for cells in below if cells[place:] and cells[place] not in ("", *MISSING)]
        values = [] if re.search(pattern, row[place]) or row[place] in ("", *MISSING) else values
        shares.append(sum(bool(re.search(pattern, value)) for value in values) / max(len(values), 1))
    if max(shares) == 1:
        return shares.index(1), pattern
    if plain_words and max(shares[:2]) > 0.5:
        raise unclear_header(row)
    return None


def unclear_header(row: list[str]) -> ParameterError:
    return ParameterError(f"its first row {row[:4]} may be a header or data; give header=True or header=False")


def _may_be_name(cell: str) -> bool:
    """A column's name is no number, and has at most two digits, as `V1` does."""
    return not is_number(cell) and len(re.findall(r"\d", cell)) <= 2


def _counts_from_zero(cells: list[str]) -> bool:
    return cells == [str(place) for place in range(len(cells))]
