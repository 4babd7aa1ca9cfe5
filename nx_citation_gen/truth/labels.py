"""From labels by node, or sets of nodes, to a `Truth`."""

import numbers
import reprlib
from collections.abc import Collection, Sequence, Set
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from ..basics.columns import is_missing, values_of
from ..basics.parameters import Array, refuse
from ..errors import ParameterError
from .truth import NO_COMMUNITY, Truth

Labels = Sequence[Any] | Array


def from_labels(labels: Labels, order: list[Any] | None = None) -> Truth:
    """One label, or a missing value, for each node. Communities are numbered by `order` if it has them all."""
    places: Any = slice(None)
    if isinstance(labels, np.ndarray):
        if labels.dtype != object:
            labels, places = np.unique(labels, return_inverse=True)
        labels = labels.tolist() if labels.dtype == object else values_of(labels)
    try:
        distinct = set(labels)
    except TypeError:
        refuse("community labels", "plain values, such as numbers or text", labels)
    names = [label.item() if isinstance(label, np.generic) else label for label in distinct if not is_missing(label)]
    names.sort(key=_numbers_before_text)
    names = order if order and set(names) <= set(order) else names
    index = {name: position for position, name in enumerate(names)}
    community = np.fromiter(map(index.get, labels, repeat(NO_COMMUNITY)), np.int32, len(labels))[places]
    numbered = names == list(range(len(names))) and (community != NO_COMMUNITY).all()
    return Truth(community, None if numbered else tuple(names))


def from_lists(lists: Sequence[Collection[Any] | None], order: list[Any] | None = None) -> Truth:
    """All the labels of each node: none for an outlier, and None in place of the list for an unlabelled node."""
    lengths = np.array([-1 if labels is None else len(labels) for labels in lists], np.int64)
    flat = from_labels(list(chain.from_iterable(filter(None, lists))), order)
    nodes = np.arange(len(lists)).repeat(np.maximum(lengths, 0))
    return Truth.from_memberships(len(lists), nodes, flat.community, flat.labels, outliers=lengths == 0)


def from_values(values: Labels, nodes: Sequence[Any], several: tuple[type[Collection[Any]], ...] = (list,)) -> Truth:
    """Each node has a label, a collection of labels of one of the types `several`, or LFR's set of members."""
    kinds = set() if isinstance(values, np.ndarray) and values.dtype != object else set(map(type, values))
    if any(issubclass(kind, Set) for kind in kinds):
        if (numbered := _numbers_of_member_sets(values, nodes)) is not None:
            return from_labels(numbered)
        if Set not in several:
            raise ParameterError(
                f"sets as labels, such as {reprlib.repr(next(one for one in values if isinstance(one, Set)))}, must "
                "hold the members of each node's one community, as in LFR graphs, and must not overlap; give a "
                "node's several labels as a list, or as the tuple in its attribute 'communities'"
            )
    if not any(issubclass(kind, several) for kind in kinds):
        return from_labels(values)
    return from_lists([list(one) if isinstance(one, several) else None if is_missing(one) else [one] for one in values])


def from_sets(sets: Sequence[Collection[Any]]) -> tuple[Truth, list[Any]]:
    """The members of the sets laid end to end, and the number of the set that each is from, as its community."""
    return Truth(np.arange(len(sets), dtype=np.int32).repeat(list(map(len, sets)))), list(chain.from_iterable(sets))


def placed_on(nodes: Collection[Any], truth: Truth, members: Sequence[Any], outliers: bool) -> tuple[Truth, list[Any]]:
    """The truth of `members`, which may repeat, as that of `nodes`; and the members that are not among those.

    The nodes that get no community are `outliers`, or else unlabelled.
    """
    position = dict(zip(nodes, count(), strict=False))
    try:
        places = np.fromiter(map(position.get, members, repeat(-1)), np.int32)
    except TypeError:
        refuse("each community", "a set or list of nodes", members)
    levels = []
    for level in truth.levels:
        member, community = level.memberships()
        community = np.where(places[member] < 0, NO_COMMUNITY, community)
        levels.append(Truth.from_memberships(len(nodes), places[member], community, outliers=outliers))
    return Truth.from_levels(levels), [members[place] for place in np.flatnonzero(places < 0).tolist()]


def _numbers_of_member_sets(values: Labels, nodes: Sequence[Any]) -> list[int | None] | None:
    """LFR labels a node with the set of its community's members. None if the values are no such sets."""
    number: dict[frozenset[Any], int] = {}
    shared = {id(members): members for members in values if isinstance(members, Set)}
    by_id = {key: number.setdefault(frozenset(members), len(number)) for key, members in shared.items()}
    label_of = {member: label for members, label in number.items() for member in members}
    if len(label_of) < sum(map(len, number)):
        return None
    for node, members in zip(nodes, values, strict=True):
        if not is_missing(members) and label_of.get(node, NO_COMMUNITY) != by_id.get(id(members)):
            return None
    return [by_id.get(id(members)) for members in values]


def _numbers_before_text(name: Any) -> tuple[int, Any, str]:
    return (0, name, "") if isinstance(name, numbers.Real) else (1, 0, str(name))
