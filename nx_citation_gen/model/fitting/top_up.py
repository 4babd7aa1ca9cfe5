"""Give a replica the edges that its growth had no room for.

A reference finds no target when the tiny community that it should go to has no members yet. Such references are
added afterwards, between nodes that are drawn by their degrees.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...basics.arrays import row_bounds
from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import grouped, leaving_references, ranks_within
from ...native.draws import shuffle_rows, shuffled, uniforms
from ...native.stream import branch

CLOSE_EDGES, CLOSE_MIXING = 0.005, 0.002  # a replica this close to its aims is left as it grew
# At first only the communities that lack edges get them. After that any pair of nodes may, in ever larger draws.
FAITHFUL_ROUNDS, MOST_ROUNDS = 6, 60
MOST_DRAWS = 2**22


def with_edge_counts(g: CitationGraph, wanted: Array, directions: int, key: int) -> CitationGraph:
    """`wanted` has two rows: each community's references that stay in it, and those that leave. Their sums are met.

    With two `directions`, references to later nodes are the last resort.
    """
    edges, totals = g.number_of_edges(), wanted.sum(axis=1).round().astype(np.int64)
    mixing_error = leaving_references(g).sum() / max(edges, 1) - totals[1] / max(totals.sum(), 1)
    if abs(edges - totals.sum()) <= CLOSE_EDGES * totals.sum() and abs(mixing_error) <= CLOSE_MIXING:
        return g
    count, sizes = wanted.shape[1], np.bincount(g.community, minlength=wanted.shape[1])
    first, members = grouped(g.community, sizes)
    degrees = g.out_degree()[members], g.in_degree()[members]

    def propose(leaving: int, pairs: Array, round_: int, draws: int, key: int) -> Array:
        faithful, made = round_ < FAITHFUL_ROUNDS, np.bincount(g.community[pairs >> 32], minlength=count)
        room = sizes * (len(g) - sizes if leaving else sizes - 1)
        lacking = np.maximum((wanted[leaving] if faithful else room) - made, 0)
        zeros, floor = np.zeros(draws, np.int64), 0.1 * 1.5**round_
        own = draw_places(lacking, zeros, zeros + count, branch(key, 0))
        source = members[draw_places(degrees[0] + floor, first[own], first[own + 1], branch(key, 1))]
        low, high = (zeros, zeros + len(g)) if leaving else (first[own], first[own + 1])
        target = members[draw_places(degrees[1] + floor, low, high, branch(key, 2))]
        allowed = target < source if directions == 1 or faithful else target != source
        new = (source.astype(np.int64) << 32 | target)[allowed & ((g.community[target] != own) == leaving)]
        new = first_of_each(new, pairs)
        own = g.community[new >> 32]
        return new[ranks_within(own, count) < lacking[own].round()] if faithful else new

    sources, degree = g.sources(), g.in_degree() + g.out_degree()
    pairs, leaves = sources.astype(np.int64) << 32 | g.indices, g.community[sources] != g.community[g.indices]
    kinds = [
        topped_up(pairs[leaves == kind], totals[kind], degree, partial(propose, kind), branch(key, kind))
        for kind in (0, 1)
    ]
    return with_pairs(g, kinds, branch(key, 2))


def topped_up(
    pairs: Array, total: int, degree: Array, propose: Callable[[Array, int, int, int], Array], key: int
) -> Array:
    """`total` edges, each as ``source << 32 | target``. ``propose(pairs, round, draws, key)`` gives new ones.

    If there are too many, those of nodes with a low `degree` are the last to go.
    """
    if len(pairs) > total:
        pairs = shuffled(pairs, key)
        spare = np.minimum(degree[pairs >> 32], degree[pairs & 0xFFFFFFFF]) > 2
        return pairs[np.argsort(spare, kind="stable")[:total]]
    for round_ in range(MOST_ROUNDS):
        if not (missing := total - len(pairs)):
            return pairs
        draws = min(8 * missing + (64 << min(round_, 20)), MOST_DRAWS)
        pairs = np.append(pairs, propose(pairs, round_, draws, branch(key, round_))[:missing])
    raise RuntimeError(
        "a replica did not get the edges that it has room for; please report this, with the fit and seed"
    )


def draw_places(weights: Array, low: Array, high: Array, key: int) -> Array:
    """For each range of places, one place in proportion to its weight."""
    bounds = np.append(0, weights.cumsum())
    points = bounds[low] + uniforms(key, len(low)) * (bounds[high] - bounds[low])
    return np.minimum(np.searchsorted(bounds, points, "right"), high) - 1


def first_of_each(new: Array, known: Array) -> Array:
    """In their order, without repeats and without those that are known."""
    new = new[np.sort(np.unique(new, return_index=True)[1])]
    return new[~np.isin(new, known, assume_unique=True)]


def with_pairs(g: CitationGraph, parts: list[Array], key: int) -> CitationGraph:
    pairs = np.sort(np.concatenate(parts))
    indptr, indices = row_bounds(np.bincount(pairs >> 32, minlength=len(g))), pairs.astype(np.int32)
    shuffle_rows(indptr, indices, key)
    return g.unchecked_copy(indptr=indptr, indices=indices)
