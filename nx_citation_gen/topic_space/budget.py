"""Settle, before growth, how many references each paper makes and how many of each community's leave it.

Every count is one that can be met, so the mean degree and the mixing come out exact.
"""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..native.kernel import Kernel
from ..native.primitives import helper
from ..native.stream import branch, uniform
from ..native.types import Floats, Int32s, Int64s, Int64s2D
from ..sampling.rounding import round_at_random
from ..sampling.routes import Routes

# The columns of a community's account, which count down as its papers are grown.
REFERENCES, LEAVING, FEWEST_LEAVING, MOST_LEAVING, ARRIVED, ACCOUNT_WIDTH = range(6)
MOST_TRADERS = 2000


class Budget(NamedTuple):
    indptr: Int64s
    reachable: Int32s  # for each paper: the earlier outsiders that it may cite, counted up to its out-degree
    account: Int64s2D  # for each community: what its papers yet to come will make, and the members so far
    mu: Floats
    unspent: Int64s  # for each flow


def make_budget(wanted: Array, m: Array, mu: Array, routes: Routes, key: int) -> Budget:
    """Scale the `wanted` lengths to each community's mean. What early papers cannot make passes to later ones."""
    N, count = len(wanted), len(m)
    due = round_at_random(m * np.diff(routes.first_member), uniform(key, -1))
    budget = Budget(
        np.zeros(N + 1, np.int64),
        np.empty(N, np.int32),
        np.zeros((count, ACCOUNT_WIDTH), np.int64),
        mu,
        np.empty(0, np.int64),
    )
    asked = np.bincount(routes.community, wanted, count).astype(float)  # without nodes it would hold integers
    _fix_lengths.over(0, N, key, wanted, asked, due, routes, budget, work=N)
    account = budget.account
    leaving = round_at_random(mu * account[:, REFERENCES], uniform(key, -2))
    account[:, LEAVING], account[:, ARRIVED] = leaving.clip(account[:, FEWEST_LEAVING], account[:, MOST_LEAVING]), 0
    flows = np.diff(routes.first_route)
    through = np.floor(routes.cumulative * account[:, LEAVING].repeat(flows) + 0.5).astype(np.int64)
    unspent = np.diff(through, prepend=0)
    first = routes.first_route[:-1][flows > 0]
    unspent[first] = through[first]
    return budget._replace(unspent=unspent)


@Kernel
def _fix_lengths(
    start: int, stop: int, key: int, wanted: Int64s, asked: Floats, due: Int64s, routes: Routes, budget: Budget
) -> None:
    account = budget.account
    for node in range(start, stop):
        own = routes.community[node]
        mu, members = budget.mu[own], account[own, ARRIVED]
        if (1 - mu) * wanted[node] > members:
            _trade_for_shorter(wanted, routes, node, members, members / (1 - mu))
        share = wanted[node] / asked[own] if asked[own] > 0 else 1.0
        # Leave no more than the later members have room for.
        later = routes.first_member[own + 1] - routes.first_member[own] - members - 1
        pairs = later * (members + (later + 1) / 2)
        least = due[own] - max(pairs, pairs / max(1 - mu, 1e-9) - later)
        length = min(int(max(due[own] * share, least) + (branch(key, node) >> 43) * 2.0**-20), due[own], node)
        outsiders = _outsiders(routes, account, own, length) if routes.by_flows else node - members
        # Too few targets on either side lower the whole out-degree, which keeps the mixing.
        if (1 - mu) * length > members:
            length = int(members / (1 - mu) + 1e-9)
        if mu * length > outsiders:
            length = int(outsiders / mu + 1e-9)
        asked[own] -= wanted[node]
        due[own] -= length
        budget.indptr[node + 1], budget.reachable[node] = budget.indptr[node] + length, min(length, outsiders)
        account[own, REFERENCES] += length
        account[own, FEWEST_LEAVING] += max(length - members, 0)
        account[own, MOST_LEAVING] += min(length, outsiders)
        account[own, ARRIVED] = members + 1


@helper
def _trade_for_shorter(wanted: Array, routes: Routes, node: int, rank: int, room: float) -> None:
    """Swap out-degrees with a later member that wants few enough, so that their distribution stays as it is."""
    first, end = routes.first_member[routes.community[node]] + rank + 1, routes.first_member[routes.community[node] + 1]
    for position in range(first, min(first + MOST_TRADERS, end)):
        other = routes.members[position]
        if wanted[other] <= room:
            wanted[node], wanted[other] = wanted[other], wanted[node]
            break


@helper
def _outsiders(routes: Routes, account: Array, own: int, enough: int) -> int:
    total = 0
    for route in range(routes.first_route[own], routes.first_route[own + 1]):
        total += account[routes.target[route], ARRIVED]
        if total >= enough:
            break
    return total
