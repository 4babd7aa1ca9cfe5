"""The planted communities, in the forms that detection code expects."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from ..errors import ParameterError
from .citation_graph import UNLABELLED, CitationGraph, edgeless
from .counts import leaving_references
from .export import copy_attributes
from .intake import as_citation_graph, is_directed, simple_if_possible
from .labels import node_labels, nodes_of, with_labels
from .renumbering import renumbered


def partition(G: Any, community: Any = "community") -> list[set[Any]]:
    """The communities as sets of nodes, in the order of their labels. Empty ones are left out.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        Every node must have a label.
    community : str or mapping, default "community"
        The node attribute that holds the labels, or the labels by node.

    See Also
    --------
    mixing, as_lfr

    Examples
    --------
    >>> G = nx.community_price_pareto_graph(1000, 4, 5, 0.5, seed=1, mu=0.1)
    >>> round(nx.community.modularity(G, ncg.partition(G)), 2)
    0.65
    """
    nodes = nodes_of(G)
    labels = _all_labelled(with_labels(edgeless(np.zeros(len(nodes))), node_labels(G, community)), community).community
    parts: list[set[Any]] = [set() for _ in range(labels.max(initial=-1) + 1)]
    for node, label in zip(nodes, labels.tolist(), strict=True):
        parts[label].add(node)
    return parts


def mixing(G: Any, community: Any = "community", *, per_community: bool = False) -> Any:
    """The realised mixing: the share of edges that join two communities, or 0 without edges.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        Directed or not. Every node must have a label; the sets that NetworkX's LFR stores count.
    community : str, mapping or list of sets, default "community"
        Where the labels are.
    per_community : bool, default False
        Return a dict instead: for each label, the share of its members' references that leave it.

    See Also
    --------
    partition, compare

    Examples
    --------
    >>> round(ncg.mixing(ncg.VigorDormancy(5, 10, 7, p=4, mu=0.3).sample(2000, seed=1)), 3)
    0.3
    """
    g = _all_labelled(as_citation_graph(G, community, directed=False), community)
    leaving, references = leaving_references(g), g.out_degree()
    if not is_directed(G):  # every other edge counts at both of its ends
        references = references + np.bincount(g.indices[g.indices == g.sources()], minlength=len(g))
    if not per_community:
        return float(leaving.sum() / max(references.sum(), 1))
    shares = np.bincount(g.community, leaving) / np.maximum(np.bincount(g.community, references), 1)
    present = np.flatnonzero(np.bincount(g.community)).tolist()
    return {index if g.labels is None else g.labels[index]: float(shares[index]) for index in present}


def as_lfr(G: Any) -> nx.Graph:
    """An undirected copy in the form of `nx.LFR_benchmark_graph`: ``community`` is the set of its members.

    See Also
    --------
    lfr_citation_graph, as_sbm

    Examples
    --------
    >>> H = ncg.as_lfr(nx.community_price_pareto_graph(300, 3, 5, 0.5, seed=1))
    >>> len({frozenset(H.nodes[v]["community"]) for v in H})
    3
    """
    H = replace(as_citation_graph(G, directed=False), initial_nodes=0).to_networkx(nx.Graph)
    copy_attributes(G, H)
    nx.set_node_attributes(H, {node: part for part in partition(H) for node in part}, "community")
    return H


def as_sbm(G: Any, directed: bool = False) -> nx.Graph:
    """A copy in the form of `nx.stochastic_block_model`, with ``block`` and ``graph["partition"]``.

    Scripts for the SBM count on its nodes being numbered block by block, so the nodes are renumbered that
    way. The attribute ``original`` holds each node's id in `G`.

    See Also
    --------
    sbm_citation_graph, as_lfr

    Examples
    --------
    >>> H = ncg.as_sbm(nx.community_price_pareto_graph(5, [2, 3], 1, 0.5, seed=1))
    >>> H.graph["partition"]
    [{0, 1}, {2, 3, 4}]
    """
    g = _all_labelled(as_citation_graph(G, directed=False), "community")
    order = np.argsort(g.community, kind="stable")
    h, originals = simple_if_possible(renumbered(g, order)), g.node_names()[order].tolist()
    H = h.to_networkx(nx.DiGraph if directed else nx.Graph)
    copy_attributes(G, H, {old: new for new, old in enumerate(originals)}.__getitem__)
    blocks = np.unique(h.community, return_inverse=True)[1].tolist()
    H.add_nodes_from((node, {"block": blocks[node], "original": old}) for node, old in enumerate(originals))
    H.graph.update(name="stochastic_block_model", partition=partition(H, "block"))
    return H


def _all_labelled(g: CitationGraph, community: Any) -> CitationGraph:
    if missing := np.count_nonzero(g.community == UNLABELLED):
        name = repr(community) if isinstance(community, str) else "label"
        raise ParameterError(f"every node needs a {name}; {missing:,} of {len(g):,} have none")
    return g
