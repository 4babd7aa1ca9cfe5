"""Whether the communities have enough pairs of nodes for the edges that a model asks for."""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from .flows import Flows

# A cautious estimate counts on only these shares of the pairs of nodes in different communities, and of the cap.
USABLE_PAIRS, USABLE_CAP = 0.25, 0.8


class Demand(NamedTuple):
    """What a model with a set mixing asks for. Each array has one value per community."""

    m: Array
    mu: Array
    flows: Flows | None
    spread: Array  # how many times `m` the longer reference lists are
    max_degree: int | None = None

    def mixing(self, sizes: Array) -> float:
        """The share of all references that leave their communities."""
        return float((sizes * self.m) @ self.mu / max(sizes @ self.m, 1e-300))


def share_with_room(demand: Demand, sizes: Array, given: Array, simple: bool, cautious: bool) -> float:
    """The share of the edges that can be made at best, or if `cautious`, in nearly any order of arrival.

    Each community has `given` members from the start, which make no references. The mixing is kept, so a lack of room
    inside a community, or outside it, shrinks both sides.
    """
    m, mu, flows, spread, cap = demand
    new, count = (sizes - given).astype(float), len(sizes)
    if not (asked := new * m).any():
        return 1.0
    # Without flows, each community has one route, which leads to all of the others.
    source, target, part = flows.routes if flows else (np.arange(count), None, np.ones(count))
    targets = sizes.sum() - sizes if target is None else sizes[target]
    leaving, usable = (asked * mu)[source] * part, (USABLE_PAIRS / spread[source] if cautious else 1)
    along_route = _share(new[source] * targets * usable, leaving, simple)
    if cautious:  # the targets may all arrive too late
        along_route *= 1 - (leaving > 0) / np.maximum(new[source] + targets, 1)
    outside = 1 - np.bincount(source, part * (1 - along_route), count)
    lost = (1 - mu) * (mu > 0) * cautious  # by each member, to rounding
    inside = _share(new * np.maximum((sizes + given - 1) / 2 - lost, 0), asked * (1 - mu), simple)
    share = float(asked @ np.minimum(inside, outside) / asked.sum())
    if cap is None:
        return share
    if not cautious:
        return min(share, cap * sizes.sum() / 2 / asked.sum())
    if target is None:
        received = sizes * (leaving / np.maximum(targets, 1)).sum()
    else:
        received = np.bincount(target, leaving, count)
    ends = asked * (spread + 1 - mu) + received
    return share if (ends <= USABLE_CAP * cap * new).all() else 0.0


def _share(pairs: Array, edges: Array, simple: bool) -> Array:
    """In a multigraph one pair has room for any number of edges."""
    return np.divide(pairs, edges, out=np.ones(len(edges)), where=(edges > pairs) & (simple | (pairs <= 0)))
