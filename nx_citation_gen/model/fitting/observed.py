"""Make a real graph fit for estimation, and say what that left out."""

from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from ...errors import ParameterError
from ...graph.citation_graph import CitationGraph
from ...graph.counts import first_citations
from ...graph.intake import as_citation_graph
from ...graph.labels import has_labels
from ...graph.selection import select
from ...truth.truth import Truth
from .dating import in_order_with_notes, with_times


def observe(
    G: Any, community: Any, key: int, simple: bool, time: Any = None, whole_truth: bool = False
) -> tuple[CitationGraph, list[str]]:
    """The part of the graph that is in communities, with one label a node and no empty community or edge column.

    With `whole_truth` it keeps its overlap, outliers and levels. With `simple` it has no loop or repeat. If it has
    times, they are its column "time" and it comes oldest first. `time` names them; None takes the graph's own column
    "time" if there is one, and False none.
    """
    detect = isinstance(community, str) and community == "leiden"
    g = as_citation_graph(G, None if detect else community)
    notes = list(g.notes)
    g = with_times(g, time, notes)
    if g.number_of_edges() and not has_labels(g):
        raise ParameterError(
            f"no node has a label under community={community!r:.60}; name the right attribute, "
            "or pass community='leiden' to detect communities, or None for one community"
        )
    if detect:
        from ...measures.detectors import DETECTORS

        g = replace(g, truth=Truth(DETECTORS["leiden"].detect(g, key)[0]))
        notes.append("Leiden found the communities; fit.graph (--save-graph) has them, to be continued.")

    g = _labelled_part(g, whole_truth, notes)
    if not (g.in_time_order and g.simple):
        g = _check_loops_and_repeats(g, simple, notes)
    if not g.number_of_edges():
        raise ParameterError("the graph has no edge between two labelled nodes, so there is nothing to fit")

    g = in_order_with_notes(g, notes)
    return replace(g, truth=Truth.from_levels([_without_empty(level) for level in g.truth.levels])), notes


def _without_empty(level: Truth) -> Truth:
    present = np.bincount(level.memberships()[1]) > 0
    return level.renumbered(present.cumsum() - 1, tuple(compress(level.names, present.tolist())))


def _labelled_part(g: CitationGraph, whole_truth: bool, notes: list[str]) -> CitationGraph:
    truth, left_out = g.truth, {"unlabelled nodes": g.truth.unlabelled}
    if not whole_truth:
        if truth.further is not None:
            several = len(np.unique(truth.further[0]))
            notes.append(f"Used only the first label of the {several:,} nodes that have several.")
        if truth.coarser:
            notes.append(f"Used only the finest of the {len(truth.levels)} levels of communities.")
        left_out |= {} if truth.outliers is None else {"outliers": truth.outliers}
        truth = Truth(truth.community, truth.labels)
    if "weight" in g.edge_data:
        notes.append("The edges' weights were not used, and are not modelled.")
    for name, nodes in left_out.items():
        if nodes.any():
            edges = np.count_nonzero(nodes[g.sources()] | nodes[g.indices])
            notes.append(f"Left out {nodes.sum():,} {name} and their {edges:,} edges.")
    g = g.unchecked_copy(truth=truth, edge_data={})
    return select(g, nodes=~truth.unlabelled) if truth.unlabelled.any() else g


def _check_loops_and_repeats(g: CitationGraph, simple: bool, notes: list[str]) -> CitationGraph:
    loops = g.sources() == g.indices
    repeats = ~first_citations(g) & ~loops if g.multigraph else np.zeros_like(loops)
    if (g.in_degree() == g.out_degree()).all() and not loops.all():
        matrix = g.to_scipy(None)
        if not (matrix != matrix.T).nnz:
            raise ParameterError("the graph is undirected: every edge goes both ways, so it does not say who cites")
    for count, name in [(loops.sum(), "self-loops"), (repeats.sum(), "repeated edges")]:
        if count:
            notes.append(f"Left out {count:,} {name}." if simple else f"Counted {count:,} {name} as citations.")
    return replace(select(g, edges=~(loops | repeats)), multigraph=False) if simple else g
