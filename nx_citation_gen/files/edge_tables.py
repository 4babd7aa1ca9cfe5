"""Read the edges of a table: one to a row, or a paper's whole list of references."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import ParameterError
from .arrow import first_row
from .chosen_columns import set_weights
from .column_names import SETTLE, WEIGHT, edge_columns, first_of, names_both_ends, plain
from .contents import CHOSEN_TIME, UNDIRECTED, Choices, Contents
from .headers import unclear_header
from .ids import check_spelt_one_way, numbered
from .names import ending, labels_beside
from .reference_lists import read_lists
from .tables import Table
from .values import has_digit, is_number, shape, typed

# As KONECT and SNAP say it, or as a phrase of its own.
SAYS_UNDIRECTED = re.compile(
    r"(?i)%\s*sym\b|(?:[#%\s]*|.*(?:\bis|[:=,]) +)undirected(?:\s+\w+ed)?(?:\s+(?:graph|network)|\s*(?:[,;(]|\.?$))"
    r"|.*\bdirected[:= ]+false"
)
SAYS_BIPARTITE = re.compile(r"%\s*bip\b|[#%\s]*(?:(?:un)?directed )?bipartite\b", re.IGNORECASE)
KONECT = re.compile(r"%\s*a?sym\b")
UNDIRECTED_KINDS = ("undirected", "mutual", "false")  # in Gephi's column `Type`, or in one called `directed`
WHOLE = re.compile(r"-?\d+(\.0)?")
YEAR = re.compile(r"(1[4-9]|2[01])\d\d(\.\d*)?")
USUAL_COLUMNS = 4  # two ids, a weight and a time
MOST_UNNAMED_COLUMNS = 10
FEW_ALONE = 0.25  # of the edges


def read_edges(table: Table, path: Path, choices: Choices) -> Contents:
    if any(map(SAYS_BIPARTITE.match, table.comments)):
        raise ParameterError("it says that it is bipartite: its two columns number different things, not citing papers")
    lfr = len(labels_beside(path)) > 1 and table.width == 3
    table.weighted |= lfr or any(map(KONECT.match, table.comments))
    surely_edges = choices.columns is not None or choices.weight_column is not None or table.weighted
    citing, cited, named = _ends(table, ending(path), choices.columns, surely_edges)
    kind = first_of(["type", "directed"], table.header or ())
    further = _further_columns(table, (citing, cited), choices.weight_column)
    short = None if surely_edges or table.header else "lacks an id" if table.width == 2 else f"is too short; {SETTLE}"
    places = [citing, cited, *further.values(), *([] if kind is None else [kind])]
    cells = dict(zip(places, table.read(places, short), strict=True))
    _check_header_is_not_repeated(table, {place: cells[place] for place in (citing, cited)})
    undirected: Any = any(map(SAYS_UNDIRECTED.match, table.comments))
    if contents := read_lists(table, cells, citing, cited, choices):
        named = True
    else:
        table.require(cells[citing], cells[cited])
        contents = Contents(*numbered(cells[citing], cells[cited]))
        if choices.columns is None and not names_both_ends(table.header or ()):
            _check_ends_are_alike(table, contents, citing, cited)
        if not (named or table.header) and choices.header is None:
            _check_first_row_is_no_count(contents)
            _check_first_row_is_no_header(contents, table)
        if not named and (choices.reverse or ending(path) == ".cites"):  # LINQS lists the cited first
            contents.turn()
        _add_columns(contents, table, cells, further, choices)
        if kind is not None and pa.types.is_string(cells[kind].type):
            undirected |= np.asarray(pc.is_in(pc.utf8_lower(cells[kind]), pa.array(UNDIRECTED_KINDS)))
    if not table.verbatim:
        check_spelt_one_way(contents.ids, "id")
    contents.notes += table.notes
    if named and choices.reverse:
        contents.notes.append("The columns are named, so reverse was not applied.")
    if np.any(undirected) and _is_symmetric(contents):
        contents.notes.append(UNDIRECTED)
    else:
        contents.hold_both_ways(undirected)
    return contents


def _add_columns(
    contents: Contents, table: Table, cells: dict[int, Any], further: dict[str, int], choices: Choices
) -> None:
    """What the table says of its edges beyond their ends. `cells` has the columns that were read."""
    contents.edge_columns = {name: typed(cells[at], table.is_text) for name, at in further.items() if name != "weight"}
    time = table.position(choices.time_column)
    if time is not None and time not in list(cells)[:2]:
        _add_times(contents, table, time)
    others = (name for place, name in enumerate(table.header or range(table.width)) if place not in (*cells, time))
    if "weight" in further:
        set_weights(contents, cells[further["weight"]], choices.weight_column is not None)
    elif names := [name for name in others if plain(str(name))]:
        contents.notes.append(f"The columns {names[:12]} were left out; weight_column can make one the weights.")


def _ends(table: Table, ending: str, columns: Any, surely_edges: bool) -> tuple[int, int, bool]:
    """The citing and the cited column, and whether the user or their names say so."""
    if surely_edges and not table.header:  # the columns after the ids may be optional
        table.width = max([table.width, *map(len, table.sample)])
    if columns is not None:
        if table.find(columns[0]) == table.find(columns[1]):
            raise ParameterError("the citing and the cited column must differ")
        return table.find(columns[0]), table.find(columns[1]), True
    if table.header:
        uneven = len({len([*filter(None, row)]) for row in table.sample}) > 1
        if uneven and table.width > 2 and len(set(map(shape, table.header[1:]))) == 1:  # as in ref1, ref2, ref3
            raise ParameterError("its references are spread over several columns; join them in one, between bars")
        return edge_columns(table.header)
    if ending == ".sif" and table.width == 3:  # Cytoscape puts the relation between the two nodes
        return 0, 2, False
    if not surely_edges and table.width > 2:
        _check_first_two_are_edges(table)
    return 0, 1, False


def _further_columns(table: Table, ends: tuple[int, int], chosen: str | int | None) -> dict[str, int]:
    """The weights; and in a table of the form that we and NetworkX write, all the other columns too."""
    header = table.header or []
    numbers = [row[2] for row in table.sample if row[2:] and is_number(row[2])] if table.width == 3 else []
    years = all(YEAR.fullmatch(number) for number in numbers)
    decimals = any("." in number for number in numbers) and not years  # whole numbers too may as well be times
    third = 2 if table.width > 2 and (table.weighted or decimals) else None
    weight = table.find(chosen) if chosen is not None else first_of(WEIGHT, header) if header else third
    if chosen is not None and weight in ends:
        raise ParameterError(f"the column {chosen!r} holds ids, not weights")
    others = enumerate(header if header[:2] == ["source", "target"] else ())
    places = {name: place for place, name in others if place not in ends and plain(name) not in ("", "weight")}
    return places if weight is None or weight in ends else places | {"weight": weight}


def _add_times(contents: Contents, table: Table, place: int) -> None:
    """A time on an edge is the citing paper's, unless names such as `citing_year` and `cited_year` say whose it is."""
    name = plain(table.header[place]) if table.header else ""
    as_citing = name.replace("cited", "citing").replace("target", "source")
    as_cited = name.replace("citing", "cited").replace("source", "target")
    places = [place, None] if as_citing == as_cited else [table.position(as_citing), table.position(as_cited)]
    ends = zip((contents.sources, contents.targets), places, strict=True)
    parts = [pa.table({"node": end, "time": table.read([place])[0]}) for end, place in ends if place is not None]
    pairs = pa.concat_tables(parts, promote_options="permissive")
    pairs = pairs.group_by(["node", "time"], use_threads=False).aggregate([])
    contents.join(contents.ids.take(pairs["node"]), {CHOSEN_TIME: typed(pairs["time"], table.is_text)}, add=False)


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
    words_between = not any(map(has_digit, second)) and {*second}.isdisjoint([*first, *third])  # as in "a cites b"
    unlike = (numbers[0] and not any(map(is_number, second))) or (words_between and not numbers[2])
    once_each = len(rows) > 2 and (rising or (len(set(first)) == len(first) and not numbers[2]))
    wide = table.width > (USUAL_COLUMNS if len(set(first)) == len(first) or len(rows) < 3 else MOST_UNNAMED_COLUMNS)
    wide |= table.width > 3 and rows[0] == list(map(str, range(table.width)))  # a data frame's default names
    if wide or unlike or (once_each and third_has_ids):
        raise ParameterError(f"it is unclear which of its {table.width} columns hold the edges; {SETTLE}")


