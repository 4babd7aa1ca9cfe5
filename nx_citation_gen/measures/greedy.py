"""Clauset, Newman and Moore's greedy merging. igraph's keeps every pair's gain up to date, which reports cannot afford.

Here each pair of communities is looked after by the one that was formed later. A merger then changes only the gains
that the new community looks after, and all other stored gains remain upper bounds.
"""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.primitives import helper
from ..native.types import Int32s, Int64s
from .undirected import Undirected

END = -1


class Communities(NamedTuple):
    """Each is named after one of its nodes, and has a linked list of its links."""

    parent: Int32s  # the community that it was merged into, or itself
    formed: Int64s
    volume: Int64s
    first: Int64s
    last: Int64s
    partner: Int32s
    gain: Int64s  # of merging with that partner, in proportion to modularity
    winner: Int32s  # a tournament over the gains, with the best at 1 and community c at N + c
    seen_at: Int64s  # room to find repeated links
    # By link.
    following: Int64s
    target: Int32s
    weight: Int32s


def greedy_communities(u: Undirected) -> Array:
    """Each node's community, numbered from 0, once no merger raises modularity."""
    N, degree, links = len(u.indptr) - 1, np.diff(u.indptr), len(u.indices)
    nodes, following = np.arange(N, dtype=np.int32), np.arange(1, links + 1)
    following[u.indptr[1:][degree > 0] - 1] = END
    c = Communities(
        parent=nodes.copy(),
        formed=np.arange(N),
        volume=degree,
        first=np.where(degree > 0, u.indptr[:-1], END),
        last=u.indptr[1:] - 1,
        partner=nodes.copy(),
        gain=np.zeros(N, np.int64),
        winner=np.concatenate([np.zeros(N, np.int32), nodes]),
        seen_at=np.full(N, END),
        following=following,
        target=u.indices.copy(),
        weight=np.ones(links, np.int32),
    )
    _merge.over(0, 2 * N, c, work=links / 4)
    return np.unique(c.parent, return_inverse=True)[1]


@Kernel
def _merge(start: int, stop: int, c: Communities) -> None:
    """The first N steps find each node's partner, and each later one makes a merger. The last names the communities."""
    N = len(c.parent)
    for step in range(start, stop):
        if step < N:
            _find_partner(c, step)
            continue
        best = c.winner[1]
        while c.gain[best] > 0 and c.formed[c.partner[best]] > c.formed[best]:  # the partner has changed since
            _find_partner(c, best)
            best = c.winner[1]
        if c.gain[best] > 0:
            other = c.partner[best]
            c.parent[other], c.formed[other], c.formed[best] = best, 2 * N, step
            c.volume[best] += c.volume[other]
            c.following[c.last[best]] = c.first[other]
            _set_gain(c, other, 0)
            _find_partner(c, best)
    for node in range(N if stop == 2 * N else 0):
        c.parent[node] = _root(c, node)


@helper
def _find_partner(c: Communities, own: int) -> None:
    """On the way, its links to one community become one link, and those to itself are dropped."""
    link, kept = c.first[own], END
    c.first[own] = END
    while link != END:
        other = _root(c, c.target[link])
        if c.seen_at[other] != END:
            c.weight[c.seen_at[other]] += c.weight[link]
        elif other != own:
            if kept == END:
                c.first[own] = link
            else:
                c.following[kept] = link
            c.target[link], c.seen_at[other], kept = other, link, link
        link = c.following[link]
    if kept != END:
        c.following[kept], c.last[own] = END, kept
    link, most = c.first[own], 0
    while link != END:
        other = c.target[link]
        gain = c.weight[link] * len(c.target) - c.volume[own] * c.volume[other]
        if gain > most and c.formed[other] < c.formed[own]:
            c.partner[own], most = other, gain
        c.seen_at[other], link = END, c.following[link]
    _set_gain(c, own, most)


@helper
def _set_gain(c: Communities, own: int, gain: int) -> None:
    c.gain[own], place = gain, (len(c.gain) + own) // 2
    while place:
        left, right = c.winner[2 * place], c.winner[2 * place + 1]
        c.winner[place] = left if c.gain[left] >= c.gain[right] else right
        place //= 2


@helper
def _root(c: Communities, node: int) -> int:
    while c.parent[node] != node:
        c.parent[node] = c.parent[c.parent[node]]
        node = c.parent[node]
    return node
