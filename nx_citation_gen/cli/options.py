"""Options that several commands share."""

import sys
from collections.abc import Callable
from functools import reduce
from importlib import import_module
from typing import Any

import click

from ..errors import ParameterError


def parse_numbers(text: str) -> Any:
    """One number; a list if there are commas; the rows of an array if there are semicolons."""
    try:
        rows = [[float(part) for part in row.split(",")] for row in text.split(";")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number, or numbers with commas between them") from None
    rows = [[int(value) if value.is_integer() else value for value in row] for row in rows]
    return rows if len(rows) > 1 else rows[0] if len(rows[0]) > 1 else rows[0][0]


def parse_column(text: str) -> str | int:
    return int(text) if text.removeprefix("-").isdigit() else text


def imported(option: str, path: str) -> Any:
    """What `module:name` stands for. As with `python -m`, the module may be in the current folder."""
    module, _, name = path.partition(":")
    if "" not in sys.path:
        sys.path.append("")
    try:
        return getattr(import_module(module), name)
    except Exception as error:  # a user's module can fail in any way
        raise ParameterError(f"{option} {path} cannot be imported: {type(error).__name__}: {error}") from None


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """One decorator that does what these would, written one above the other."""
    return lambda command: reduce(lambda function, decorator: decorator(function), reversed(decorators), command)


COMMUNITIES = {"labels": "community", "leiden": "leiden", "none": None}
community_option = click.option(
    "--community", type=click.Choice(list(COMMUNITIES)), help="Where the communities come from."
)

# A command gets these as keywords, ready for ``read_graph(edges, **reading)``.
COLUMN: dict[str, Any] = {"type": parse_column, "metavar": "COLUMN"}
reading_options = stacked(
    click.option("--labels", metavar="FILE", help="A table of nodes. By default the one beside EDGES."),
    click.option("--reverse", is_flag=True, help="The cited node comes first, and no header says so."),
    click.option("--columns", nargs=2, type=parse_column, metavar="CITING CITED", help="By name, or position from 0."),
    click.option("--label-column", **COLUMN, multiple=True, help="The communities. Repeat for coarser levels."),
    click.option("--weight-column", **COLUMN, help="The column or edge attribute of weights."),
    click.option("--time-column", **COLUMN, help="The column or node attribute of years, months or dates."),
    click.option("--header/--no-header", default=None, help="For a table where that cannot be seen."),
)
