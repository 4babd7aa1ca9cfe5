"""The communities of users' graphs, in the forms that users give them."""

import reprlib
import sys
from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import replace
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np

from ..basics.columns import is_missing, storable, values_of
from ..basics.parameters import refuse
from ..errors import ParameterError
from ..truth.attributes import PREFIXES, from_attributes, to_attributes, truth_columns
from ..truth.labels import Labels, from_sets, from_values, placed_on
from ..truth.truth import NO_COMMUNITY, Truth
from .citation_graph import CitationGraph

FORMS = "an attribute name, a mapping from node to label, an array of labels, or a list of sets of nodes"


def truth_of(G: Any, community: Any = "community", columns: Mapping[str, Labels] | None = None) -> Truth:
    """The communities of the nodes of `G`. `columns` are its `node_columns`, if the caller has collected them.

    `community` is a node attribute, labels by node, labels in the nodes' order, a list of sets of nodes, or None for
    one community. The attribute "community" brings the graph's overlap, outliers and levels with it.
    """
    own = isinstance(community, str) and community in ("community", "communities")
    if own and isinstance(G, CitationGraph) and community not in G.node_data:
        return G.truth
    nodes = nodes_of(G)
    if community is None:
        return Truth(np.zeros(len(nodes), np.int32))
    found = truth_columns(node_columns(G, truth_only=True) if columns is None else columns) if own else {}
    if found and (community == "community" or community in found):
        return from_attributes(found, nodes)
    if not isinstance(community, str) and not is_by_node(community):
        community, are_sets = labels_or_sets(community, "community")
        if are_sets:
            truth, _ = placed_on(nodes, *from_sets(community), outliers=False)
            if nodes and truth.unlabelled.all():
                refuse("community", f"sets of the nodes, such as {nodes[-1]!r}", community)
            return truth
    return from_values(node_values(G, community), nodes)


def node_columns(G: Any, truth_only: bool) -> dict[str, Labels]:
    """The node attributes of any kind of graph, or only those that may hold its ground truth."""
    if isinstance(G, nx.Graph):
        names: Iterable[Any] = dict.fromkeys(chain.from_iterable(G._node.values()))
    else:
        names = G.node_data if isinstance(G, CitationGraph) else [name for name in G.vs.attributes() if name != "name"]
    start = PREFIXES if truth_only else ""
    return {name: _attribute(G, name) for name in names if type(name) is str and name.startswith(start)}


def node_values(G: Any, given: Any) -> Labels:
    """One value, or None, for each node of `G`: from a node attribute, values by node, or values in order."""
    if isinstance(given, str):
        return _attribute(G, given)
    nodes = nodes_of(G)
    if is_by_node(given):
        return _by_node(given, nodes)
    values, are_sets = labels_or_sets(given, "community")
    if are_sets or len(values) != len(nodes):
        refuse("community", f"{FORMS}; as labels in order, one for each of the {len(nodes):,} nodes", given)
    return values


def is_by_node(given: Any) -> bool:
    """Whether it is a mapping or a pandas Series."""
    return hasattr(given, "items") and getattr(given, "ndim", 1) == 1


def labels_or_sets(given: Any, name: str, forms: str = FORMS) -> tuple[Any, bool]:
    """The items, and whether they are groups of nodes rather than labels in the nodes' order."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes) or getattr(given, "ndim", 1) != 1:
        refuse(name, forms, given)
    if isinstance(given, np.ndarray) and given.dtype != object and not np.ma.isMaskedArray(given):
        return given, False
    items = given.tolist() if isinstance(given, np.ndarray) else list(given)
    groups = {issubclass(kind, Iterable) and not issubclass(kind, str | bytes) for kind in set(map(type, items))}
    if len(groups) > 1 or (isinstance(given, Set) and False in groups):
        refuse(name, forms, given)
    if True in groups:
        return [group if isinstance(group, Collection) else list(group) for group in items], True
    return items, False


def values_by_node(labels: Any) -> dict[Any, Any]:
    """A mapping or a Series as a dict. A Series may repeat a node, but only with the same label."""
    by_node = dict(labels.items())
    if len(by_node) < len(labels):
        for node, label in labels.items():
            if len({None if is_missing(one) else str(one) for one in (label, by_node[node])}) > 1:
                raise ParameterError(f"node {node!r} has two rows of labels; for overlap, give it one list of labels")
    return by_node


def numbered_for_model(g: CitationGraph, count: int, name: str, names: tuple[Any, ...] | None = None) -> CitationGraph:
    """The graph with its communities numbered as in a model with `count` of them, and perhaps their `names`."""
    truth, labels = g.truth, g.truth.names
    missing = np.count_nonzero(truth.unlabelled)
    if missing == len(g) and (count == 1 or not missing):
        return replace(g, truth=replace(truth, community=np.zeros(len(g), np.int32), labels=names))
    if missing:
        raise ParameterError(f"every node of {name} needs a 'community'; {missing:,} of {len(g):,} have none")
    index = {label: position for position, label in enumerate(names or ())}
    positions = np.array([index.get(storable(label), NO_COMMUNITY) for label in labels], np.int32)
    if names and (positions[truth.memberships()[1]] != NO_COMMUNITY).all():
        own = {storable(label): label for label in labels}
        return replace(g, truth=truth.renumbered(positions, tuple(own.get(label, label) for label in names)))
    if all(isinstance(label, int) and 0 <= label < count for label in labels):
        return replace(g, truth=truth.renumbered(np.array(labels, np.int32), names))
    if names:
        refuse(f"the communities of {name}", f"among the model's labels, {reprlib.repr(names)}", list(labels))
    if len(labels) != count:
        rule = f"numbers from 0 to {count - 1}, or {count} names that match p in sorted order"
        refuse(f"the communities of {name}", rule, list(labels))
    return g


def has_labels(g: CitationGraph) -> bool:
    return bool((g.community != NO_COMMUNITY).any())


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
        return [attributes.get(name) for attributes in G._node.values()]
    if isinstance(G, CitationGraph):
        if name in G.node_data:
            return values_of(G.node_data[name])
        return to_attributes(G.truth).get(name, [None] * len(G))
    return G.vs[name] if name in G.vs.attributes() else [None] * G.vcount()


def _by_node(labels: Any, nodes: list[Any]) -> list[Any]:
    by_node = values_by_node(labels)
    found = sum(node in by_node for node in nodes)
    counted = hasattr(labels, "index") and len(labels) == len(nodes) and list(by_node) == list(range(len(nodes)))
    if nodes and (not found or (counted and found < len(nodes))):
        rule = f"indexed by the nodes, such as {nodes[-1]!r}; for labels in the nodes' order, give an array"
        refuse("community", rule, labels)
    return [by_node.get(node) for node in nodes]
