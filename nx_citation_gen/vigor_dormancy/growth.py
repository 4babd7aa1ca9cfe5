"""The growth process: cite the vigorous nodes, wake one dormant node, put two to sleep."""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import starts_of
from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.primitives import below, helper, prefetch
from ..native.stream import branch, uniform
from ..native.types import Floats, Int32s, Int64s
from ..sampling.rounding import round_with_carry
from .parameters import Parameters

# A dormant node and its in-degree share one word, `degree << 32 | node`, to cost one memory read.
NODE_BITS = 2**32 - 1
PREFETCH_AHEAD = 8


class Fields(NamedTuple):
    """Parameters and pools; each field has a stretch of the `vigorous` and of the `dormant` arrays."""

    m: Int64s
    mu: Floats
    carry: Floats  # of each field's redirected references
    offset: Floats  # a node's weight is 1 / (offset + slope * in-degree), which is finite for every alpha
    slope: Floats
    first_vigorous: Int64s
    vigorous: Int32s
    degree: Int64s  # of the vigorous nodes
    first_dormant: Int64s
    dormant_count: Int64s
    dormant: Int64s
    picked_by: Int32s  # for each vigorous slot, the last node that dropped it or was redirected to it
    weights: Floats  # of one step's m + 2 candidates for deactivation


def grow_edges(model: Parameters, community: Array, sizes: Array, key: int) -> tuple[Array, Array]:
    """CSR arrays for nodes of known fields, starting with the initial nodes. A field's first `m` are vigorous."""
    N, m, m0, k = len(community), model.each("m"), model.each("m0"), len(sizes)
    initial, vigorous, longest, first_vigorous, offset, slope = model._layout
    indptr = np.zeros(N + 1, np.int64)
    if initial >= N:
        return indptr, np.empty(0, np.int32)
    indices = np.empty((sizes - m0).dot(m), np.int32)
    fields = Fields(
        m=m,
        mu=model.each("mu"),
        carry=np.empty(k),
        offset=offset,
        slope=slope,
        first_vigorous=first_vigorous,
        vigorous=np.empty(vigorous, np.int32),
        degree=np.zeros(vigorous, np.int64),
        first_dormant=starts_of(sizes - m),
        dormant_count=-m,
        dormant=np.empty(N - vigorous, np.int64),
        picked_by=np.zeros(vigorous, np.int32),
        weights=np.empty(longest + 2),
    )
    _grow.over(0, N, key, initial, fields, community, indptr, indices, work=len(indices) / 4 + 3 * N)
    return indptr, indices


@Kernel
def _grow(
    start: int, stop: int, key: int, initial: int, fields: Fields, community: Int32s, indptr: Int64s, indices: Int32s
) -> None:
    for node in range(start, min(stop, initial)):
        _place_initial(fields, community[node], node)
    for node in range(max(start, initial), stop):
        field, node_key = community[node], branch(key, node)
        _prefetch_waking(fields, community, node, key)
        m, first, edge = fields.m[field], fields.first_vigorous[field], indptr[node]
        indptr[node + 1] = edge + m
        if fields.mu[field] > 0:
            _cite_across_fields(fields, field, node, branch(node_key, 3), indices, edge)
        else:
            for index in range(m):
                indices[edge + index] = fields.vigorous[first + index]
                fields.degree[first + index] += 1
        _wake_and_deactivate(fields, field, node, node_key)


@helper
def _place_initial(fields: Fields, field: int, node: int) -> None:
    """`dormant_count` starts at `-m`, so a field's first `m` nodes are vigorous."""
    count = fields.dormant_count[field]
    if count < 0:
        fields.vigorous[fields.first_vigorous[field] + fields.m[field] + count] = node
    else:
        fields.dormant[fields.first_dormant[field] + count] = node
    fields.dormant_count[field], fields.carry[field] = count + 1, math.nan


@helper
def _cite_across_fields(fields: Fields, field: int, node: int, key: int, indices: Array, edge: int) -> None:
    """Swap some own vigorous nodes for those of other fields. Both subsets are uniform (Floyd's method)."""
    m, first, picked_by = fields.m[field], fields.first_vigorous[field], fields.picked_by
    others = len(fields.vigorous) - m
    leaving = min(round_with_carry(fields.mu[field] * m, fields.carry, field, key), others)
    for index in range(leaving):
        last = m - leaving + index
        slot = first + below(branch(key, 2 * index), last + 1)
        picked_by[slot if picked_by[slot] != node else first + last] = node
    place = edge
    for slot in range(first, first + m):
        stays = int(picked_by[slot] != node)
        indices[place] = fields.vigorous[slot]  # written over unless it stays; a branch would be mispredicted
        fields.degree[slot] += stays
        place += stays
    for index in range(leaving):
        last = others - leaving + index
        slot = below(branch(key, 2 * index + 1), last + 1)
        slot, last = slot + m * (slot >= first), last + m * (last >= first)
        slot = slot if picked_by[slot] != node else last
        picked_by[slot] = node
        indices[edge + m - 1 - index] = fields.vigorous[slot]
        fields.degree[slot] += 1


@helper
def _wake_and_deactivate(fields: Fields, field: int, node: int, key: int) -> None:
    m, first, weights = fields.m[field], fields.first_vigorous[field], fields.weights
    count = fields.dormant_count[field]
    woken_place = fields.first_dormant[field] + below(branch(key, 0), count)
    woken = fields.dormant[woken_place]
    offset, slope = fields.offset[field], fields.slope[field]
    for index in range(m):
        weights[index] = 1 / (offset + slope * fields.degree[first + index])
    weights[m], weights[m + 1] = 1 / offset, 1 / (offset + slope * (woken >> 32))

    one = _choose(weights, m + 2, uniform(key, 1))
    weights[one] = 0.0
    other = _choose(weights, m + 2, uniform(key, 2))
    low, high = min(one, other), max(one, other)

    # The newcomer and the woken node each take a deactivated node's place, unless they are that node.
    newcomer_slot, woken_slot = (high, low) if high == m else (low, high)
    fields.dormant[fields.first_dormant[field] + count] = _swap_in(fields, first, m, newcomer_slot, node)
    fields.dormant[woken_place] = _swap_in(fields, first, m, woken_slot, woken)
    fields.dormant_count[field] = count + 1


@helper
def _choose(weights: Array, count: int, u: float) -> int:
    """An index in proportion to its weight, by a scan with no branch to mispredict."""
    total = 0.0
    for index in range(count):
        total += weights[index]
    point, passed, chosen = u * total, 0.0, 0
    for index in range(count):
        passed += weights[index]
        chosen += passed <= point
    return chosen


@helper
def _swap_in(fields: Fields, first: int, m: int, slot: int, entering: int) -> int:
    """Put a node with its degree in a vigorous slot, and return the one that becomes dormant."""
    if slot >= m:
        return entering
    leaving = fields.degree[first + slot] << 32 | fields.vigorous[first + slot]
    fields.vigorous[first + slot], fields.degree[first + slot] = entering & NODE_BITS, entering >> 32
    return leaving


@helper
def _prefetch_waking(fields: Fields, community: Array, node: int, key: int) -> None:
    coming = min(node + PREFETCH_AHEAD, len(community) - 1)
    field = community[coming]
    count = fields.dormant_count[field] + PREFETCH_AHEAD // len(fields.m)
    prefetch(fields.dormant, fields.first_dormant[field] + below(branch(branch(key, coming), 0), count))
