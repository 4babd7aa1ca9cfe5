"""Under `max_degree`, who can still be cited, and with what weight.

Nodes drop out as they fill up, which the append-only pools cannot follow. Here each community has sum trees with
a leaf per member, whose weights are 0 while it cannot be cited.
"""

import math
from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import grouped, ranks_within
from ...native.primitives import helper, rare_helper
from ...native.types import Floats, Int32s, Int64s
from ..parameters import Parameters
from .sum_trees import SumTrees, draw, draw_log, log_sum, make_trees, put, put_log

BY_CANDIDATES, BY_SIZE = range(2)  # the trees in `Candidates.communities`


class Candidates(NamedTuple):
    # What is kept up to date beside the `uniform` trees:
    has_preferential: bool
    chooses_community: bool
    # For each node:
    community: Int32s
    rank: Int32s  # within its community
    free: Int32s  # the edges that it can still take
    citations: Int32s
    # For each community:
    arrived: Int64s
    first: Int64s  # its place in `members`
    members: Int32s
    uniform: SumTrees
    preferential: SumTrees
    communities: SumTrees


class LogSumTrees(NamedTuple):
    """`SumTrees` of logarithms."""

    sums: Floats
    total: Floats
    start: Int64s
    top_shift: Int64s
    last_leaf: Int64s
    first_leaf: Int64s


class AgedWeights(NamedTuple):
    """Logarithms. Older weights do not shrink; newer ones are larger."""

    decay: Floats  # -log q, for each community
    citations: Floats  # for each node
    trees: LogSumTrees  # tree 2 c for accidental references to community c, and the next for preferential ones


def make_candidates(model: Parameters, community: Array, sizes: Array, initial: CitationGraph) -> Candidates:
    N, k = len(community), len(sizes)
    kept = not model.ages and bool(model.each("rho").any()), model.flows is None and k > 1
    (first, members), free = grouped(community, sizes), np.full(N, model.max_degree, np.int32)
    if len(initial):
        free[: len(initial)] = np.maximum(model.max_degree - initial.in_degree() - initial.out_degree(), 0)
    nodes = community, ranks_within(community, k).astype(np.int32), free, np.zeros(N, np.int32)
    trees = make_trees(sizes), make_trees(sizes * kept[0]), make_trees(np.array([k, k]))
    return Candidates(*kept, *nodes, np.zeros(k, np.int64), first, members, *trees)


def make_aged_weights(q: Array, sizes: Array) -> AgedWeights:
    trees = LogSumTrees(*make_trees(sizes.repeat(2), -math.inf))
    return AgedWeights(-np.log(q), np.full(sizes.sum(), -math.inf), trees)


@rare_helper
def set_citable(candidates: Candidates, aged: AgedWeights | None, node: int, citable: bool) -> None:
    own, rank = candidates.community[node], candidates.rank[node]
    put(candidates.uniform, own, rank, int(citable))
    if aged is not None:
        put_log(aged.trees, 2 * own, rank, rank * aged.decay[own] if citable else -math.inf)
        put_log(aged.trees, 2 * own + 1, rank, aged.citations[node] if citable else -math.inf)
    elif candidates.has_preferential:
        put(candidates.preferential, own, rank, candidates.citations[node] * citable)
    if candidates.chooses_community:
        set_choosable(candidates, own, True)


@helper
def set_choosable(candidates: Candidates, community: int, choosable: bool) -> None:
    count = candidates.uniform.total[community] * choosable
    put(candidates.communities, BY_CANDIDATES, community, count)
    put(candidates.communities, BY_SIZE, community, candidates.arrived[community] * (count > 0))


@helper
def count_citation(candidates: Candidates, aged: AgedWeights | None, node: int, citable: bool) -> None:
    own, rank = candidates.community[node], candidates.rank[node]
    if aged is not None:
        aged.citations[node] = log_sum(aged.citations[node], candidates.arrived[own] * aged.decay[own])
        if citable:
            put_log(aged.trees, 2 * own + 1, rank, aged.citations[node])
    elif candidates.has_preferential:
        candidates.citations[node] += 1
        if citable:
            put(candidates.preferential, own, rank, candidates.citations[node])


@helper
def draw_member(candidates: Candidates, aged: AgedWeights | None, community: int, preferential: bool, key: int) -> int:
    """A citable member by weight, or else a uniform one; -1 if there is none."""
    rank = -1
    if aged is not None:
        rank = draw_log(aged.trees, 2 * community + preferential, key)
    elif preferential:
        rank = draw(candidates.preferential, community, key)
    if rank < 0:
        rank = draw(candidates.uniform, community, key)
    return candidates.members[candidates.first[community] + rank] if rank >= 0 else -1