def _check_ends_are_alike(table: Table, contents: Contents, citing: int, cited: int) -> None:
    """Numbers beside words are nodes with their labels, and `(1` beside `2)` is no table."""

    def form(cell: str) -> tuple[bool, ...]:
        return has_digit(cell), bool(WHOLE.fullmatch(cell)), cell.startswith(("(", "[")), cell.endswith(":")

    rows = [row for row in table.sample if len(row) > max(citing, cited)]
    alike = {form(row[citing]) for row in rows} & {form(row[cited]) for row in rows}
    if len(rows) > 1 and not alike and not np.isin(contents.sources, contents.targets).any():
        raise ParameterError(f"{rows[0][citing][:60]!r} and {rows[0][cited][:60]!r} are not ids of one kind; {SETTLE}")


def _check_first_row_is_no_count(contents: Contents) -> None:
    """Some files open with their numbers of nodes and of edges."""
    ids, sources, targets = contents.ids, contents.sources, contents.targets
    counts_edges = len(sources) > 3 and ids[targets[0]].as_py() == len(sources) - 1
    if counts_edges and sources[0] >= max(sources.max(), targets[1:].max()):  # numbers are in order of value
        raise ParameterError(
            f"its first row, {ids[sources[0]]} {ids[targets[0]]}, may count the nodes and edges; "
            "give header=True if it does, and header=False if it is an edge"
        )


def _check_first_row_is_no_header(contents: Contents, table: Table) -> None:
    """Among ids that are words, a header looks like an edge. But it touches no other edge, as few real ones do."""
    if table.sample and not any(map(has_digit, table.sample[0])):
        degree = np.bincount(np.append(contents.sources, contents.targets))
        alone = (degree[contents.sources] == 1) & (degree[contents.targets] == 1)
        if alone[0] and alone.mean() <= FEW_ALONE:
            raise unclear_header(table.sample[0])


def _check_header_is_not_repeated(table: Table, columns: dict[int, Any]) -> None:
    """Files that were joined repeat their header. Where the ids are words, such a row may be an edge, and is kept."""
    if table.header and table.sample and any(map(has_digit, table.sample[0])):
        repeats = pc.and_(*(pc.equal(cells, table.header[place]) for place, cells in columns.items()))
        if (row := first_row(repeats)) is not None:
            raise ParameterError(f"{table.where(row)} repeats the header")


def _is_symmetric(contents: Contents) -> bool:
    """Some files that say that they are undirected already list each edge both ways."""
    sources, targets = contents.sources.astype(np.int64), contents.targets.astype(np.int64)
    return np.array_equal(np.sort(sources << 32 | targets), np.sort(targets << 32 | sources))
