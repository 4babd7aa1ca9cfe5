"""An SBM or an LFR graph with the size, mean degree and mixing of a given graph."""

import warnings
from typing import TYPE_CHECKING, Any, NamedTuple

import networkx as nx
import numpy as np

from ..basics.parameters import Array, Rule, number, refuse
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.ground_truth import as_lfr, mixing
from ..graph.intake import as_citation_graph, from_edges, simple_if_possible
from ..graph.selection import select
from ..measures.detector_input import each_edge_once
from ..measures.igraph_random import seeded
from ..native.stream import key_from
from ..truth.mixing import leaving_edges
from ..truth.truth import NO_COMMUNITY
from .networkit_lfr import lfr_graph, lfr_sizes

if TYPE_CHECKING:
    import igraph

SBM_MOST_COMMUNITIES = 5000  # it needs a probability for every pair
LFR_ROUNDS = 8
EXPONENT: Rule = ("between 1 and 10", lambda x: 1 <= x <= 10)


def matched_sbm(G: Any, seed: Any = None, *, directed: bool = False) -> "igraph.Graph":
    """A stochastic block model with the community sizes, mean degree and mixing of `G`, its nodes in random order.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        With the node attribute ``community``, and at most 5,000 communities. It is measured as an undirected graph.
    seed : integer, random_state, or None (default)
        The source of randomness.
    directed : bool, default False
        Draw the two directions of each pair independently. Without its directions, the graph has the same
        distribution.

    See Also
    --------
    matched_lfr, degree_corrected_sbm, sweep

    Examples
    --------
    >>> ncg.matched_sbm(ncg.PricePareto(4, 5, 0.5, mu=0.2).sample(400, seed=1), seed=1).vcount()
    400
    """
    import igraph

    (sizes, degree, mu), key = _outline(G), key_from(seed)
    if len(sizes) > SBM_MOST_COMMUNITIES:
        refuse("the number of communities", f"at most {SBM_MOST_COMMUNITIES} for an SBM", len(sizes))
    N = int(sizes.sum())
    chances = np.full((len(sizes), len(sizes)), mu * degree * N / max(N**2 - sizes @ sizes, 1))
    # Members of large and small communities get the same internal degree, as in `G`.
    np.fill_diagonal(chances, (1 - mu) * degree / np.maximum(sizes - 1, 1))
    chances = np.minimum(chances, 1)
    edges = seeded(key, _sbm_edges, 1 - np.sqrt(1 - chances) if directed else chances, sizes, directed)
    blocks = np.arange(len(sizes)).repeat(sizes)
    g = anonymised(from_edges(N, edges[:, 0], edges[:, 1], community=blocks), key)
    pairs = zip(g.sources().data, g.indices.data, strict=True)
    return igraph.Graph(N, pairs, directed, vertex_attrs={"community": g.community.tolist()})


def _sbm_edges(chances: Array, sizes: Array, directed: bool) -> Array:
    import igraph

    graph = igraph.Graph.SBM(chances.tolist(), sizes.tolist(), directed)
    return np.array(graph.get_edgelist(), np.int32).reshape(-1, 2)


def matched_lfr(G: Any, seed: Any = None, *, tau1: float = 2.5, tau2: float = 1.5) -> nx.Graph:
    """NetworKit's LFR graph with the size, and about the mean degree, mixing and community sizes, of `G`.

    The generator drops the edges that it cannot place, so the request is corrected over a few rounds, and the
    nearest graph is returned in the form of NetworkX's LFR. Needs the ``evaluate`` extra.

    Parameters
    ----------
    G : NetworkX graph, igraph graph or CitationGraph
        With the node attribute ``community``. It is measured as an undirected graph.
    seed : integer, random_state, or None (default)
        The source of randomness.
    tau1, tau2 : float, default 2.5 and 1.5
        The exponents of the power laws of the degrees and of the community sizes, from 1 to 10.

    Raises
    ------
    ParameterError
        If such degrees do not fit into such communities.

    See Also
    --------
    matched_sbm, sweep

    Examples
    --------
    >>> H = ncg.matched_lfr(ncg.PricePareto(8, 5, 0.5, mu=0.2).sample(800, seed=1), seed=1, tau1=2, tau2=1)
    >>> round(ncg.mixing(H), 1)
    0.2
    """
    tau1, tau2 = number("tau1", tau1, EXPONENT), number("tau2", tau2, EXPONENT)
    wanted, key = _outline(G), key_from(seed)
    source = np.random.default_rng(key)
    degree, mu = wanted.degree, wanted.mixing
    sizes = lfr_sizes(wanted.sizes, (1 - mu) * degree, tau2, source)
    attempts: list[tuple[float, CitationGraph]] = []
    for _ in range(LFR_ROUNDS):
        try:
            g = lfr_graph(sizes, degree, mu, tau1, source)
        except RuntimeError as error:
            reason = error
            continue
        found_mu, excess = mixing(g), 2 * g.number_of_edges() / len(g) / wanted.degree
        attempts.append((max(abs(found_mu - wanted.mixing) / 0.01, abs(excess - 1) / 0.02), g))
        if attempts[-1][0] <= 1 or not excess:
            break
        mu, degree = min(max(mu + wanted.mixing - found_mu, 0), 1), degree / excess
    if not attempts:
        raise ParameterError(f"no LFR graph has mean degree {degree:.3g} and mixing {mu:.2g} at these sizes: {reason}")
    return as_lfr(anonymised(min(attempts, key=lambda attempt: attempt[0])[1], key))


def anonymised(g: CitationGraph, key: int) -> CitationGraph:
    """The graph renumbered and reordered, without names or node columns, so that nothing tells of the communities."""
    # A stream of its own: a generator that shuffled with the same seed must not be undone.
    h = select(g, nodes=np.argsort(np.random.default_rng([key, len(g)]).permutation(len(g))))
    h = select(h, edges=np.argsort(h.sources().astype(np.int64) * len(h) + h.indices))
    return simple_if_possible(h.unchecked_copy(ids=None, node_data={}, notes=(), multigraph=True))


class _Outline(NamedTuple):
    sizes: Array
    degree: float
    mixing: float


def _outline(G: Any) -> _Outline:
    """Of the labelled part of the undirected graph, without loops."""
    g = as_citation_graph(G, directed=False)
    if g.extras:
        ignored = " and ".join(g.extras)
        warnings.warn(f"only the sizes, mean degree and mixing are matched, not the graph's {ignored}", stacklevel=3)
    g = each_edge_once(g.unchecked_copy(edge_data={}), directed=False)
    ends = np.array([g.sources(), g.indices])
    counted = (ends[0] != ends[1]) & (g.community[ends] != NO_COMMUNITY).all(axis=0)
    if not len(leaving := leaving_edges(g.truth, g.indptr, g.indices)[counted]):
        raise ParameterError("the graph has no edge between two nodes with a 'community', so there is nothing to match")
    sizes = np.bincount(g.community[g.community != NO_COMMUNITY]).astype(np.int64)
    return _Outline(sizes[sizes > 0], 2 * len(leaving) / sizes.sum(), float(leaving.mean()))
