"""Give a replica the edges that its growth had no room for.

A reference finds no target when the tiny community that it should go to has no members yet. Such references are
added afterwards, between nodes that are drawn by their degrees.
"""

import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import grouped, leaving_references, ranks_within, row_bounds
from ...native.draws import shuffle_rows, shuffled, uniforms
from ...native.stream import branch

CLOSE_EDGES, CLOSE_MIXING = 0.005, 0.002  # a replica this close to its aims is left as it grew
# At first only the communities that lack edges get them. After that any pair of nodes may, in ever larger draws.
FAITHFUL_ROUNDS, MOST_ROUNDS = 6, 60
MOST_DRAWS = 2**22


def with_edge_counts(g: CitationGraph, wanted: Array, key: int) -> CitationGraph:
    """`wanted` has two rows: each community's references that stay in it, and those that leave. Their sums are met."""
    edges, totals = g.number_of_edges(), wanted.sum(axis=1).round().astype(np.int64)
    mixing_error = leaving_references(g).sum() / max(edges, 1) - totals[1] / max(totals.sum(), 1)
    if abs(edges - totals.sum()) <= CLOSE_EDGES * totals.sum() and abs(mixing_error) <= CLOSE_MIXING:
        return g
    sources = g.sources()
    pairs, leaves = sources.astype(np.int64) << 32 | g.indices, g.community[sources] != g.community[g.indices]
    kinds = [
        _topped_up(g, pairs[leaves == kind], wanted[kind], totals[kind], kind, branch(key, kind)) for kind in (0, 1)
    ]
    pairs = np.sort(np.concatenate(kinds))
    indptr, indices = row_bounds(np.bincount(pairs >> 32, minlength=len(g))), pairs.astype(np.int32)
    shuffle_rows(indptr, indices, branch(key, 2))
    return g.unchecked_copy(indptr=indptr, indices=indices)


def _topped_up(g: CitationGraph, pairs: Array, wanted: Array, total: int, leaving: int, key: int) -> Array:
    """`total` edges of one kind, each as ``source << 32 | target``."""
    count, sizes = len(wanted), np.bincount(g.community, minlength=len(wanted))
    first, members = grouped(g.community, sizes)
    degrees = g.out_degree()[members], g.in_degree()[members]

    def draw(weights: Array, low: Array, high: Array, key: int) -> Array:
        """For each range of places, one place in proportion to its weight."""
        bounds = np.append(0, weights.cumsum())
        points = bounds[low] + uniforms(key, len(low)) * (bounds[high] - bounds[low])
        return np.minimum(np.searchsorted(bounds, points, "right"), high) - 1

    for round_ in range(MOST_ROUNDS):
        if (missing := total - len(pairs)) <= 0:
            return shuffled(pairs, key)[:total] if missing else pairs
        faithful, made = round_ < FAITHFUL_ROUNDS, np.bincount(g.community[pairs >> 32], minlength=count)
        lacking = np.maximum((wanted if faithful else sizes * (len(g) - sizes if leaving else sizes - 1)) - made, 0)
        zeros = np.zeros(min(8 * missing + (64 << min(round_, 20)), MOST_DRAWS), np.int64)
        keys, floor = [branch(branch(key, round_), use) for use in range(3)], 0.1 * 1.5**round_
        own = draw(lacking, zeros, zeros + count, keys[0])
        source = members[draw(degrees[0] + floor, first[own], first[own + 1], keys[1])]
        low, high = (zeros, zeros + len(g)) if leaving else (first[own], first[own + 1])
        target = members[draw(degrees[1] + floor, low, high, keys[2])]
        new = (source.astype(np.int64) << 32 | target)[(target < source) & ((g.community[target] != own) == leaving)]
        new = new[np.sort(np.unique(new, return_index=True)[1])]
        new = new[~np.isin(new, pairs, assume_unique=True)]
        if faithful:
            own = g.community[new >> 32]
            new = new[ranks_within(own, count) < lacking[own].round()]
        pairs = np.append(pairs, new[:missing])
    raise RuntimeError(
        "a replica did not get the edges that it has room for; please report this, with the fit and seed"
    )
