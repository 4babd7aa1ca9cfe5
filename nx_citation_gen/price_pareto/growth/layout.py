"""Lay out the arrays for one graph and run the kernel on them."""

import numpy as np

from ...basics.parameters import Array
from ...basics.primitives import flag
from ...basics.stream import branch
from ...graph.citation_graph import CitationGraph
from ...sampling.community_choice import make_size_table
from ...sampling.lengths import draw_lengths
from ..parameters import Parameters
from .kernel import grow, replay
from .plan import Rules, make_plan
from .pools import make_pools
from .redraw import make_cited

# Pools whose likely entries are fewer than this are in the cache already.
PREFETCH_FROM = 200_000


def grow_edges(
    model: Parameters, community: Array, sizes: Array, key: int, initial: CitationGraph, simple: bool
) -> tuple[Array, Array]:
    """CSR arrays for nodes of known communities, the first of which are `initial`."""
    N, count, given = len(community), len(sizes), len(initial)

    # An urn that outgrows its room moves to the spare room. Should that run out, start again with as much
    # as any graph can use. The graph does not depend on the layout.
    for spare_per_edge in (0.5, 4.1):
        indptr = wanted_lengths(model, community, key, given)
        new_edges, longest = _most_edges(indptr[1:], given, simple)
        edges = initial.number_of_edges() + new_edges
        indices = np.empty(edges, np.int32)
        indptr[: given + 1], indices[: edges - new_edges] = initial.indptr, initial.indices
        graph = community, indptr, indices

        pools = make_pools(sizes, _urn_room(model, sizes, edges), int(spare_per_edge * (edges + count)), model.q)
        if given and not replay.over(0, given, *graph, pools, work=(edges - new_edges + given) / 3):
            continue
        in_play = edges * min(1, count / max((1 - model.q) * N, 1))
        mixing = model.mu is not None, model.leaving_share, np.full(count, np.nan)
        rules = Rules(model.each("rho"), *mixing, simple, in_play > PREFETCH_FROM)
        state = (make_size_table(count), make_plan(pools.size[:count].copy(), longest), make_cited(longest, 2 * count))
        ageing = flag(model.q < 1)
        if grow.over(given, N, branch(key, 1), rules, *graph, pools, *state, ageing, work=new_edges + N + count):
            return indptr, indices[: indptr[-1]]
    raise RuntimeError("the urns outgrew the room that any graph can use; please report this, with the model and seed")


def wanted_lengths(model: Parameters, community: Array, key: int, given: int = 0) -> Array:
    """After a leading 0, the number of references that each node sets out to make."""
    lengths = np.zeros(len(community) + 1, np.int64)
    steps = (
        0 if model.out_variance is None else np.minimum(model.each("m"), 9 * model.each("out_variance") ** 0.5).max()
    )
    arrays = model.length_laws, community, lengths[1:]
    draw_lengths.over(given, len(community), branch(key, 0), *arrays, work=len(community) * (1 + steps / 10) / 4)
    return lengths


def _most_edges(wanted: Array, given: int, simple: bool) -> tuple[int, int]:
    """Bounds on the number of new edges and on the longest list."""
    edges, longest = int(wanted.sum()), int(wanted.max(initial=0))
    if simple and longest > given:  # a node cites no more nodes than came before it
        longest = min(longest, len(wanted))
        edges -= int(np.maximum(wanted[given:longest] - np.arange(given, longest), 0).sum())
    return edges, longest


def _urn_room(model: Parameters, sizes: Array, edges: int) -> Array:
    """The citations that each community should receive, with a margin for chance."""
    expected = sizes * sum(model.citation_rates)
    expected *= edges / max(expected.sum(), 1)
    return 1.01 * expected + 4 * np.sqrt(expected * (edges / max(sizes.sum(), 1)))
