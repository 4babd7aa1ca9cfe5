"""The usual benchmark graphs, matched to a given graph."""

import math
import random
from dataclasses import replace
from typing import Any

import igraph
import networkx as nx
import numpy as np

from ..basics.arrays import starts_of
from ..basics.parameters import refuse
from ..basics.stream import key_from
from ..fitting.observed import observe
from ..graph.citation_graph import CitationGraph
from ..graph.counts import first_citations
from ..graph.ground_truth import mixing
from ..graph.intake import from_edges, without_edges
from ..measures.detectors import seeded_igraph

SBM_MOST_COMMUNITIES = 5000  # it needs a probability for every pair
LFR_TAU1, LFR_TAU2, LFR_ROUNDS = 2.5, 1.5, 8


def matched_sbm(G: Any, seed: Any = None) -> igraph.Graph:
    """An undirected stochastic block model with the community sizes, mean degree and mixing of `G`.

    Parameters
    ----------
    G : directed NetworkX graph, igraph graph or CitationGraph
        With the node attribute ``community``, and at most 5,000 communities.
    seed : integer, random_state, or None (default)
        The source of randomness.
    """
    g = observe(G, "community", 0, simple=True)[0]
    sizes, between = np.bincount(g.community), g.number_of_edges() * mixing(g)
    if len(sizes) > SBM_MOST_COMMUNITIES:
        refuse("the number of communities", f"at most {SBM_MOST_COMMUNITIES} for an SBM", len(sizes))
    # Members of large and small communities get the same internal degree, as in `G`.
    inside = 2 * (g.number_of_edges() - between) / len(g) / np.maximum(sizes - 1, 1)
    chances = np.full((len(sizes), len(sizes)), 2 * between / max(len(g) ** 2 - sizes @ sizes, 1))
    np.fill_diagonal(chances, inside)
    with seeded_igraph(key_from(seed)):
        graph = igraph.Graph.SBM(np.minimum(chances, 1).tolist(), sizes.tolist())
    graph.vs["community"] = np.arange(len(sizes)).repeat(sizes).tolist()
    return graph


def matched_lfr(G: Any, seed: Any = None) -> nx.Graph:
    """NetworkX's LFR graph with the size, and about the mean degree, mixing and community sizes, of `G`.

    NetworkX overshoots the degree and the mixing that it is asked for, so the request is corrected over a
    few rounds and the nearest graph is returned, without its self-loops. Like NetworkX's own, it may raise
    `ExceededMaxIterations` or hang; :func:`sweep` guards against both.

    Parameters
    ----------
    G : directed NetworkX graph, igraph graph or CitationGraph
        With the node attribute ``community``.
    seed : integer, random_state, or None (default)
        The source of randomness.
    """
    g, source = observe(G, "community", 0, simple=True)[0], random.Random(key_from(seed))
    sizes, wanted_mu, wanted_degree = np.bincount(g.community), mixing(g), 2 * g.number_of_edges() / len(g)
    smallest, largest = math.ceil(0.8 * sizes.min()), min(len(g), math.ceil(1.25 * sizes.max()))
    # Its nodes add their own outside links on top of those that they receive, which doubles them.
    mu = wanted_mu / (2 - wanted_mu)
    degree = wanted_degree / (1 + mu)
    attempts: list[tuple[float, nx.Graph]] = []
    for rounds_left in reversed(range(LFR_ROUNDS)):
        most = int(min(max(0.8 * largest, 1.5 * degree), 10 * degree, len(g)))
        try:
            H = nx.LFR_benchmark_graph(
                len(g), LFR_TAU1, LFR_TAU2, mu, degree, None, most, smallest, largest, seed=source.getrandbits(32)
            )
        except nx.ExceededMaxIterations:
            if attempts or rounds_left:
                continue
            raise
        H.remove_edges_from(list(nx.selfloop_edges(H)))
        found_mu, excess = mixing(H), 2 * H.number_of_edges() / len(g) / wanted_degree
        attempts.append((max(abs(found_mu - wanted_mu) / 0.02, abs(excess - 1) / 0.05), H))
        if attempts[-1][0] <= 1:
            break
        mu, degree = min(1, mu * wanted_mu / max(found_mu, 0.01)), degree / excess
    return min(attempts, key=lambda attempt: attempt[0])[1]


def degree_corrected_sbm(G: Any, community: Any = "community", seed: Any = None) -> CitationGraph:
    """A directed degree-corrected stochastic block model fitted to `G`, without loops or repeats.

    Every edge keeps the communities of its two ends, and draws each end anew in proportion to degree.

    Parameters
    ----------
    G : directed NetworkX graph, igraph graph or CitationGraph
    community : str, mapping, list of sets or None
        The labels, as in :meth:`PricePareto.fit`.
    seed : integer, random_state, or None (default)
        The source of randomness.
    """
    key = key_from(seed)
    g, source = observe(G, community, key, simple=True)[0], np.random.default_rng(key)

    def redrawn(ends: np.ndarray) -> np.ndarray:
        block = g.community[ends]
        counts = np.bincount(block)
        return ends[np.argsort(block, kind="stable")][starts_of(counts)[block] + source.integers(counts[block])]

    h = from_edges(len(g), redrawn(g.sources()), redrawn(g.indices), g.ids)
    h = without_edges(h, (h.sources() == h.indices) | ~first_citations(h))
    return replace(h, community=g.community, labels=g.labels, multigraph=False)
