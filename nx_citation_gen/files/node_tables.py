"""Read a table of nodes: their ids, their labels, and their other columns."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa

from ..basics.parameters import Array
from ..errors import ParameterError
from .column_names import CAPTION, LABEL, TIME, TRUTH, first_of, names_both_ends, node_column, plain
from .contents import CHOSEN_TIME, COMMUNITY, Choices
from .ids import integers_if_all
from .label_lists import with_levels
from .tables import Table
from .values import is_number, typed
from .words import Words

MOST_OTHER_COLUMNS = 32  # more are features, as in LINQS's files


def read_memberships(data: bytes) -> tuple[Any, dict[str, Array]] | None:
    """LFR's lines, of a node's number and those of all its communities. None if the text is another table."""
    if not re.fullmatch(rb"(?:[#%].*+\n)*+[\d \t\n]++", data):
        return None
    words = Words(data.replace(b"#", b"%"), 1)
    if words.lengths.max(initial=0) < 3 or words.lengths.min() < 2:
        return None
    ids, counts = words.numbers(words.starts, pa.int64()), words.lengths - 1
    uneven = counts.min() < counts.max() and (np.diff(ids) == 1).all()
    if not (uneven or re.search(rb"(?m)^\d+\t\d+ \d", data)):
        return None
    labels = words.numbers(np.delete(np.arange(len(words.words)), words.starts), pa.int64())
    return pa.array(ids.repeat(counts)), {COMMUNITY: labels}


def read_nodes(table: Table, file_name: str, choices: Choices) -> tuple[Any, dict[str, Array]]:
    """The ids, and the columns with the ground truth among them."""
    if ".cmty" in file_name.lower():
        raise ParameterError("it has one community on each line; give a table with a node and its label on each")
    if table.sample and all(len(row) == 1 for row in table.sample):
        raise ParameterError("it has one column; give a table with a node's id and its label on each line")
    header = table.header or []
    if (node := node_column(header)) is None:
        node = first_of([""], header) or 0  # a data frame's index
        if names_both_ends(header):
            raise ParameterError(f"its columns {header[:12]} are those of a table of edges, not of nodes")
        if header and (plain(header[node]) in LABEL or TIME.fullmatch(plain(header[node]))):
            raise ParameterError(f"none of its columns {header[:12]} holds the nodes' ids; call that one id")
    taken = {node, table.position(choices.time_column)}
    if not (labels := list(map(table.find, choices.label_columns))):
        linqs, needed = ".content" in file_name.lower(), choices.time_column is None
        labels = _named_label(table, header, taken, needed) if header else _unnamed_label(table, taken, linqs)
        if labels and len(header) > 2 and plain(header[labels[0]]) != COMMUNITY:
            table.notes += (f"The labels are the column {header[labels[0]]!r}.",)
    return read_columns(table, node, labels, choices)


def read_columns(
    table: Table, node: int, labels: list[int], choices: Choices, references: int | None = None
) -> tuple[Any, dict[str, Array]]:
    """The ids, and all the other columns but any of `references`. Those at the places `labels` become the levels."""
    header = table.header or []
    labels = [] if header and [header[place] for place in labels] == [COMMUNITY] else labels  # its levels go with it
    names = {name: at for at, name in enumerate(header) if at not in (node, references, *labels) and plain(name)}
    if len(names) > MOST_OTHER_COLUMNS + (COMMUNITY in names) and header[:2] != ["id", COMMUNITY]:
        names = {name: place for name, place in names.items() if TIME.fullmatch(plain(name)) or TRUTH.fullmatch(name)}
    if (time := table.position(choices.time_column)) is not None:
        names[CHOSEN_TIME] = time
    short = "is too short" if table.spaced and table.width > 2 and references is None else None
    ids, *cells = table.read([node, *names.values(), *labels], short)
    table.require(ids)
    values = [  # labels may be whole numbers, but are never taken for decimals or dates
        typed(integers_if_all([column])[0] if table.is_text else column, text=False)
        if TRUTH.fullmatch(name)
        else typed(column, table.is_text)
        for name, column in zip([*names, *[COMMUNITY] * len(labels)], cells, strict=True)
    ]
    return ids, with_levels(dict(zip(names, values, strict=False)), values[len(names) :])


def _named_label(table: Table, header: list[str], taken: Collection[int | None], needed: bool) -> list[int]:
    if (known := first_of(LABEL, header)) is not None and known not in taken:
        return [known]
    free = [place for place, name in enumerate(header) if place not in taken and not TIME.fullmatch(plain(name))]
    # Netzschleuder's own columns, such as the positions in its drawing, start with an underscore.
    candidates = [place for place in free if plain(header[place]) not in CAPTION and header[place][0] != "_"]
    if len(candidates) > 1 and needed:
        raise ParameterError(f"it is unclear which of {header[:12]} holds the community; give label_column")
    if not candidates and first_of(["timeset"], header) is None:  # in Gephi's tables, a label is a caption
        candidates = [place for place in free if plain(header[place]) == "label"]
    values = [row[place] for place in candidates for row in table.sample if row[place:]]
    all_differ = len(set(values)) == len(values) >= 10 and not re.search(r"[|;\[]", "".join(values))
    return candidates if len(candidates) == 1 and not all_differ else []


def _unnamed_label(table: Table, taken: Collection[int | None], linqs: bool) -> list[int]:
    free = [place for place in range(table.width) if place not in taken]
    unclear = "its rows may give a node several labels; put bars between those, or else give label_column"
    if any(any(row[table.width :]) for row in table.sample):
        raise ParameterError(unclear)
    if len(free) < 2 or linqs:
        return free[-1:]
    rows = [row for row in table.sample[:10] if len(row) >= table.width]
    features = all(is_number(row[place]) for row in rows for place in free[:-1])
    distinct = [len({row[place] for row in rows}) for place in free]
    captions = not table.spaced and max(distinct[:-1]) == len(rows) > distinct[-1]
    captions = captions and {row[free[-1]] for row in rows}.isdisjoint(cell for row in rows for cell in row[: free[-1]])
    if not (features or captions) or any(is_number(row[free[-1]]) for row in rows):
        raise ParameterError(unclear)
    return free[-1:]
