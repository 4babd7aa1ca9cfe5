"""Make a real graph fit for estimation, and say what that left out."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import ParameterError
from ...graph.citation_graph import UNLABELLED, CitationGraph
from ...graph.counts import first_citations
from ...graph.intake import as_citation_graph, without_edges
from .dating import in_order_with_notes, with_times


def observe(G: Any, community: Any, key: int, simple: bool, time: Any = None) -> tuple[CitationGraph, list[str]]:
    """The labelled part of the graph, with no empty community; with `simple`, no loop or repeat either.

    If it has times, they are its column "time" and it comes oldest first. `time` names them; None takes the
    graph's own column "time" if there is one, and False none.
    """
    detect = isinstance(community, str) and community == "leiden"
    g = as_citation_graph(G, None if detect else community)
    notes = list(g.notes)
    g = with_times(g, time, notes)
    if g.number_of_edges() and (g.community == UNLABELLED).all():
        raise ParameterError(
            f"no node has a label under community={community!r:.60}; name the right attribute, "
            "or pass community='leiden' to detect communities, or None for one community"
        )
    if detect:
        from ...measures.detectors import DETECTORS

        g = replace(g, community=DETECTORS["leiden"].detect(g, key)[0], labels=None)
        notes.append("Leiden found the communities; fit.graph (--save-graph) has them, to be continued.")

    unlabelled = g.community == UNLABELLED
    if unlabelled.any():
        touching = unlabelled[g.sources()] | unlabelled[g.indices]
        notes.append(f"Left out {unlabelled.sum():,} unlabelled nodes and their {touching.sum():,} edges.")
        g = _without_isolated(without_edges(g, touching), unlabelled)
    if not (g.in_time_order and g.simple):
        g = _check_loops_and_repeats(g, simple, notes)
    if not g.number_of_edges():
        raise ParameterError("the graph has no edge between two labelled nodes, so there is nothing to fit")

    g = in_order_with_notes(g, notes)
    present = np.bincount(g.community) > 0
    names = range(len(present)) if g.labels is None else g.labels
    labels = tuple(names[index] for index in np.flatnonzero(present).tolist())
    return replace(g, community=(present.cumsum(dtype=np.int32) - 1)[g.community], labels=labels), notes


def _check_loops_and_repeats(g: CitationGraph, simple: bool, notes: list[str]) -> CitationGraph:
    loops = g.sources() == g.indices
    repeats = ~first_citations(g) & ~loops if g.multigraph else np.zeros_like(loops)
    if (g.in_degree() == g.out_degree()).all() and not loops.all():
        matrix = g.to_scipy()
        if not (matrix != matrix.T).nnz:
            raise ParameterError("the graph is undirected: every edge goes both ways, so it does not say who cites")
    for count, name in [(loops.sum(), "self-loops"), (repeats.sum(), "repeated edges")]:
        if count:
            notes.append(f"Left out {count:,} {name}." if simple else f"Counted {count:,} {name} as citations.")
    return replace(without_edges(g, loops | repeats), multigraph=False) if simple else g


def _without_isolated(g: CitationGraph, dropped: np.ndarray) -> CitationGraph:
    number = (~dropped).cumsum(dtype=np.int32) - 1
    indptr = np.append(g.indptr[:-1][~dropped], g.indptr[-1])
    ids = g.node_names()[~dropped]
    columns = {name: column[~dropped] for name, column in g.node_data.items()}
    arrays: dict[str, Any] = {"indptr": indptr, "indices": number[g.indices], "community": g.community[~dropped]}
    return replace(g, **arrays, ids=ids, node_data=columns, initial_nodes=0)
