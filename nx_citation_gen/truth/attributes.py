"""A `Truth` as node attributes, and back: the same in NetworkX, igraph and files.

``community`` is a node's first label, and -1 for an outlier. ``communities`` has all its labels, on graphs with
overlap or outliers. ``community_1``, ``community_2``, ... are its first label at the coarser levels. Its other labels
there follow from the groups that its communities are in. Where they do not, ``communities_1``, ... list them.
"""

import json
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ..basics.columns import is_missing, storable
from ..errors import ParameterError
from .labels import Labels, from_labels, from_lists, from_values
from .truth import NO_COMMUNITY, Truth

PREFIXES = "community", "communities"


def names_at(level: int) -> tuple[str, str]:
    """The attributes for a node's first label, and for all its labels."""
    return (f"community_{level}", f"communities_{level}") if level else ("community", "communities")


def to_attributes(truth: Truth) -> dict[str, list[Any]]:
    """Each attribute's values by node, with None where a node lacks it."""
    columns, levels = {}, truth.levels
    for number, level in enumerate(levels):
        first, every = names_at(number)
        columns[first] = level.node_labels()
        for node in () if level.outliers is None else np.flatnonzero(level.outliers).tolist():
            columns[first][node] = NO_COMMUNITY
        implied = Truth(level.community, level.labels)
        implied = _following(levels[number - 1], implied) if number else implied
        if not (_same(level.further, implied.further) and _same(level.outliers, implied.outliers)):
            columns[every] = _all_labels(level)
    return columns


def to_stored(truth: Truth, listed: bool = False) -> dict[str, list[Any]]:
    """The attributes for files, which cannot hold a tuple: all of a node's labels are one JSON list."""
    columns = to_attributes(truth)
    for number, level in enumerate(truth.levels):
        first, every = names_at(number)
        if level.outliers is not None and level.labels is not None:
            columns[first] = level.node_labels()  # a file's column has one type, so -1 cannot stand among names
        if listed:
            columns[every] = _all_labels(level)
        if every in columns:
            texts = {one: json.dumps(list(map(storable, one))) for one in set(columns[every]) - {None}}
            columns[every] = list(map(texts.get, columns[every]))
    return columns


def truth_columns(columns: Mapping[str, Labels]) -> dict[str, Labels]:
    """Those of a graph's node attributes that hold its truth. A ``communities`` that holds no lists is not one."""
    found: dict[str, Labels] = {}
    for first, every in map(names_at, range(len(columns))):
        if every in columns and (lists := _as_lists(columns[every])) is not None:
            found[every] = lists
        if first in columns:
            found[first] = columns[first]
        elif every not in found:
            break
    return found


def from_attributes(columns: Mapping[str, Labels], nodes: Sequence[Any], orders: Mapping[str, Any] = {}) -> Truth:
    """From what `truth_columns` found. `orders` may list a level's labels in order, under its second name."""
    levels: list[Truth] = []
    for first, every in map(names_at, range(max(len(columns), 1))):
        if levels and first not in columns and every not in columns:
            break
        labels = columns[first] if first in columns else [None] * len(nodes)
        if every in columns:
            level = from_lists(list(map(_first_in_front, nodes, labels, columns[every])), orders.get(every))
        else:
            if levels and (outliers := levels[-1].outliers) is not None:
                marks = zip(labels, outliers.tolist(), strict=True)
                labels = [None if outlier and _marks_outlier(label) else label for label, outlier in marks]
            level = from_labels(labels, orders[every]) if every in orders else from_values(labels, nodes)
            level = _following(levels[-1], level) if levels else level
        levels.append(level)
    return Truth.from_levels(levels)


def _following(below: Truth, level: Truth) -> Truth:
    """A level that is given by first labels, with the overlap and the outliers that the one below implies."""
    if below.plain or not level.plain:
        return level
    nodes, groups = np.arange(len(level)), level.community
    if below.further is not None:
        members, communities = below.further[:, level.community[below.further[0]] != NO_COMMUNITY]
        nodes, groups = np.append(nodes, members), np.append(groups, below.parents(level)[communities])
    labels = None if level.labels == tuple(range(len(level.names))) else level.labels
    return Truth.from_memberships(len(level), nodes, groups, labels, below.outliers is not None and below.outliers)


def _same(one: Any, other: Any) -> bool:
    return one is other or np.array_equal(one, other)


def _all_labels(level: Truth) -> list[tuple[Any, ...] | None]:
    nodes, communities = level.memberships()
    labels = iter(np.fromiter(level.names, object)[communities].tolist())
    counts = zip(np.bincount(nodes, minlength=len(level)).tolist(), level.unlabelled.tolist(), strict=True)
    return [None if unlabelled else tuple(islice(labels, count)) for count, unlabelled in counts]


def _as_lists(values: Labels) -> list[Any] | None:
    """Each node's labels, or None if any value is neither missing, a collection nor a JSON list."""
    lists: list[Any] = []
    for value in values:
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                value = json.loads(value) if value else None  # igraph reads missing text as empty
        if isinstance(value, tuple | list):
            lists.append(value)
        elif isinstance(value, Set | np.ndarray):
            lists.append(sorted(value, key=str) if isinstance(value, Set) else value.tolist())
        elif is_missing(value):
            lists.append(None)
        else:
            return None
    return lists if lists.count(None) < len(lists) else None


def _marks_outlier(label: Any) -> bool:
    return is_missing(label) or label in (NO_COMMUNITY, "", set())


def _first_in_front(node: Any, first: Any, every: Sequence[Any] | None) -> Sequence[Any] | None:
    """A node's labels, from its two attributes. They must agree, or else one of them is out of date."""
    if is_missing(first) or (isinstance(first, Set) and every is not None):
        return every
    if not every and _marks_outlier(first):
        return None if every is None and first == "" else ()
    if not isinstance(first, Set) and (every is None or first in every):
        return [first, *(every or ())]
    raise ParameterError(
        f"node {node!r} has the 'community' {first!r:.60}, which is not among its 'communities' {every!r:.60}; "
        "change both attributes together, or delete the one that is out of date"
    )
