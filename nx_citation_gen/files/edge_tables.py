"""Read the edges of a table: one to a row, or a paper's whole list of references."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import ParameterError
from .arrow import first_row
from .cell_kinds import has_digit, is_number
from .column_names import LISTS, edge_columns, first_of, plain
from .contents import UNDIRECTED, Choices, Contents, both_ways, from_ids, with_nodes
from .ids import check_not_mangled
from .node_tables import nodes_of_papers
from .reference_lists import looks_like_lists, split_lists
from .tables import Table

SETTLE = "give columns=(citing, cited) if each row is one edge"
# As KONECT and SNAP say it, or as a phrase of its own.
SAYS_UNDIRECTED = re.compile(
    r"(?i)%\s*sym\b|(?:[#%\s]*|.*(?:\bis|[:=,]) +)undirected(?:\s+\w+ed)?(?:\s+(?:graph|network)|\s*(?:[,;(]|\.?$))"
    r"|.*\bdirected[:= ]+false"
)
SAYS_BIPARTITE = re.compile(r"%\s*bip\b|[#%\s]*(?:(?:un)?directed )?bipartite\b", re.IGNORECASE)
KONECT = re.compile(r"%\s*a?sym\b")
UNDIRECTED_KINDS = ("undirected", "mutual", "false")  # in Gephi's column `Type`, or in one called `directed`
USUAL_COLUMNS = 4  # two ids, a weight and a time
MOST_UNNAMED_COLUMNS = 10


def read_edges(table: Table, ending: str, choices: Choices) -> Contents:
    if any(map(SAYS_BIPARTITE.match, table.comments)):
        raise ParameterError("it says that it is bipartite: its two columns number different things, not citing papers")
    surely_edges = choices.columns is not None or any(map(KONECT.match, table.comments))
    if surely_edges and not table.header:  # the columns after the ids may be optional
        table.width = max([table.width, *map(len, table.sample)])
    if choices.columns is not None:
        citing, cited, named = *map(table.find, choices.columns), True
    elif table.header:
        citing, cited, named = edge_columns(table.header)
    else:
        citing, cited, named = 0, 1, False
        if not surely_edges and table.width > 2:
            _check_first_two_are_edges(table)
    if citing == cited:
        raise ParameterError("the citing and the cited column must differ")
    kind = first_of(["type", "directed"], table.header or ())
    short = None if surely_edges or table.header else "lacks an id" if table.width == 2 else f"is too short; {SETTLE}"
    sources, targets, *kinds = table.read([citing, cited, *([] if kind is None else [kind])], short)
    table.require(sources)
    _check_header_is_not_repeated(table, {citing: sources, cited: targets})
    name = plain(table.header[cited]) if table.header else ""
    if lists := looks_like_lists(sources, targets, bool(LISTS.fullmatch(name)), choices.columns is not None):
        contents, named = from_ids(*split_lists(sources, targets, table)), True
        contents = with_nodes(contents, nodes_of_papers(table, citing, cited, choices), add=True)
    else:
        table.require(targets)
        contents = from_ids(sources, targets)
        if not named:
            _check_ends_are_alike(table, contents, citing, cited)
            if choices.header is None and not table.header:
                _check_first_row_is_no_count(contents)
    check_not_mangled(contents.ids, "id")
    contents = contents.noting(*table.notes)
    if not named and (choices.reverse or ending == ".cites"):  # LINQS lists the cited first
        contents = contents.turned()
    elif choices.reverse:
        contents = contents.noting("The columns are named, so reverse was not applied.")
    if any(map(SAYS_UNDIRECTED.match, table.comments)):
        return contents.noting(UNDIRECTED) if _is_symmetric(contents) else both_ways(contents)
    if kinds and not lists and pa.types.is_string(kinds[0].type):
        return both_ways(contents, np.asarray(pc.is_in(pc.utf8_lower(kinds[0]), pa.array(UNDIRECTED_KINDS))))
    return contents


def _check_first_two_are_edges(table: Table) -> None:
    """Without a header, further columns are weights or times, unless the table could as well be something else."""
    rows = [row for row in table.sample if len(row) > 2]
    first, second, third = ([row[place] for row in rows] for place in range(3))
    square = len(rows) == table.width and all(len(row) >= len(rows) for row in rows)
    zeros = [[not cell.strip("0.e+") for cell in row] for row in rows]
    if square and ({*first, *second} <= {"0", "1"} or all(row[place] for place, row in enumerate(zeros))):
        raise ParameterError(f"it may be an adjacency matrix; {SETTLE}")
    numbers = [all(map(is_number, column)) for column in (first, second, third)]
    rising = all(map(str.isdecimal, first)) and all(int(a[:18]) < int(b[:18]) for a, b in pairwise(first))
    ids = {*first, *second}
    third_has_ids = len(set(third)) > 1 and 2 * sum(cell in ids for cell in third) >= len(third)
    unlike = (numbers[0] and not any(map(is_number, second))) or (
        len(set(second)) == 1 and not has_digit(second[0]) and not numbers[2]  # as in "a cites b"
    )
    once_each = len(rows) > 2 and (rising or (len(set(first)) == len(first) and not numbers[2]))
    wide = table.width > (USUAL_COLUMNS if len(set(first)) == len(first) or len(rows) < 3 else MOST_UNNAMED_COLUMNS)
    if wide or unlike or (once_each and third_has_ids):
        raise ParameterError(f"it is unclear which of its {table.width} columns hold the edges; {SETTLE}")


def _check_ends_are_alike(table: Table, contents: Contents, citing: int, cited: int) -> None:
    """Numbers beside words are nodes with their labels, and `(1` beside `2)` is no table."""
    rows = [row for row in table.sample if len(row) > max(citing, cited)]
    one, other = (
        {(has_digit(row[place]), row[place].startswith(("(", "[")), row[place].endswith(":")) for row in rows}
        for place in (citing, cited)
    )
    if len(rows) > 1 and not one & other and not np.isin(contents.sources, contents.targets).any():
        raise ParameterError(f"{rows[0][citing][:60]!r} and {rows[0][cited][:60]!r} are not ids of one kind; {SETTLE}")


def _check_first_row_is_no_count(contents: Contents) -> None:
    """Some lists open with their numbers of nodes and of edges."""
    if len(contents.sources) > 3 and pa.types.is_integer(contents.ids.type):
        ids = np.asarray(contents.ids)
        nodes, edges = ids[contents.sources[0]], ids[contents.targets[0]]
        if (
            edges == len(contents.sources) - 1
            and nodes >= ids[np.append(contents.sources[1:], contents.targets[1:])].max()
        ):
            raise ParameterError(
                f"its first row, {nodes} {edges}, may count the nodes and edges; "
                "give header=True if it does, and header=False if it is an edge"
            )


def _check_header_is_not_repeated(table: Table, columns: dict[int, Any]) -> None:
    """As it is where files were joined. Among ids that are words, a name could be one of them."""
    if table.header and table.sample and any(map(has_digit, table.sample[0])):
        repeats = pc.and_(*(pc.equal(cells, table.header[place]) for place, cells in columns.items()))
        if (row := first_row(repeats)) is not None:
            raise ParameterError(f"{table.where(row)} repeats the header")


def _is_symmetric(contents: Contents) -> bool:
    """Some files that say that they are undirected already list each edge both ways."""
    sources, targets = contents.sources.astype(np.int64), contents.targets.astype(np.int64)
    return np.array_equal(np.sort(sources << 32 | targets), np.sort(targets << 32 | sources))
