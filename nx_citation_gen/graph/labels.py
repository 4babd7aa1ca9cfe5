"""Communities in the forms that users give them, numbered for the arrays."""

import numbers
import reprlib
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from ..basics.columns import is_missing, storable, values_of
from ..basics.parameters import Array, refuse
from ..errors import ParameterError
from .citation_graph import UNLABELLED, CitationGraph

FORMS = "an attribute name, a mapping from node to label, an array of labels, or a list of sets of nodes"


def node_labels(G: Any, community: Any) -> Sequence[Any] | Array:
    """One label, or None, for each node of `G`.

    `community` is a node attribute, labels by node, labels in the nodes' order, or a list of sets of nodes.
    """
    nodes = None
    if isinstance(community, str):
        labels: Sequence[Any] | Array = _attribute(G, community)
    elif hasattr(community, "items") and getattr(community, "ndim", 1) == 1:  # a mapping, or a pandas Series
        labels = _by_node(community, nodes := nodes_of(G))
    else:
        labels = _in_order(community, nodes := nodes_of(G))
    if isinstance(labels, np.ndarray) or not any(issubclass(kind, Set) for kind in set(map(type, labels))):
        return labels
    return _numbers_of_member_sets(labels, nodes or nodes_of(G))


def with_labels(g: CitationGraph, labels: Sequence[Any] | Array | None) -> CitationGraph:
    """The graph with these labels, one per node, numbered in sorted order. None means one community."""
    community, names = (np.zeros(len(g), np.int32), None) if labels is None else numbered_labels(labels)
    return replace(g, community=community, labels=names)


def numbered_labels(
    labels: Sequence[Any] | Array, order: list[Any] | None = None
) -> tuple[Array, tuple[Any, ...] | None]:
    """Each label's number, and the names unless they are those numbers. `order` is used if it has them all."""
    places: Any = slice(None)
    if isinstance(labels, np.ndarray):
        if labels.dtype != object:
            labels, places = np.unique(labels, return_inverse=True)
        labels = labels.tolist() if labels.dtype == object else values_of(labels)
    try:
        distinct = set(labels)
    except TypeError:
        refuse("community labels", "one for each node, such as numbers or text: communities must not overlap", labels)
    names = [_plain(label) for label in distinct if not is_missing(label)]
    names.sort(key=lambda name: (0, name, "") if isinstance(name, numbers.Real) else (1, 0, str(name)))
    names = order if order and set(names) <= set(order) else names
    index = {name: position for position, name in enumerate(names)}
    community = np.array([index.get(label, UNLABELLED) for label in labels], np.int32)[places]
    numbered = names == list(range(len(names))) and (community != UNLABELLED).all()
    return community, None if numbered else tuple(names)


def numbered_for_model(g: CitationGraph, count: int, name: str, names: tuple[Any, ...] | None = None) -> CitationGraph:
    """The graph with its communities numbered as in a model with `count` of them, and perhaps their `names`."""
    missing = np.count_nonzero(g.community == UNLABELLED)
    if missing == len(g) and (count == 1 or not missing):
        return replace(with_labels(g, None), labels=names)
    if missing:
        raise ParameterError(f"every node of {name} needs a 'community'; {missing:,} of {len(g):,} have none")
    labels = range(g.community.max() + 1) if g.labels is None else g.labels
    index = {label: position for position, label in enumerate(names or ())}
    positions = np.array([index.get(storable(label), UNLABELLED) for label in labels], np.int32)[g.community]
    if names and (positions != UNLABELLED).all():
        own = {storable(label): label for label in labels}
        return replace(g, community=positions, labels=tuple(own.get(label, label) for label in names))
    if all(isinstance(label, int) and 0 <= label < count for label in labels):
        return replace(g, community=np.array(labels, np.int32)[g.community], labels=names)
    if names:
        refuse(f"the communities of {name}", f"among the model's labels, {reprlib.repr(names)}", list(labels))
    if len(labels) != count:
        rule = f"numbers from 0 to {count - 1}, or {count} names that match p in sorted order"
        refuse(f"the communities of {name}", rule, list(labels))
    return g


def has_labels(g: CitationGraph) -> bool:
    return bool((g.community != UNLABELLED).any())


