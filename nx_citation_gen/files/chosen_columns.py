"""Pick the labels, the times and the weights among a file's columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..basics.columns import column_of, values_of
from ..basics.parameters import Array
from ..basics.times import as_times
from ..errors import ParameterError
from .arrow import all_match
from .column_names import LABEL, TRUTH, first_of, plain
from .contents import CHOSEN_TIME, COMMUNITY, Contents
from .label_lists import with_levels
from .values import MISSING


def choose_labels(contents: Contents, chosen: Sequence[str | int]) -> None:
    """The attributes of these names become the levels, or else one with a usual name becomes the labels."""
    columns = contents.columns
    if not chosen and COMMUNITY not in columns and (place := first_of(LABEL, list(columns))) is not None:
        chosen = [list(columns)[place]]
        contents.notes.append(f"The labels are the attribute {chosen[0]!r}.")
    names = [_find(columns, name, "nodes") for name in chosen]
    if names := [] if names == [COMMUNITY] else names:  # that one brings its own levels
        contents.attributes = {}
    for name in columns:  # igraph and R write a missing text as None or NA
        unlisted = name.replace("y", "ies") not in contents.attributes
        if (name in names or (TRUTH.fullmatch(name) and unlisted)) and columns[name].dtype == object:
            columns[name] = column_of(None if label in MISSING else label for label in columns[name])
    levels = [columns.pop(name) for name in dict.fromkeys(names)]
    contents.columns = with_levels(columns, levels, contents.attributes)


def choose_weights(contents: Contents, chosen: str | int | None) -> None:
    """The edge attribute of this name, or else one called weight, becomes the weights."""
    columns = contents.edge_columns
    if chosen is None and "weight" not in map(plain, columns):
        return
    values = columns.pop(_find(columns, "weight" if chosen is None else chosen, "edges"))
    if values.dtype.kind in "iuf":
        columns["weight"] = values
    else:
        texts = pa.array([None if value is None else str(value) for value in values_of(values)], pa.string())
        set_weights(contents, texts, chosen is not None)


def set_weights(contents: Contents, cells: Any, chosen: bool) -> None:
    """Weights that are no numbers are refused if the user chose them, and otherwise left out."""
    if pa.types.is_string(cells.type) and pc.any(commas := pc.match_substring(cells, ",")).as_py():
        thousands = all_match(cells.filter(commas), r"^[1-9]\d{0,2},\d{3}$")  # or else the commas are decimal
        cells = cells if thousands else pc.replace_substring(cells, ",", ".")
    try:
        contents.edge_columns["weight"] = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    except pa.ArrowException as error:
        if chosen:
            raise ParameterError(f"its weights must be numbers: {error}") from None
        contents.notes.append(f"The weights were left out, since they are not all numbers: {error!s:.90}")


def choose_times(contents: Contents, chosen: str | int) -> None:
    columns = contents.columns
    times = columns.pop(CHOSEN_TIME) if CHOSEN_TIME in columns else columns[_find(columns, chosen, "nodes")]
    for node in nodes_with_several(times)[:1]:
        raise ParameterError(f"the node {contents.ids[node].as_py()!r} has several times, {times[node]!r:.60}")
    columns["time"] = as_times(times, f"the times in the column {chosen!r}")


def nodes_with_several(values: Array) -> list[int]:
    return [node for node, value in enumerate(values) if type(value) in (list, dict)] if values.dtype == object else []


def _find(columns: Mapping[str, Array], name: str | int, owners: str) -> str:
    for found in [name] if name in columns else [own for own in columns if plain(own) == plain(str(name))]:
        return str(found)
    present = [own for own in columns if own][:20]
    advice = f", only {present}" if present else "; give labels" * (owners == "nodes")
    raise ParameterError(f"its {owners} have no attribute {name!r}{advice}")
