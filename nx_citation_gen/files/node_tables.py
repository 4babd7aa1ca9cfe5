"""Read a table of nodes: their ids, their labels, and their other columns."""

from collections.abc import Collection
from typing import Any

import pyarrow as pa

from ..basics.parameters import Array
from ..errors import ParameterError
from .arrow import contiguous
from .cell_kinds import is_number
from .column_names import CAPTION, LABEL, TIME, first_of, names_both_ends, node_column, plain
from .contents import CHOSEN_TIME, COMMUNITY, Choices, Nodes
from .ids import check_not_mangled, integers_if_all
from .tables import Table
from .values import objects, typed

MOST_OTHER_COLUMNS = 32  # more are features, as in LINQS's files


def read_nodes(table: Table, file_name: str, choices: Choices) -> Nodes:
    if ".cmty" in file_name.lower():
        raise ParameterError("it has one community on each line; give a table with a node and its label on each")
    if table.sample and all(len(row) == 1 for row in table.sample):
        raise ParameterError("it has one column; give a table with a node's id and its label on each line")
    if table.header and names_both_ends(table.header) and node_column(table.header) is None:
        raise ParameterError(f"its columns {table.header[:12]} are those of a table of edges, not of nodes")
    if (node := node_column(table.header or ())) is None:
        node = first_of([""], table.header or ()) or 0  # a data frame's index
    time = None if choices.time_column is None else table.position(choices.time_column)
    if choices.label_column is not None:
        label: int | None = table.find(choices.label_column)
    elif table.header:
        label = _named_label(table, table.header, {node, time}, choices.time_column is None)
    else:
        label = _unnamed_label(table, {node, time}, ".content" in file_name.lower())
    nodes = _read(table, node, label, choices, short="is too short" if table.spaced and table.width > 2 else None)
    name = table.header[label] if table.header and label is not None else COMMUNITY
    picked = choices.label_column is None and table.width > 2 and plain(name) != COMMUNITY
    return nodes._replace(notes=(*table.notes, *[f"The labels are the column {name!r}."] * picked))


def nodes_of_papers(table: Table, node: int, references: int, choices: Choices) -> Nodes:
    """The nodes of a table that also lists each one's references."""
    chosen = choices.label_column
    label = first_of(LABEL, table.header or ()) if chosen is None else table.position(chosen)
    return _read(table, node, label, choices, references=references)


def _read(
    table: Table,
    node: int,
    label: int | None,
    choices: Choices,
    *,
    references: int | None = None,
    short: str | None = None,
) -> Nodes:
    used = node, label, references
    names = {name: place for place, name in enumerate(table.header or ()) if place not in used and plain(name)}
    names.pop(COMMUNITY, None)
    if len(names) > MOST_OTHER_COLUMNS and (table.header or [])[:2] != ["id", COMMUNITY]:
        names = {name: place for name, place in names.items() if TIME.fullmatch(plain(name))}
    if choices.time_column is not None and (time := table.position(choices.time_column)) is not None:
        names[CHOSEN_TIME] = time
    ids, *others = table.read([node, *names.values(), *([] if label is None else [label])], short)
    table.require(ids)
    columns = {name: typed(column, table.is_text) for name, column in zip(names, others, strict=False)}
    if label is not None:
        columns[COMMUNITY] = _labels(contiguous(others[-1]), table.is_text)
    return Nodes(ids, columns, where=table.where)


def _named_label(table: Table, header: list[str], taken: Collection[int | None], needed: bool) -> int | None:
    if (known := first_of(LABEL, header)) is not None and known not in taken:
        return known
    free = [place for place, name in enumerate(header) if place not in taken and not TIME.fullmatch(plain(name))]
    candidates = [place for place in free if plain(header[place]) not in CAPTION]
    if len(candidates) > 1 and needed:
        raise ParameterError(f"it is unclear which of {header[:12]} holds the community; give label_column")
    if not candidates and (label := first_of(["label"], header)) is not None and label in free:
        values = [cell for row in table.sample for cell in row[label : label + 1]]
        captions = first_of(["timeset"], header) is not None or len(set(values)) == len(values) >= 10
        return None if captions else label
    return candidates[0] if len(candidates) == 1 else None


def _unnamed_label(table: Table, taken: Collection[int | None], linqs: bool) -> int | None:
    for row in table.sample:
        if any(row[table.width :]):
            raise ParameterError(f"the node {row[0]!r} has several labels; communities must not overlap")
    free = [place for place in range(table.width) if place not in taken]
    if len(free) < 2 or linqs:
        return free[-1] if free else None
    rows = [row for row in table.sample[:10] if len(row) >= table.width]
    features = all(is_number(row[place]) for row in rows for place in free[:-1])
    distinct = [len({row[place] for row in rows}) for place in free]
    captions = not table.spaced and max(distinct[:-1]) == len(rows) > distinct[-1]
    captions = captions and {row[free[-1]] for row in rows}.isdisjoint(cell for row in rows for cell in row[: free[-1]])
    if not (features or captions) or any(is_number(row[free[-1]]) for row in rows):
        raise ParameterError("its rows may give a node several labels; if one column holds them all, give label_column")
    return free[-1]


def _labels(column: Any, text: bool) -> Array:
    if text:
        (column,) = integers_if_all([column])
        check_not_mangled(column.unique().drop_null(), "label")
    return column.to_numpy() if pa.types.is_integer(column.type) and not column.null_count else objects(column)
