"""Pick the labels and the times among the nodes' columns."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.columns import values_of
from ..basics.parameters import Array
from ..basics.times import as_times
from ..errors import ParameterError
from .column_names import LABEL, first_of, plain
from .contents import CHOSEN_TIME, COMMUNITY, Contents

LIST = re.compile(r"""(?s)(?:[\[{]|c\().*(?:,|['"\d]\s+['"\d]).*[\]})]|\d+(?:(?:\s*[|;,]\s*|\s+)\d+)+""")


def with_label_attribute(contents: Contents, name: str | int | None) -> Contents:
    """The attribute of that name becomes the labels, or else one with a usual name."""
    columns = dict(contents.columns)
    if name is not None:
        columns[COMMUNITY] = columns.pop(_find(columns, name))
    elif (place := first_of(LABEL, list(columns))) is not None and COMMUNITY not in columns:
        name = list(columns)[place]
        columns[COMMUNITY] = columns.pop(name)
        contents = contents.noting(f"The labels are the attribute {name!r}.")
    return replace(contents, columns=columns, attributes=contents.attributes if name in (None, COMMUNITY) else {})


def labels_and_node_data(contents: Contents, time_column: str | int | None) -> tuple[Array | None, dict[str, Array]]:
    """Other columns in which a node has several values are left out."""
    columns = dict(contents.columns)
    if time_column is not None:
        times = columns.pop(CHOSEN_TIME) if CHOSEN_TIME in columns else columns[_find(columns, time_column)]
        _check_one_each(contents, times, "times")
        columns["time"] = as_times(times, f"the times in the column {time_column!r}")
    if (labels := columns.pop(COMMUNITY, None)) is not None and labels.dtype == object:
        _check_one_each(contents, labels, "labels")
        _check_no_lists(contents, labels)
    elif labels is not None:
        labels = whole_if_all(labels)
    return labels, {name: values for name, values in columns.items() if name and _first_with_several(values) is None}


def whole_if_all(labels: Array) -> Array:
    """A column of whole numbers is read as floats if it has gaps. As labels they are integers again."""
    if labels.dtype.kind != "f" or (np.nan_to_num(labels, posinf=0.5) % 1 != 0).any():
        return labels
    return np.array([None if label is None else int(label) for label in values_of(labels)], object)


def _find(columns: Mapping[str, Array], name: str | int) -> str:
    for found in [name] if name in columns else [own for own in columns if plain(own) == plain(str(name))]:
        return str(found)
    present = [own for own in columns if own][:20]
    raise ParameterError(
        f"its nodes have no attribute {name!r}" + (f", only {present}" if present else "; give labels")
    )


def _first_with_several(values: Array) -> int | None:
    if values.dtype != object or tuple not in set(map(type, values)):
        return None
    return next(node for node, value in enumerate(values) if type(value) is tuple)


def _check_one_each(contents: Contents, values: Array, what: str) -> None:
    if (node := _first_with_several(values)) is not None:
        raise _several(contents, node, what, values[node])


def _check_no_lists(contents: Contents, labels: Array) -> None:
    """`a;b` is two labels where `a` is one too. Commas and spaces are common within names, so they need both."""
    names = {name for name in set(labels.tolist()) if isinstance(name, str)}
    for name in sorted(names):
        marked, spaced = ({*re.split(marks, name)} - {""} for marks in (r" ?[;|] ?", r"[, ]+"))
        if (len(marked) > 1 and marked & names) or (len(spaced) > 1 and spaced <= names) or LIST.fullmatch(name[:999]):
            raise _several(contents, labels.tolist().index(name), "labels", name)


def _several(contents: Contents, node: int, what: str, value: Any) -> ParameterError:
    return ParameterError(f"the node {contents.ids[node].as_py()!r} has several {what}, {value!r:.60}; it may have one")
