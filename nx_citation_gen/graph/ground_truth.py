"""The planted communities, in the forms that detection code expects."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from ..basics.parameters import refuse
from ..errors import ParameterError
from ..truth.mixing import leaving_edges
from ..truth.truth import NO_COMMUNITY, Truth
from .counts import leaving_references
from .export import copy_attributes, edge_weights
from .intake import as_citation_graph, is_directed, simple_if_possible
from .labels import nodes_of, truth_of
from .selection import select


def cover(G: Any, level: int = 0, *, community: Any = "community") -> list[set[Any]]:
    """The communities as sets of nodes, which may overlap, in the order of their labels. Outliers are in none.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        Every node must have a label or be an outlier. :doc:`/ground_truth` lists the attributes.
    level : int, default 0
        The level of the communities. The finest is 0.
    community : str or mapping, default "community"
        The node attribute that holds the labels, or the labels by node. A list is several labels.

    See Also
    --------
    partition, mixing, score

    Examples
    --------
    >>> G = nx.path_graph(4)
    >>> nx.set_node_attributes(G, {0: ("art",), 1: ("art", "law"), 2: ("law",), 3: ()}, "communities")
    >>> ncg.cover(G)
    [{0, 1}, {1, 2}]
    """
    return _sets(G, _labelled_level(truth_of(G, community), level, community))


def partition(G: Any, community: Any = "community", *, level: int = 0) -> list[set[Any]]:
    """The communities as disjoint sets of nodes, in the order of their labels. Empty ones are left out.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        Every node must have one label, or be an outlier. Outliers are in no set.
    community : str or mapping, default "community"
        The node attribute that holds the labels, or the labels by node.
    level : int, default 0
        The level of the communities. The finest is 0.

    See Also
    --------
    cover, mixing, as_lfr

    Examples
    --------
    >>> G = nx.community_price_pareto_graph(1000, 4, 5, 0.5, seed=1, mu=0.1)
    >>> round(nx.community.modularity(G, ncg.partition(G)), 2)
    0.65
    """
    truth = _labelled_level(truth_of(G, community), level, community)
    if truth.further is not None:
        raise ParameterError(
            f"the communities of a partition must not overlap, and node {nodes_of(G)[truth.further[0, 0]]!r} is in "
            "several; use ncg.cover"
        )
    return _sets(G, truth)


def mixing(
    G: Any, community: Any = "community", *, per_community: bool = False, level: int = 0, weight: str | None = None
) -> Any:
    """The realised mixing: the share of edges whose ends have no community in common, or 0 without edges.

    The edges of outliers are not counted.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        Directed or not. Every node must have a label or be an outlier; the sets that NetworkX's LFR stores count.
    community : str, mapping or list of sets, default "community"
        Where the labels are.
    per_community : bool, default False
        Return a dict instead: for each label, that share among its members' references.
    level : int, default 0
        The level of the communities. The finest is 0.
    weight : str, optional
        An edge attribute, to get the share of the weight instead. An edge without it has weight 1.

    See Also
    --------
    cover, partition, compare

    Examples
    --------
    >>> round(ncg.mixing(ncg.VigorDormancy(5, 10, 7, p=4, mu=0.3).sample(2000, seed=1)), 3)
    0.3
    """
    g = as_citation_graph(G, community, directed=False, columns=weight is not None)
    truth = _labelled_level(g.truth, level, community)
    g = g.unchecked_copy(truth=truth)
    if truth.plain and weight is None:  # the usual case needs no array as long as the edges
        leaving, references = leaving_references(g), g.out_degree()
        if not is_directed(G):  # every edge is held both ways, except a loop
            references = references + np.bincount(g.indices[g.indices == g.sources()], minlength=len(g))
    else:
        sources, counted = g.sources(), np.ones(g.number_of_edges()) if weight is None else edge_weights(g, weight)
        for value in counted[(counted < 0) | np.isinf(counted)][:1]:
            refuse(f"each edge's {weight!r}", "a finite number, 0 or more", value)
        if not is_directed(G):
            counted[sources == g.indices] *= 2
        if truth.outliers is not None:
            counted[truth.outliers[sources] | truth.outliers[g.indices]] = 0
        references = np.bincount(sources, counted, len(g))
        leaving = np.bincount(sources, counted * leaving_edges(truth, g.indptr, g.indices), len(g))
    if not per_community:
        return float(leaving.sum() / (references.sum() or 1))
    (nodes, communities), names = truth.memberships(), truth.names
    left, made = (np.bincount(communities, values[nodes]).tolist() for values in (leaving, references))
    return {
        names[index]: left[index] / (made[index] or 1) for index in np.flatnonzero(np.bincount(communities)).tolist()
    }


def as_lfr(G: Any) -> nx.Graph:
    """An undirected copy in the form of `nx.LFR_benchmark_graph`: ``community`` is the set of its members.

    With overlap that is a node's first community, and ``communities`` has all its labels. An outlier's set is empty.

    See Also
    --------
    lfr_citation_graph, as_sbm

    Examples
    --------
    >>> H = ncg.as_lfr(nx.community_price_pareto_graph(300, 3, 5, 0.5, seed=1))
    >>> len({frozenset(H.nodes[v]["community"]) for v in H})
    3
    """
    g = replace(as_citation_graph(G, directed=False), initial_nodes=0)
    members = [*_labelled_level(g.truth, 0, "community").sets(g.node_names()), set()]
    H = g.to_networkx(nx.Graph)
    copy_attributes(G, H)
    nx.set_node_attributes(H, dict(zip(H, map(members.__getitem__, g.community.tolist()), strict=True)), "community")
    return H


def as_sbm(G: Any, directed: bool = False) -> nx.Graph:
    """A copy in the form of `nx.stochastic_block_model`, with ``block`` and ``graph["partition"]``.

    Scripts for the SBM count on its nodes being numbered block by block, so the nodes are renumbered that
    way. The attribute ``original`` holds each node's id in `G`. A node's block is its first community, and
    outliers make up the last block.

    See Also
    --------
    sbm_citation_graph, as_lfr

    Examples
    --------
    >>> H = ncg.as_sbm(nx.community_price_pareto_graph(5, [2, 3], 1, 0.5, seed=1))
    >>> H.graph["partition"]
    [{0, 1}, {2, 3, 4}]
    """
    g = as_citation_graph(G, directed=False)
    community = _labelled_level(g.truth, 0, "community").community
    blocks = np.unique(np.where(community == NO_COMMUNITY, len(g.truth.names), community), return_inverse=True)[1]
    order = np.argsort(blocks, kind="stable")
    h, originals = simple_if_possible(replace(select(g, nodes=order), ids=None)), g.node_names()[order].tolist()
    H = h.to_networkx(nx.DiGraph if directed else nx.Graph)
    copy_attributes(G, H, {old: new for new, old in enumerate(originals)}.__getitem__)
    rows = zip(blocks[order].tolist(), originals, strict=True)
    H.add_nodes_from((node, {"block": block, "original": old}) for node, (block, old) in enumerate(rows))
    H.graph.update(name="stochastic_block_model", partition=partition(H, "block"))
    return H


def _labelled_level(truth: Truth, level: int, community: Any) -> Truth:
    truth = truth.level(level)
    if missing := np.count_nonzero(truth.unlabelled):
        name = f"label at level {level}" if level else repr(community) if isinstance(community, str) else "label"
        raise ParameterError(f"every node needs a {name}; {missing:,} of {len(truth):,} have none")
    return truth


def _sets(G: Any, truth: Truth) -> list[set[Any]]:
    return list(filter(None, truth.sets(np.fromiter(nodes_of(G), object, len(truth)))))
