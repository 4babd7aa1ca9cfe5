"""Pick the labels, the times and the weights among a file's columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..basics.columns import column_of, values_of
from ..basics.parameters import Array
from ..basics.times import as_times
from ..errors import ParameterError
from .arrow import all_match
from .cells import MISSING
from .column_names import LABEL, TRUTH, first_of, plain
from .contents import CHOSEN_TIME, COMMUNITY, Contents
from .label_lists import with_levels


def with_label_attributes(contents: Contents, chosen: Sequence[str | int]) -> Contents:
    """The attributes of these names become the levels, or else one with a usual name becomes the labels."""
    columns = dict(contents.columns)
    if not chosen and COMMUNITY not in columns and (place := first_of(LABEL, list(columns))) is not None:
        chosen = [list(columns)[place]]
        contents = contents.noting(f"The labels are the attribute {chosen[0]!r}.")
    names = [_find(columns, name, "nodes") for name in chosen]
    if names := [] if names == [COMMUNITY] else names:
        contents = replace(contents, attributes={})
    for name in columns:  # igraph and R write a missing text as None or NA
        unlisted = name.replace("y", "ies") not in contents.attributes
        if (name in names or (TRUTH.fullmatch(name) and unlisted)) and columns[name].dtype == object:
            columns[name] = column_of(None if label in MISSING else label for label in columns[name])
    levels = [columns.pop(name) for name in dict.fromkeys(names)]
    return replace(contents, columns=with_levels(columns, levels, contents.attributes))


def with_weight_attribute(contents: Contents, chosen: str | int | None) -> Contents:
    columns = dict(contents.edge_columns)
    if chosen is None and "weight" not in map(plain, columns):
        return contents
    values = columns.pop(_find(columns, "weight" if chosen is None else chosen, "edges"))
    if values.dtype.kind in "iuf":
        return replace(contents, edge_columns=columns | {"weight": values})
    texts = pa.array([None if value is None else str(value) for value in values_of(values)], pa.string())
    return with_weights(replace(contents, edge_columns=columns), texts, chosen is not None)


def with_weights(contents: Contents, cells: Any, chosen: bool) -> Contents:
    """Weights that are no numbers are refused if the user chose them, and otherwise left out."""
    try:
        if pa.types.is_string(cells.type) and pc.any(commas := pc.match_substring(cells, ",")).as_py():
            thousands = all_match(cells.filter(commas), r"^[1-9]\d{0,2},\d{3}$")  # or else the commas are decimal
            cells = cells if thousands else pc.replace_substring(cells, ",", ".")
        weights = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    except pa.ArrowException as error:
        if chosen:
            raise ParameterError(f"its weights must be numbers: {error}") from None
        return contents.noting(f"The weights were left out, since they are not all numbers: {error!s:.90}")
    return replace(contents, edge_columns={**contents.edge_columns, "weight": weights})


def columns_with_time(contents: Contents, time_column: str | int | None) -> dict[str, Array]:
    """Columns in which a node has several values are left out, unless those are its labels."""
    columns = dict(contents.columns)
    if time_column is not None:
        times = columns.pop(CHOSEN_TIME) if CHOSEN_TIME in columns else columns[_find(columns, time_column, "nodes")]
        for node in _with_several(times)[:1]:
            raise ParameterError(f"the node {contents.ids[node].as_py()!r} has several times, {times[node]!r:.60}")
        columns["time"] = as_times(times, f"the times in the column {time_column!r}")
    kept = (name for name in columns if name and (TRUTH.fullmatch(name) or not len(_with_several(columns[name]))))
    return {name: columns[name] for name in kept}


def _find(columns: Mapping[str, Array], name: str | int, owners: str) -> str:
    for found in [name] if name in columns else [own for own in columns if plain(own) == plain(str(name))]:
        return str(found)
    present = [own for own in columns if own][:20]
    advice = f", only {present}" if present else "; give labels" * (owners == "nodes")
    raise ParameterError(f"its {owners} have no attribute {name!r}{advice}")


def _with_several(values: Array) -> Array:
    return np.flatnonzero([type(value) in (list, dict) for value in values] if values.dtype == object else [])
