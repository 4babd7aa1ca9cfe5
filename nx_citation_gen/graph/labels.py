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
from ..basics.parameters import refuse
from ..errors import ParameterError
from .citation_graph import UNLABELLED, CitationGraph


def node_labels(G: Any, community: Any) -> list[Any]:
    """One label, or None, for each node of `G`."""
    if isinstance(community, str):
        labels = _attribute(G, community)
        if labels and isinstance(labels[0], Set):  # LFR labels a node with the set of its community
            number: dict[frozenset[Any], int] = {}
            shared = {id(members): members for members in labels if members is not None}
            by_id = {key: number.setdefault(frozenset(members), len(number)) for key, members in shared.items()}
            return [by_id.get(id(members)) for members in labels]
        return labels
    if not hasattr(community, "items"):
        community = _labels_of_partition(community)
    by_node = dict(community.items())
    return [by_node.get(node) for node in nodes_of(G)]


def with_labels(g: CitationGraph, labels: Sequence[Any] | None) -> CitationGraph:
    """The graph with these labels, one per node, numbered in sorted order. None means one community."""
    if labels is None:
        return replace(g, community=np.zeros(len(g), np.int32), labels=None)
    try:
        distinct = set(labels)
    except TypeError:
        refuse("community labels", "hashable, such as numbers or text", labels)
    names = [_plain(label) for label in distinct if not is_missing(label)]
    names.sort(key=lambda name: (0, name, "") if isinstance(name, numbers.Real) else (1, 0, str(name)))
    index = {name: position for position, name in enumerate(names)}
    community = np.array([index.get(label, UNLABELLED) for label in labels], np.int32)
    numbered = names == list(range(len(names))) and (community != UNLABELLED).all()
    return replace(g, community=community, labels=None if numbered else tuple(names))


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


def nodes_of(G: Any) -> list[Any]:
    if isinstance(G, CitationGraph):
        return G.node_names().tolist()
    if isinstance(G, nx.Graph):
        return list(G)
    return G.vs["name"] if "name" in checked(G).vs.attributes() else list(range(G.vcount()))


def checked(G: Any) -> Any:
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


def _labels_of_partition(parts: Any) -> Mapping[Any, int]:
    groups = list(parts) if isinstance(parts, Iterable) else [parts]
    if not all(isinstance(group, Iterable) and not isinstance(group, str) for group in groups):
        refuse("community", "an attribute name, a mapping from node to label, or a list of sets of nodes", parts)
    labels: dict[Any, int] = {}
    for label, group in enumerate(groups):
        for node in group:
            if labels.setdefault(node, label) != label:
                raise ParameterError(f"communities must not overlap; node {node!r} is in two of them")
    return labels


def _plain(label: Any) -> Any:
    return label.item() if isinstance(label, np.generic) else label
