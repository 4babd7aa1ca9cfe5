"""The measures in a sweep's row: of the graph, and of what a detector found in it."""

import re
from collections.abc import Collection, Mapping, Set
from typing import Any

import numpy as np

from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.ground_truth import mixing
from ..graph.scoring import labelled_side, on_the_same_nodes
from ..graph.selection import select
from ..truth.contingency import contingency
from ..truth.scores import SCORES
from ..truth.truth import NO_COMMUNITY, Truth

OF_GRAPH = ["mixing", "mean_degree"]
TIMES = ["seconds", "generator_seconds", "score_seconds"]
MEASURES = [*SCORES, "modularity", "communities", "disconnected", *OF_GRAPH, *TIMES]
AT_A_LEVEL = re.compile(rf"({'|'.join(SCORES)})_(\d+)")
EVERY_CUT_UP_TO, FURTHER_CUTS = 100, 50


def is_measure(column: str) -> bool:
    return column in MEASURES or bool(AT_A_LEVEL.fullmatch(column))


def measure_graph(undirected: CitationGraph) -> dict[str, float]:
    known = ~undirected.truth.unlabelled
    labelled = undirected if known.all() else select(undirected, nodes=np.flatnonzero(known))
    return {"mixing": mixing(labelled), "mean_degree": 2 * undirected.number_of_edges() / len(undirected)}


def found_levels(found: Any, g: CitationGraph) -> list[Truth]:
    """A detector's result, as the levels of a hierarchy. Most results have only one."""
    import igraph

    if isinstance(found, igraph.VertexDendrogram):
        fewest = len(g) - len(found.merges)
        counts = {*range(fewest, fewest + EVERY_CUT_UP_TO), *np.geomspace(fewest, len(g), FURTHER_CUTS).astype(int)}
        found = [found.as_clustering(int(n)) for n in sorted({found.optimal_count, *counts}) if fewest <= n <= len(g)]
    ends = [*found[:1], *found[-1:]] if isinstance(found, list | tuple | np.ndarray) else []
    is_hierarchy = any(_is_level(item, len(g)) for item in ends)
    if is_hierarchy and any(isinstance(level, Mapping) and len(level) < len(g) for level in found):
        raise ParameterError("in a hierarchy of dicts, each must have every node")
    nodes = labelled_side(g, "truth")
    levels: list[Truth] = []
    for level in found if is_hierarchy else [found]:
        level = np.array(level.membership) if isinstance(level, igraph.VertexClustering) else level
        levels += on_the_same_nodes(nodes, labelled_side(level, "a detector's result"))[1].levels
    return levels


def measure_found(levels: list[Truth], undirected: CitationGraph, graph: Any) -> dict[str, float]:
    """Each true level is scored against the found level that matches it best. `graph` is igraph's, with any weights."""
    known = np.flatnonzero(~undirected.truth.unlabelled)
    measures: dict[str, float] = {}
    overlaps = any(level.further is not None for level in [*levels, undirected.truth])
    for depth, true in enumerate(undirected.truth.levels):
        tables = [contingency(true.take(known), level.take(known)) for level in levels]
        best = int(np.argmax([*map(SCORES["onmi" if overlaps else "ami"], tables)])) if len(levels) > 1 else 0
        measures |= {name + f"_{depth}" * bool(depth): float(score(tables[best])) for name, score in SCORES.items()}
        if depth == 0:
            measures |= _structure(levels[best], graph)
    return measures


def _is_level(item: Any, N: int) -> bool:
    """Whether an item of a result holds communities or labels, rather than being one community or one label."""
    if isinstance(item, Mapping) or hasattr(item, "membership") or hasattr(item, "communities"):
        return True
    if not isinstance(item, Collection) or isinstance(item, str) or not len(item):
        return False
    return isinstance(next(iter(item)), Set | list | tuple | np.ndarray) or len(set(item)) < len(item) == N


def _structure(found: Truth, graph: Any) -> dict[str, float]:
    nodes, communities = found.memberships()
    sizes = np.bincount(communities)
    members = np.split(nodes[np.argsort(communities, kind="stable")], sizes.cumsum())
    pieces = [not graph.induced_subgraph(some.tolist()).is_connected() for some in members if len(some) > 1]
    count = int(np.count_nonzero(sizes))
    measures = {"communities": count, "disconnected": sum(pieces) / count if count else np.nan}
    if found.further is not None:
        return measures
    # A node that was left out is a community of its own.
    labels = np.where(found.community == NO_COMMUNITY, len(sizes) + np.arange(len(found)), found.community)
    weights = "weight" if "weight" in graph.es.attributes() else None
    return measures | {"modularity": graph.modularity(np.unique(labels, return_inverse=True)[1].tolist(), weights)}
