"""With the mixing set, each community has a budget of references that stay in it, and of those that leave.

Each member spends its share of what is left. So what an early member cannot spend passes to the later ones, and
the last spends all.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import starts_of
from ...basics.parameters import Array
from ...basics.primitives import helper
from ...basics.stream import uniform
from ..parameters import Parameters

# A budget's columns: what is left of each. A member's weight is the length that it drew, or 1 if none are drawn.
STAYING, LEAVING, MEMBERS, WEIGHT = range(4)


class Share(NamedTuple):
    """A node's part of its community's budget: the share `rate` of what is left, rounded by the uniform `u`."""

    rate: float
    u: float
    references: float
    staying: int
    leaving: int


def make_budgets(model: Parameters, sizes: Array, given: Array, weight: Array, simple: bool, key: int) -> Array:
    """One row per community, for its members beyond the `given` ones, whose weights sum to `weight`."""
    new, mu = sizes - given, model.leaving_share
    references = new * model.each("m") if model.out_variance is None or model.flows is not None else weight
    inside, outside = new * (sizes + given - 1.0) / 2, new * (sizes.sum() - sizes * 1.0)
    for pairs, share in (inside, 1 - mu), (outside, mu):  # too little room on one side shrinks both
        room = pairs if simple else np.where(pairs > 0, np.inf, 0)
        references = np.divide(room, share, out=references * 1.0, where=share * references > room)
    u = uniform_each(key, len(sizes))
    leaving, total = (mu * references + u).astype(np.int64), (references + u).astype(np.int64)
    return np.column_stack([total - leaving, leaving, new, weight.astype(np.int64)])


def uniform_each(key: int, count: int) -> Array:
    return np.asarray(uniform(key, np.arange(count, dtype=np.uint64)))  # type: ignore[arg-type]


@helper
def share_of(budgets: Array, own: int, weight: int, members: int, simple: bool, u: float) -> Share:
    """What the next member should spend. Both sides are rounded in step, so that their sum varies least."""
    staying, leaving, later = budgets[own, STAYING], budgets[own, LEAVING], budgets[own, MEMBERS] - 1
    rate = weight / budgets[own, WEIGHT] if budgets[own, WEIGHT] else 1 / (later + 1)
    budgets[own, MEMBERS] = later
    budgets[own, WEIGHT] -= weight
    references, leaves = (staying + leaving) * rate, min(int(leaving * rate + u), leaving)
    stays = min(int(references + u) - leaves, staying)
    if simple:  # leave no more than the later members can spend
        extra = max(0, staying - later * members - later * (later + 1) // 2 - stays)
        return Share(rate, u, references + extra, stays + extra, leaves)
    return Share(rate, u, references, stays, leaves)


@helper
def spend(budgets: Array, own: int, share: Share, staying: int, leaving: int, rho: float) -> int:
    """Book the references that the node can make, and return how many of them are accidental."""
    budgets[own, STAYING] -= staying
    budgets[own, LEAVING] -= leaving
    references = share.references - (share.staying - staying) - (share.leaving - leaving)
    # Rounded in step with the leaving ones, so that accidental references leave first.
    return min(int((1 - rho) * references + share.u), staying + leaving) if rho else staying + leaving


def restore_mixing(
    mu: Array, spent: Array, community: Array, given: int, indptr: Array, indices: Array
) -> tuple[Array, Array]:
    """Where one side of a budget found too few targets, thin the other evenly until the mixing is exact again."""
    staying, leaving = spent[:, STAYING], spent[:, LEAVING]
    excess = leaving - mu * (staying + leaving)
    off = abs(excess) > 1 - 1e-9
    if not off.any():
        return indptr, indices
    too_many_leave = excess > 0
    share, made = np.where(too_many_leave, 1 - mu, mu), np.where(too_many_leave, leaving, staying)
    surplus = np.minimum(((abs(excess) - 1 + 1e-7) / np.maximum(share, 1e-300) + 1) * off, made).astype(np.int64)

    nodes = given + np.flatnonzero(off[community[given:]])
    lengths = indptr[nodes + 1] - indptr[nodes]
    source = nodes.repeat(lengths)
    edge = np.arange(len(source)) + (indptr[nodes] - starts_of(lengths)).repeat(lengths)
    own, target = community[source], indices[edge]
    chosen = np.flatnonzero((community[target] != own) == too_many_leave[own])
    chosen = chosen[np.lexsort((target[chosen], source[chosen], own[chosen]))]
    own = own[chosen]
    rank = np.arange(len(chosen)) - starts_of(made * off)[own]
    dropped = chosen[(rank + 1) * surplus[own] // made[own] > rank * surplus[own] // made[own]]
    indptr[1:] -= np.bincount(source[dropped], minlength=len(community)).cumsum()
    return indptr, np.delete(indices, edge[dropped])
