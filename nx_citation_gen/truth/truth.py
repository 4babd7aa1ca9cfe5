"""The ground truth: which nodes are in which communities, at each level."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..basics.arrays import stable_order
from ..basics.parameters import Array, refuse

NO_COMMUNITY = -1


@dataclass(frozen=True, eq=False)
class Truth:
    """The communities of the nodes 0 to N - 1. A plain partition is `community` alone.

    A node without a community is an outlier if it is known to have none, and otherwise unlabelled.
    The arrays become read-only. They are checked when they go into a `CitationGraph`.

    Attributes
    ----------
    community : ndarray of int32
        Each node's first community, or -1.
    labels : tuple or None
        The communities' names. None means 0, 1, ..., and that no node is unlabelled.
    further : ndarray of int32, or None without overlap
        The memberships after each node's first, sorted by node: a row of nodes over a row of communities.
    outliers : ndarray of bool, or None without outliers
        Whether each node is an outlier.
    coarser : tuple of Truth
        Levels 1, 2, ... of the same nodes. Real labels do not always nest, so each level has its own memberships.
    """

    community: Array
    labels: tuple[Any, ...] | None = None
    further: Array | None = None
    outliers: Array | None = None
    coarser: tuple[Truth, ...] = ()

    def __post_init__(self) -> None:
        self.community.setflags(write=False)
        if self.further is not None:
            self.further.setflags(write=False)
        if self.outliers is not None:
            self.outliers.setflags(write=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Truth, (self.community, self.labels, self.further, self.outliers, self.coarser)

    def __len__(self) -> int:
        return len(self.community)

    @classmethod
    def from_memberships(
        cls, N: int, nodes: Array, communities: Array, labels: tuple[Any, ...] | None = None, outliers: Any = False
    ) -> Truth:
        """Node ``nodes[i]`` is in ``communities[i]``, and keeps its communities in this order. Repeats count once.

        A node without any is an outlier where `outliers`, one flag or a flag for each node, says so.
        """
        if not (known := communities != NO_COMMUNITY).all():
            nodes, communities = nodes[known], communities[known]
        community, further = np.full(N, NO_COMMUNITY, np.int32), None
        community[nodes] = communities
        if (community[nodes] != communities).any():  # some node has several
            nodes, communities = _by_node_and_once(nodes, communities)
            later = np.flatnonzero(nodes[1:] == nodes[:-1]) + 1
            community[np.delete(nodes, later)] = np.delete(communities, later)
            further = np.array([nodes[later], communities[later]], np.int32)
        outliers = (community == NO_COMMUNITY) & outliers
        truth = cls(community, labels, further, outliers if outliers.any() else None)
        return replace(truth, labels=tuple(truth.names)) if labels is None and truth.unlabelled.any() else truth

    @staticmethod
    def from_levels(levels: Sequence[Truth]) -> Truth:
        """From fine to coarse."""
        return replace(levels[0], coarser=tuple(levels[1:])) if len(levels) > 1 else levels[0]

    @property
    def plain(self) -> bool:
        """Whether `community` and `labels` say everything."""
        return self.further is None and self.outliers is None and not self.coarser

    @property
    def extras(self) -> list[str]:
        """In words, what keeps it from being plain."""
        has = {"overlap": self.further is not None, "outliers": self.outliers is not None, "levels": self.coarser}
        return [word for word, present in has.items() if present]

    @property
    def names(self) -> Sequence[Any]:
        """Each community's name."""
        if self.labels is not None:
            return self.labels
        return range(max(self.community.max(initial=-1), -1 if self.further is None else self.further[1].max()) + 1)

    @property
    def unlabelled(self) -> Array:
        """Whether each node's community is unknown."""
        without = self.community == NO_COMMUNITY
        return without if self.outliers is None else without & ~self.outliers

    @property
    def levels(self) -> tuple[Truth, ...]:
        """Each level on its own, from fine to coarse."""
        return (replace(self, coarser=()), *self.coarser) if self.coarser else (self,)

    def level(self, level: int) -> Truth:
        """One level on its own. The finest is 0."""
        if isinstance(level, bool) or not isinstance(level, int | np.integer) or not 0 <= level <= len(self.coarser):
            only = "0, as the communities have only one level"
            refuse("level", f"from 0, the finest, to {len(self.coarser)}" if self.coarser else only, level)
        return self.levels[level]

    def memberships(self) -> tuple[Array, Array]:
        """The node and the community of every membership: node by node, and each node's first community first."""
        nodes = np.flatnonzero(self.community != NO_COMMUNITY).astype(np.int32)
        communities = self.community[nodes]
        if self.further is None:
            return nodes, communities
        places = np.searchsorted(nodes, self.further[0], "right")
        return np.insert(nodes, places, self.further[0]), np.insert(communities, places, self.further[1])

    def node_labels(self) -> list[Any]:
        """The name of each node's first community, or None."""
        if self.labels is None and self.outliers is None:
            return self.community.tolist()
        return np.fromiter((*self.names, None), object)[self.community].tolist()

    def sets(self, names: Array) -> list[set[Any]]:
        """The members of each community, empty ones included. `names` holds the nodes' ids."""
        nodes, communities = self.memberships()
        members: list[set[Any]] = [set() for _ in self.names]
        for node, community in zip(names[nodes].tolist(), communities.tolist(), strict=True):
            members[community].add(node)
        return members

    def take(self, nodes: Array) -> Truth:
        """The truth whose node `v` is node ``nodes[v]`` of this one. No node may be taken twice."""
        if self.plain:
            return Truth(self.community[nodes], self.labels)
        place = np.full(len(self), -1)
        place[nodes] = np.arange(len(nodes))
        members, communities = self.memberships()
        kept, outliers = place[members] >= 0, self.outliers is not None and self.outliers[nodes]
        finest = self.from_memberships(len(nodes), place[members[kept]], communities[kept], self.labels, outliers)
        return replace(finest, coarser=tuple(level.take(nodes) for level in self.coarser))

    def renumbered(self, number: Array, labels: tuple[Any, ...] | None) -> Truth:
        """Community `c` of the finest level becomes ``number[c]``."""
        number = np.append(number, NO_COMMUNITY).astype(np.int32)
        further = None if self.further is None else np.stack([self.further[0], number[self.further[1]]])
        return replace(self, community=number[self.community], labels=labels, further=further)

    def with_level(self, parents: Array) -> Truth:
        """With one more level, at which each community `c` of the coarsest so far is in the group ``parents[c]``."""
        below = self.levels[-1]
        labels = tuple(range(max(parents) + 1)) if below.labels is not None and below.unlabelled.any() else None
        level = below.renumbered(np.asarray(parents), labels)
        if level.further is not None:  # a node may now be in one group twice
            pairs = level.further[:, level.further[1] != level.community[level.further[0]]]
            level = replace(level, further=np.array(_by_node_and_once(*pairs), np.int32) if pairs.size else None)
        return replace(self, coarser=(*self.coarser, level))

    def parents(self, above: Truth) -> Array:
        """For each community, its group in a coarser level; -1 if its nodes' first labels give none, or several."""
        known = (self.community != NO_COMMUNITY) & (above.community != NO_COMMUNITY)
        communities, groups = self.community[known], above.community[known]
        parents = np.full(len(self.names), NO_COMMUNITY, np.int32)
        parents[communities] = groups
        parents[communities[parents[communities] != groups]] = NO_COMMUNITY
        return parents

    def continued(self, grown: Truth) -> Truth:
        """With the later nodes of `grown`, a plain partition. At coarser levels they follow their communities."""
        N = len(grown)
        levels: list[Truth] = []
        for level in self.levels:
            later = grown.community[len(self) :]
            if levels:
                later = np.append(self.parents(level), NO_COMMUNITY)[np.minimum(later, len(self.names))]
            nodes, communities = map(np.append, level.memberships(), (np.arange(len(self), N), later))
            outliers = level.outliers is not None and np.pad(level.outliers, (0, N - len(self)))
            levels.append(self.from_memberships(N, nodes, communities, (level if levels else grown).labels, outliers))
        return self.from_levels(levels)


def _by_node_and_once(nodes: Array, communities: Array) -> tuple[Array, Array]:
    pairs = nodes.astype(np.int64) << 32 | communities
    if not np.diff(np.sort(pairs)).all():
        pairs = pairs[np.sort(np.unique(pairs, return_index=True)[1])]
    pairs = pairs[stable_order(pairs >> 32)]
    return pairs >> 32, pairs & 0xFFFFFFFF
