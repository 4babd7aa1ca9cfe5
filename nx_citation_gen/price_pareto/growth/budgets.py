"""With the mixing set, each community has a budget of references that stay in it, and of those that leave.

Each member spends its share of what is left. So what an early member cannot spend passes to the later ones, and
the last spends all.
"""

from typing import NamedTuple

import numpy as np

from ...basics.arrays import ranges, starts_of
from ...basics.parameters import Array
from ...native.draws import uniforms
from ...native.primitives import helper, unsigned
from ...native.stream import uniform

# A budget's columns: what is left of each. A node's weight is 1, or comes from its drawn out-degree
# and the densification.
STAYING, LEAVING, MEMBERS, WEIGHT = range(4)


class Share(NamedTuple):
    """A node's part of its community's budget: the share `rate` of what is left, rounded by the uniform `u`."""

    rate: float
    u: float
    staying: int
    leaving: int


def make_budgets(
    references: Array, mu: Array, sizes: Array, given: Array, weight: Array, simple: bool, key: int
) -> Array:
    """One row per community, for its members beyond the `given` ones, whose weights sum to `weight`."""
    new = sizes - given
    inside, outside = new * (sizes + given - 1.0) / 2, new * (sizes.sum() - sizes * 1.0)
    for pairs, share in (inside, 1 - mu), (outside, mu):  # too little room on one side shrinks both
        room = pairs if simple else np.where(pairs > 0, np.inf, 0)
        references = np.divide(room, share, out=references * 1.0, where=share * references > room)
    u = uniforms(key, len(sizes))
    leaving, total = (mu * references + u).astype(np.int64), (references + u).astype(np.int64)
    return np.column_stack([total - leaving, leaving, new, weight.astype(np.int64)])


@helper
def share_of(budgets: Array, own: int, weight: int, members: int, simple: bool, u: float) -> Share:
    """What the next member should spend. Both sides are rounded in step, so that their sum varies least."""
    own = unsigned(own)
    staying, leaving, later = budgets[own, STAYING], budgets[own, LEAVING], budgets[own, MEMBERS] - 1
    rate = weight / budgets[own, WEIGHT] if budgets[own, WEIGHT] else 1 / (later + 1)
    budgets[own, MEMBERS] = later
    budgets[own, WEIGHT] -= weight
    leaves = min(int(leaving * rate + u), leaving)
    stays = min(int((staying + leaving) * rate + u) - leaves, staying)
    if simple:  # leave no more than the later members can spend
        stays = max(stays, staying - later * members - later * (later + 1) // 2)
    return Share(rate, u, stays, leaves)


@helper
def spend(budgets: Array, accidental: Array, own: int, staying: int, leaving: int, key: int) -> int:
    """Book the references that the node can make, and return how many of them are accidental.

    That is rounded on its own, or else the kind of a leaving reference would depend on where it goes.
    """
    own = unsigned(own)
    budgets[own, STAYING] -= staying
    budgets[own, LEAVING] -= leaving
    amount = staying * accidental[own, STAYING] + leaving * accidental[own, LEAVING]
    return min(int(amount + uniform(key, -4)), staying + leaving)


def accidental_shares(rho: Array, mu: Array) -> Array:
    """Of each community's staying references, and of its leaving ones. Accidental references leave first."""
    away = np.minimum(mu, 1 - rho)
    return np.column_stack([(1 - rho - away) / np.maximum(1 - mu, 1e-300), away / np.maximum(mu, 1e-300)])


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
    source, edge = nodes.repeat(lengths), ranges(indptr[nodes], lengths)
    own, target = community[source], indices[edge]
    chosen = np.flatnonzero((community[target] != own) == too_many_leave[own])
    chosen = chosen[np.lexsort((target[chosen], source[chosen], own[chosen]))]
    own = own[chosen]
    rank = np.arange(len(chosen)) - starts_of(made * off)[own]
    dropped = chosen[(rank + 1) * surplus[own] // made[own] > rank * surplus[own] // made[own]]
    indptr[1:] -= np.bincount(source[dropped], minlength=len(community)).cumsum()
    return indptr, np.delete(indices, edge[dropped])
