"""The options of every command that reads a graph."""

from collections.abc import Callable
from typing import Any

import click

from .options import parse_column

COLUMN: dict[str, Any] = {"type": parse_column, "metavar": "COLUMN"}
OPTIONS = [
    click.option("--labels", metavar="FILE", help="A table of nodes. By default the one beside EDGES."),
    click.option("--reverse", is_flag=True, help="The cited node comes first, and no header says so."),
    click.option("--columns", nargs=2, type=parse_column, metavar="CITING CITED", help="By name, or position from 0."),
    click.option("--label-column", **COLUMN, multiple=True, help="The communities. Repeat for coarser levels."),
    click.option("--weight-column", **COLUMN, help="The column or edge attribute of weights."),
    click.option("--time-column", **COLUMN, help="The column or node attribute of years, months or dates."),
    click.option("--header/--no-header", default=None, help="For a table where that cannot be seen."),
]


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets these as keywords, ready for ``read_graph(edges, **reading)``."""
    for option in reversed(OPTIONS):
        command = option(command)
    return command
