"""What the text of one cell looks like."""

import re

DIGIT = r"\d"
NUMBER = r"[-+]?\d[\d.]*(?:[eE][-+]?\d+)?"


def has_digit(cell: str) -> bool:
    return bool(re.search(DIGIT, cell))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell))


def may_be_name(cell: str) -> bool:
    """A column's name is no number, and has at most two digits, as `V1` does."""
    return not is_number(cell) and len(re.findall(DIGIT, cell)) <= 2


def shape(cell: object) -> str:
    """What ids of one series share, such as `W12` and `W345`."""
    return re.sub(r"\d+", "0", str(cell))
