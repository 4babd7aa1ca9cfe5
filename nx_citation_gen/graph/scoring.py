"""Score found communities against the true ones, in whichever forms the two are given."""

import sys
from collections.abc import Collection, Iterable, Sequence, Set
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ..basics.parameters import one_of, refuse
from ..errors import ParameterError
from ..truth.contingency import contingency
from ..truth.labels import Labels, from_sets, from_values, placed_on
from ..truth.scores import SCORES
from ..truth.truth import NO_COMMUNITY, Truth
from .citation_graph import CitationGraph
from .labels import is_by_node, labels_or_sets, nodes_of, truth_of, values_by_node

FORMS = "a graph, a collection of sets of nodes, a mapping from node to label, or an array of labels"


def score(truth: Any, found: Any, *, level: int = 0, only: str | Iterable[str] | None = None) -> dict[str, float]:
    """How well the found communities agree with the true ones, by seven scores. Each is 1 if they are the same.

    :doc:`/ground_truth` defines the scores. Nodes whose true community is unknown are left out of them all.

    Parameters
    ----------
    truth, found : graph, collection of sets, mapping or array
        A NetworkX graph, igraph graph or CitationGraph with its communities; the communities as sets of nodes, which
        may overlap; labels by node, where a node may have a tuple, list or set of them; or an array of labels, for the
        nodes of a graph in their order or else for 0, 1, ... igraph's and cdlib's clusterings are taken too.
    level : int, default 0
        The level of `truth`, where the finest is 0. If `found` has levels too, it is scored at the same one.
    only : str or list of str, optional
        The scores to take, by default all.

    Returns
    -------
    dict
        ``"ami"``, ``"nmi"``, ``"ari"`` and ``"rmi"`` are NaN if either side overlaps. They leave out true outliers,
        and count a node that `found` leaves out as a community of its own. ``"onmi"``, ``"f1"`` and ``"omega"`` take
        overlap and uncovered nodes as they are.

    Raises
    ------
    ParameterError
        If `found` has a node that `truth` lacks. Where `truth` is sets, such a node is an outlier instead.

    See Also
    --------
    cover, partition, sweep

    Examples
    --------
    >>> scores = ncg.score([{0, 1, 2}, {3, 4, 5}], [{0, 1}, {2, 3, 4, 5}])
    >>> round(scores["ari"], 2), round(scores["f1"], 2)
    (0.32, 0.83)
    """
    names = SCORES if only is None else list(only) if np.iterable(only) and not isinstance(only, str) else [only]
    for name in names:
        one_of("each score", name, tuple(SCORES))
    true, detected = on_the_same_nodes(labelled_side(truth, "truth"), labelled_side(found, "found"))
    true, detected = true.level(level), detected.level(level if detected.coarser else 0)
    if (true.community == NO_COMMUNITY).all():
        raise ParameterError("truth has no node in any community, so there is nothing to score against")
    if true.unlabelled.any():
        known = np.flatnonzero(~true.unlabelled)
        true, detected = true.take(known), detected.take(known)
    table = contingency(true, detected)
    return {name: float(SCORES[name](table)) for name in names}


class Side(NamedTuple):
    """The true or the found communities. Sets are laid end to end, so their `nodes` repeat where they overlap."""

    truth: Truth
    nodes: Sequence[Any]
    form: str  # "graph", "mapping", "array" or "sets"


def labelled_side(given: Any, name: str) -> Side:
    igraph = sys.modules.get("igraph")
    if isinstance(given, (CitationGraph, nx.Graph, *([igraph.Graph] if igraph else []))):
        if (truth := truth_of(given)).unlabelled.all():
            raise ParameterError(f"no node of the graph {name} has a 'community'")
        return Side(truth, _node_names(given), "graph")
    if igraph and isinstance(given, igraph.VertexClustering | igraph.VertexCover):
        nodes = _node_names(given.graph)
        return Side(*from_sets([[nodes[place] for place in members] for members in given]), "sets")
    if is_by_node(given):
        by_node = values_by_node(given)
        return Side(_from_labels(list(by_node.values()), list(by_node)), list(by_node), "mapping")
    items, are_sets = labels_or_sets(getattr(given, "communities", given), name, FORMS)
    if are_sets or not len(items):
        return Side(*from_sets(items), "sets")
    return Side(_from_labels(items, range(len(items))), range(len(items)), "array")


def _node_names(G: Any) -> list[Any]:
    """`igraph.Graph.from_networkx` keeps the names under a key of its own."""
    converted = hasattr(G, "vs") and {"name", "_nx_name"} & {*G.vs.attributes()} == {"_nx_name"}
    return G.vs["_nx_name"] if converted else nodes_of(G)


def _from_labels(values: Labels, nodes: Any) -> Truth:
    """The label -1 marks outliers, as in `CitationGraph.community`, unless the labels are the signs of a bisection."""
    truth = from_values(values, nodes, several=(list, tuple, Set))
    if truth.labels is None or NO_COMMUNITY not in truth.labels or truth.labels == (-1, 1):
        return truth
    members, communities = truth.memberships()
    communities = np.where(communities == truth.labels.index(NO_COMMUNITY), NO_COMMUNITY, communities)
    return Truth.from_memberships(len(truth), members, communities, truth.labels, ~truth.unlabelled)


def on_the_same_nodes(true: Side, found: Side) -> tuple[Truth, Truth]:
    forms = {true.form, found.form}
    in_order = "array" in forms and forms <= {"array", "graph"}
    if in_order and len(true.nodes) != len(found.nodes):
        rule = "as many as the other side has nodes; give a mapping from node to label instead"
        refuse("labels in order", rule, (len(true.nodes), len(found.nodes)))
    if in_order or ("sets" not in forms and true.nodes == found.nodes):
        return true.truth, found.truth
    if true.form != "sets":
        return true.truth, _placed(found, true.nodes, "found", "truth")
    if found.form == "array":
        return _placed(true, found.nodes, "truth", "found"), found.truth
    try:
        nodes, others = set(true.nodes), set(found.nodes)
    except TypeError:
        refuse("each community", "a set or list of nodes", [*true.nodes, *found.nodes])
    if nodes and others and nodes.isdisjoint(others):
        examples = f"such as {true.nodes[0]!r} and {found.nodes[0]!r}"
        raise ParameterError(f"truth and found have no node in common; they have nodes {examples}")
    nodes |= others
    return _placed(true, nodes, "truth", "found"), _placed(found, nodes, "found", "truth")


def _placed(side: Side, nodes: Collection[Any], name: str, other: str) -> Truth:
    truth, unknown = placed_on(nodes, side.truth, side.nodes, outliers=True)
    if unknown:
        raise ParameterError(f"{name} has {len(set(unknown)):,} nodes that {other} lacks, such as {unknown[0]!r}")
    return truth
