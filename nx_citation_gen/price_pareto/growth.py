"""Lay out the arrays for one graph and run the kernel on them."""

from typing import TYPE_CHECKING

import numpy as np

from ..core.parameters import Array
from ..core.stream import branch
from ..graph.citation_graph import CitationGraph
from .kernel import Rules, grow
from .lengths import draw_lengths
from .pools import make_pools
from .targets import make_cited

if TYPE_CHECKING:
    from .model import PricePareto


def grow_edges(
    model: "PricePareto", community: Array, sizes: Array, key: int, initial: CitationGraph, simple: bool
) -> tuple[Array, Array]:
    """CSR arrays for nodes of known communities, the first of which are `initial`."""
    N, given, given_edges = len(community), initial.number_of_nodes(), initial.number_of_edges()
    length_key, key = branch(key, 0), branch(key, 1)
    mu = np.empty(0) if model.mu is None else model.each("mu").copy()
    majority = -1
    if len(mu) and model.communities.shares.max() > 0.5:
        majority = int(model.communities.shares.argmax())
    outsiders = np.flatnonzero(community != majority).astype(np.int32) if majority >= 0 else community[:0]

    # An urn that outgrows its room moves to the spare room. Should that run out, start again with as much
    # as any graph can use. The graph depends on the keys alone, so it comes out the same.
    for spare_per_edge in (0.5, 4):
        indptr = np.zeros(N + 1, np.int64)
        indptr[1 : given + 1] = initial.out_degree()
        draw_lengths.over(given, N, length_key, model._length_laws, community, indptr[1:], work=N / 2)
        edges, longest = _most_edges(indptr[1:], given, simple)
        indices = np.empty(edges, np.int32)
        indices[:given_edges] = initial.indices
        pools = make_pools(sizes, _urn_room(model, sizes, edges), int(spare_per_edge * edges), model.q < 1)
        rules = Rules(model.each("rho"), mu, np.full(len(mu), np.nan), model.q, simple, given, majority, outsiders)
        cited = make_cited(longest * simple, 2 * len(sizes))
        if grow.over(0, N, key, rules, community, indptr, indices, pools, cited, work=edges + N):
            break
    return indptr, indices[: indptr[-1]]


def _most_edges(wanted: Array, given: int, simple: bool) -> tuple[int, int]:
    """Bounds on the number of edges and on the longest list."""
    edges, longest = int(wanted.sum()), int(wanted.max(initial=0))
    if simple:  # a new node cites no more nodes than came before it
        longest = min(longest, len(wanted))
        edges -= int(np.maximum(wanted[given:longest] - np.arange(given, longest), 0).sum())
    return edges, longest


def _urn_room(model: "PricePareto", sizes: Array, edges: int) -> Array:
    """The citations that each community should receive, with a margin for chance."""
    expected = sizes * sum(model.citation_rates)
    expected *= edges / max(expected.sum(), 1)
    return 1.01 * expected + 4 * np.sqrt(expected * (edges / max(sizes.sum(), 1)))
