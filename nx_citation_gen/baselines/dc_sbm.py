"""The degree-corrected SBM. Its near-acyclic form did best in Brzozowski, Gagolewski and Siudem's comparison."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..basics.parameters import Array
from ..graph.citation_graph import CitationGraph
from ..graph.intake import simple_graph_on
from ..measures.order import back_edges, eades_order
from ..model.fitting.observed import observe
from ..native.stream import key_from


def degree_corrected_sbm(G: Any, community: Any = "community", seed: Any = None) -> CitationGraph:
    """A directed degree-corrected stochastic block model fitted to `G`, without loops or repeats.

    The ends of the edges are shuffled within each community, which keeps the degrees and the edges between blocks.
    Its ``notes`` say what was left out of `G`, as those of a fit do.

    Parameters
    ----------
    G : directed NetworkX graph, igraph graph or CitationGraph
    community : str, mapping, list of sets or None
        The labels, as in :meth:`PricePareto.fit`.
    seed : integer, random_state, or None (default)
        The source of randomness.

    See Also
    --------
    matched_sbm, realism

    Examples
    --------
    >>> g = ncg.PricePareto(4, 5, 0.5, mu=0.2).sample(2000, seed=1)
    >>> round(ncg.mixing(ncg.degree_corrected_sbm(g, seed=1)), 1)
    0.2
    """
    key = key_from(seed)
    g, notes = observe(G, community, key, simple=True)
    return _directed(g, np.random.default_rng(key)).unchecked_copy(notes=tuple(notes))


def dc_sbm_of(g: CitationGraph, directed: bool) -> Callable[[int], CitationGraph]:
    """From a key to a degree-corrected SBM of the graph, which is near-acyclic if the graph is directed."""
    if not directed:
        return partial(_undirected_dc_sbm, g)
    return partial(_near_acyclic_dc_sbm, g, float(back_edges(g).mean()))


def matched_stubs(ends: Array, community: Array, source: np.random.Generator) -> Array:
    """The ends of edges, shuffled within each community. That keeps the degrees and the counts between blocks."""
    shuffled, matched = source.permutation(ends), np.empty_like(ends)
    matched[np.argsort(community[ends], kind="stable")] = shuffled[np.argsort(community[shuffled], kind="stable")]
    return matched


def _directed(g: CitationGraph, source: np.random.Generator) -> CitationGraph:
    return simple_graph_on(g, *(matched_stubs(ends, g.community, source) for ends in (g.sources(), g.indices)))


def _near_acyclic_dc_sbm(g: CitationGraph, back_share: float, key: int) -> CitationGraph:
    source = np.random.default_rng(key)
    h = _directed(g, source)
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