def nodes_of(G: Any) -> list[Any]:
    if isinstance(G, CitationGraph):
        return G.node_names().tolist()
    if isinstance(G, nx.Graph):
        return list(G)
    return G.vs["name"] if "name" in checked_graph(G).vs.attributes() else list(range(G.vcount()))


def checked_graph(G: Any) -> Any:
    is_igraph = "igraph" in sys.modules and isinstance(G, sys.modules["igraph"].Graph)
    if not (is_igraph or isinstance(G, nx.Graph)):
        refuse("the graph", "a NetworkX graph, an igraph graph or a CitationGraph", G)
    return G


def _attribute(G: Any, name: str) -> list[Any]:
    if isinstance(G, nx.Graph):
        return [label for _, label in G.nodes(data=name)]
    if isinstance(G, CitationGraph):
        if name in G.node_data:
            return values_of(G.node_data[name])
        return G.node_labels() if name == "community" else [None] * len(G)
    return G.vs[name] if name in G.vs.attributes() else [None] * G.vcount()


def _by_node(labels: Any, nodes: list[Any]) -> list[Any]:
    by_node = dict(labels.items())
    if len(by_node) < len(labels):  # the index of a Series may repeat a node
        for node, label in labels.items():
            if len({None if is_missing(one) else str(one) for one in (label, by_node[node])}) > 1:
                raise _overlap(node)
    found = sum(node in by_node for node in nodes)
    counted = hasattr(labels, "index") and len(labels) == len(nodes) and list(by_node) == list(range(len(nodes)))
    if nodes and (not found or (counted and found < len(nodes))):
        rule = f"indexed by the nodes, such as {nodes[-1]!r}; for labels in the nodes' order, give an array"
        refuse("community", rule, labels)
    return [by_node.get(node) for node in nodes]


def _in_order(given: Any, nodes: list[Any]) -> Sequence[Any] | Array:
    """Labels in the nodes' order, unless they turn out to be groups of nodes."""
    if not isinstance(given, Iterable) or getattr(given, "ndim", 1) != 1:
        refuse("community", FORMS, given)
    typed = isinstance(given, np.ndarray) and given.dtype != object and not np.ma.isMaskedArray(given)
    items: Any = given if typed else given.tolist() if isinstance(given, np.ndarray) else list(given)
    kinds = set() if typed else set(map(type, items))
    groups = [issubclass(kind, Iterable) and not issubclass(kind, str | bytes) for kind in kinds]
    if any(groups):
        if not all(groups):
            refuse("community", FORMS, given)
        return _by_node(_labels_of_partition(items), nodes)
    if isinstance(given, Set) or len(items) != len(nodes):
        refuse("community", f"{FORMS}; as labels in order, one for each of the {len(nodes):,} nodes", given)
    return items


def _numbers_of_member_sets(labels: Sequence[Any], nodes: list[Any]) -> list[int | None]:
    """LFR labels a node with the set of its community's members. Any other set is several labels."""
    number: dict[frozenset[Any], int] = {}
    shared = {id(members): members for members in labels if isinstance(members, Set)}
    by_id = {key: number.setdefault(frozenset(members), len(number)) for key, members in shared.items()}
    label_of = {member: label for members, label in number.items() for member in members}
    apart = len(label_of) == sum(map(len, number))
    for node, label in zip(nodes, labels, strict=True):
        if not is_missing(label) and not (apart and label_of.get(node, UNLABELLED) == by_id.get(id(label))):
            raise ParameterError(
                f"communities must not overlap; the label of node {node!r} is {reprlib.repr(label)}, where a set "
                "can only be the members of a node's one community, as in LFR graphs"
            )
    return [by_id.get(id(members)) for members in labels]


def _labels_of_partition(groups: Iterable[Any]) -> Mapping[Any, int]:
    labels: dict[Any, int] = {}
    for label, group in enumerate(groups):
        for node in group:
            if labels.setdefault(node, label) != label:
                raise _overlap(node)
    return labels


def _overlap(node: Any) -> ParameterError:
    return ParameterError(f"communities must not overlap; node {node!r} is in two of them")


def _plain(label: Any) -> Any:
    return label.item() if isinstance(label, np.generic) else label
