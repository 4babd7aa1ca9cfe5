"""The baseline of the realism report: the best generator in Brzozowski, Gagolewski and Siudem's comparison."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.intake import simple_graph_on
from ..measures.order import back_edges, eades_order
from .subject import Subject


def dc_sbm_of(real: Subject) -> Callable[[int], CitationGraph]:
    """From a key to a degree-corrected SBM of the graph, which is near-acyclic if the graph is directed."""
    if not real.directed:
        return partial(_undirected_dc_sbm, real.g)
    return partial(_near_acyclic_dc_sbm, real.g, float(back_edges(real.g).mean()))


def matched_stubs(ends: Array, community: Array, source: np.random.Generator) -> Array:
    """The ends of edges, shuffled within each community. That keeps the degrees and the counts between blocks."""
    shuffled, matched = source.permutation(ends), np.empty_like(ends)
    matched[np.argsort(community[ends], kind="stable")] = shuffled[np.argsort(community[shuffled], kind="stable")]
    return matched


def _near_acyclic_dc_sbm(g: CitationGraph, back_share: float, key: int) -> CitationGraph:
    source = np.random.default_rng(key)
    h = simple_graph_on(g, *(matched_stubs(ends, g.community, source) for ends in (g.sources(), g.indices)))
    place = eades_order(h)
    h = _turned(h, place[h.sources()] < place[h.indices])
    edges = h.number_of_edges()
    return _turned(h, source.permutation(edges) < round(back_share * edges))


def _undirected_dc_sbm(g: CitationGraph, key: int) -> CitationGraph:
    ends = matched_stubs(np.concatenate([g.sources(), g.indices]), g.community, np.random.default_rng(key))
    return simple_graph_on(g, ends, np.roll(ends, g.number_of_edges()))


def _turned(g: CitationGraph, turn: Array) -> CitationGraph:
    sources = g.sources()
    return simple_graph_on(g, np.where(turn, g.indices, sources), np.where(turn, sources, g.indices))
