"""Under `max_degree`, who can still be cited, and with what weight.

Nodes drop out as they fill up, which the append-only pools cannot follow. Here each community has sum trees with
a leaf per member, whose weights are 0 while it cannot be cited.
"""

import math
from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...basics.primitives import helper, rare_helper
from ...graph.citation_graph import CitationGraph
from ..parameters import Parameters
from .sum_trees import SumTrees, draw, draw_log, log_sum, make_trees, put, put_log, total

BY_CANDIDATES, BY_SIZE = range(2)  # the trees in `Candidates.communities`


class Candidates(NamedTuple):
    k: int
    # What is kept up to date beside the `uniform` trees:
    ages: bool
    has_preferential: bool
    chooses_community: bool
    # For each node:
    community: Array
    rank: Array  # within its community
    free: Array  # the edges that it can still take
    citations: Array  # with ageing, the log of their weight
    # For each community:
    arrived: Array
    first: Array  # its place in `members`
    decay: Array  # -log q
    members: Array
    uniform: SumTrees
    weighted: SumTrees  # tree c for preferential references, and with ageing tree k + c for accidental ones
    communities: SumTrees


def make_candidates(model: Parameters, community: Array, sizes: Array, initial: CitationGraph) -> Candidates:
    N, k, ages = len(community), len(sizes), model.ages
    kept = ages, ages or bool(model.each("rho").any()), model.flows is None and k > 1
    members, first, rank = community.argsort(kind="stable"), starts_of(sizes), np.empty(N, np.int64)
    rank[members] = np.arange(N) - first.repeat(sizes)
    free = np.full(N, model.max_degree, np.int64)
    if len(initial):
        free[: len(initial)] -= initial.in_degree() + initial.out_degree()
    trees = make_trees(sizes), make_trees(np.tile(sizes * kept[1], 1 + ages)), make_trees(np.array([k, k]))
    trees[1].sums[:] = nothing = -math.inf if ages else 0.0
    nodes = community, rank, np.maximum(free, 0), np.full(N, nothing)
    return Candidates(k, *kept, *nodes, np.zeros(k, np.int64), first, -np.log(model.each("q")), members, *trees)


@rare_helper
def set_citable(candidates: Candidates, node: int, citable: bool) -> None:
    own, rank = candidates.community[node], candidates.rank[node]
    put(candidates.uniform, own, rank, 1.0 * citable)
    if candidates.ages:
        put_log(candidates.weighted, own, rank, candidates.citations[node] if citable else -math.inf)
        put_log(candidates.weighted, candidates.k + own, rank, rank * candidates.decay[own] if citable else -math.inf)
    elif candidates.has_preferential:
        put(candidates.weighted, own, rank, candidates.citations[node] * citable)
    if candidates.chooses_community:
        set_choosable(candidates, own, True)


@rare_helper
def set_choosable(candidates: Candidates, community: int, choosable: bool) -> None:
    count = total(candidates.uniform, community) * choosable
    put(candidates.communities, BY_CANDIDATES, community, count)
    put(candidates.communities, BY_SIZE, community, candidates.arrived[community] * (count > 0) * 1.0)


@helper
def count_citation(candidates: Candidates, node: int, citable: bool) -> None:
    """Older weights do not shrink; newer ones are larger."""
    own = candidates.community[node]
    if candidates.ages:
        now = candidates.arrived[own] * candidates.decay[own]
        candidates.citations[node] = log_sum(candidates.citations[node], now)
        if citable:
            put_log(candidates.weighted, own, candidates.rank[node], candidates.citations[node])
    elif candidates.has_preferential:
        candidates.citations[node] += 1
        if citable:
            put(candidates.weighted, own, candidates.rank[node], candidates.citations[node])


@helper
def draw_member(candidates: Candidates, community: int, preferential: bool, key: int) -> int:
    """A citable member by weight, or else a uniform one; -1 if there is none."""
    rank = -1
    if candidates.ages:
        rank = draw_log(candidates.weighted, community + candidates.k * (not preferential), key)
    elif preferential:
        rank = draw(candidates.weighted, community, key)
    if rank < 0:
        rank = draw(candidates.uniform, community, key)
    return candidates.members[candidates.first[community] + rank] if rank >= 0 else -1
