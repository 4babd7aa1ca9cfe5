"""With `flows`, a community's leaving budget is split into a quota for each community that it cites.

A node takes evenly spaced items from its community's quotas, laid end to end. So it takes its share of each, to
within one, however many there are.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...native.kernel import Kernel
from ...native.primitives import below, helper, prefetch
from ...native.stream import branch, uniform
from ...native.types import Floats, Int32s, Int64s, Int64s2D
from ...sampling.flows import Flows
from .budgets import LEAVING, Share
from .sum_trees import SumTrees, add, leaf_at, make_trees


class FlowQuotas(NamedTuple):
    left: SumTrees  # a tree for each citing community
    first: Int64s  # of its flows
    target: Int64s  # each flow's cited community
    references: Int64s  # for each community, the current node's references to it
    found: Int32s  # for each of the node's leaving references, its flow


def make_quotas(flows: Flows, budgets: Array, key: int) -> FlowQuotas:
    source, target, share = flows.routes
    counts = np.bincount(source, minlength=flows.count)
    scratch = np.zeros(flows.count, np.int64), np.empty(budgets[:, LEAVING].max() + 1, np.int32)
    quotas = FlowQuotas(make_trees(counts), starts_of(counts), target, *scratch)
    _deal.over(0, flows.count, key, quotas, counts, share, budgets, work=len(target))
    return quotas


@Kernel
def _deal(
    start: int, stop: int, key: int, quotas: FlowQuotas, counts: Int64s, share: Floats, budgets: Int64s2D
) -> None:
    """Round the quotas at random, so that they keep their sum."""
    for own in range(start, stop):
        due = uniform(key, own)
        for flow in range(counts[own]):
            due += share[quotas.first[own] + flow] * budgets[own, LEAVING]
            add(quotas.left, own, flow, int(due))
            due -= int(due)
        budgets[own, LEAVING] = quotas.left.total[own]


@helper
def take_quotas(
    quotas: FlowQuotas,
    own: int,
    share: Share,
    most: int,
    citable: Array,
    simple: bool,
    chosen: Array,
    at: int,
    key: int,
) -> int:
    """Write the communities of up to `most` leaving references to `chosen[at:]`, shuffled. Returns how many.

    A reference to a community with too few `citable` members stays in its quota.
    """
    taken, previous, repeats = 0, -1, 0
    for item in range(share.leaving):  # a loop of its own, so that the reads overlap
        point = min(int((item + 1 - share.u) / share.rate), quotas.left.total[own] - share.leaving + item)
        quotas.found[item] = leaf_at(quotas.left, own, point)
        prefetch(quotas.target, quotas.first[own] + quotas.found[item])
    for item in range(share.leaving):
        flow = quotas.found[item]
        cited = quotas.target[quotas.first[own] + flow]
        previous, repeats = flow, repeats + 1 if simple and flow == previous else 0
        if repeats < citable[cited] and taken < most:
            add(quotas.left, own, flow, -1)
            place = at + below(branch(key, item), taken + 1)
            chosen[at + taken] = chosen[place]
            chosen[place] = cited
            taken += 1
    return taken
