"""Naive simulators of both processes, written from their description and sharing no code with the package.

All chance goes through `choose({option: weight})`, so one simulator gives both samples and, by following
every branch, exact probabilities. Vigor-dormancy's shares must be multiples of 1 / `grid`.
"""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise

from scipy import stats


def sampled(simulate, seed):
    source = random.Random(seed)
    return simulate(lambda weights: source.choices(list(weights), list(weights.values()))[0])


def exact(simulate):
    """The probability of every outcome."""
    outcomes, pending = Counter(), [[]]
    while pending:
        script, taken, probability = pending.pop(), [], 1.0

        def choose(weights, script=script, taken=taken):
            nonlocal probability
            options = [option for option, weight in weights.items() if weight > 0]
            if len(taken) >= len(script):
                pending.extend([*taken, option] for option in options[1:])
            taken.append(script[len(taken)] if len(taken) < len(script) else options[0])
            probability *= weights[taken[-1]] / sum(weights.values())
            return taken[-1]

        outcome = simulate(choose)
        outcomes[outcome] += probability
    return outcomes


def outcome_of(g):
    rows = (g.indices[start:stop] for start, stop in zip(g.indptr, g.indptr[1:], strict=False))
    return tuple(g.community.tolist()), tuple(tuple(sorted(row.tolist())) for row in rows)


def price_pareto(
    choose,
    N,
    p,
    m,
    rho,
    mu=None,
    q=1,
    out_variance=None,
    flows=None,
    max_degree=None,
    densification=1,
    simple=True,
    initial=None,
):
    m, rho, mu, q, out_variance = (_each(value, len(p)) for value in (m, rho, mu, q, out_variance))
    if flows and mu[0] is None:
        mu = [1 - row[own] / sum(row) if any(row) else 0 for own, row in enumerate(flows)]
    given_communities, given_lists = initial or ((), ())
    community, new, lists, cap = list(given_communities), range(len(given_lists), N), [], max_degree or math.inf
    for _ in new:
        community.append(_next_community(choose, p, community))
    budgeted = mu[0] is not None
    drawn = out_variance[0] is not None or not budgeted
    laws = [_length_law(mean, variance) for mean, variance in zip(m, out_variance, strict=True)]
    wanted = {v: choose(laws[community[v]]) if drawn and (v or budgeted) else int(budgeted) for v in new}
    budgets = []
    for v in new:
        rank, power = community[:v].count(community[v]), _each(densification, len(p))[community[v]]
        wanted[v] *= _exactly((rank + 1) ** power - rank**power) if power != 1 else 1
    for own in range(len(p) * budgeted):
        members = [v for v in new if community[v] == own]
        asked = len(members) * _exactly(m[own])
        pairs = sum(community[:v].count(own) for v in members), len(members) * (N - community.count(own))
        budgets.append(_budget(choose, own, asked, pairs, simple, _exactly(mu[own]), flows))

    accidental_weight, preferential_weight = [], [0.0] * N
    degree = Counter(v for node, cited in enumerate(given_lists) for target in cited for v in (node, target))
    for node, own in enumerate(community):
        if node in new:
            citable = [v for v in range(node) if degree[v] < cap]
            if budgeted:
                rest = [v for v in range(node, N) if community[v] == own]
                weight = sum(wanted[v] for v in rest)
                rate = Fraction(wanted[node]) / weight if weight else Fraction(1, len(rest))
                later_room = sum(community[:v].count(own) for v in rest[1:]) if simple else math.inf
                room = Counter()
                for v in citable:
                    for place in {community[v], own if community[v] == own else "other"}:
                        room[place] += 1 if simple else cap - degree[v]
                shares = _exactly(mu[own]), _exactly(rho[own])
                places, accidental = _spend(choose, budgets[own], own, rate, later_room, room, cap, *shares)
            else:
                length = min(wanted[node], cap)
                accidental = choose(_length_law(round(length * (1 - rho[own]), 9) if citable else 0, None))
                places = ["anywhere"] * accidental + [own] * (length - accidental)

            cited = []
            for index, place in enumerate(places):
                allowed = {"anywhere": range(len(p)), "other": set(range(len(p))) - {own}}.get(place, [place])
                eligible = [v for v in citable if community[v] in allowed and not (simple and v in cited)]
                eligible = [v for v in eligible if degree[v] < cap]
                if not eligible:
                    continue
                if index >= accidental or min(q) < 1:
                    chosen = choose({c: community[:node].count(c) for c in {community[v] for v in eligible}})
                    eligible = [v for v in eligible if community[v] == chosen]
                weights = {
                    v: accidental_weight[v]
                    if index < accidental
                    else preferential_weight[v] + cited[:accidental].count(v)
                    for v in eligible
                }
                cited.append(choose(weights if any(weights.values()) else dict.fromkeys(eligible, 1)))
                degree.update([node, cited[-1]])
        else:
            cited = given_lists[node]
        for target in cited:
            preferential_weight[target] += 1
        lists.append(sorted(cited))
        for member in range(N):
            if community[member] == own:
                preferential_weight[member] *= q[own]
                if member < node:
                    accidental_weight[member] *= q[own]
        accidental_weight.append(1.0)
    for own in range(len(budgets)):
        _thin(lists, [v for v in new if community[v] == own], community, _exactly(mu[own]))
    return tuple(community), tuple(map(tuple, lists))


def _budget(choose, own, asked, pairs, simple, mu, flows):
    """Where each of a community's references should go: the leaving ones, then those that stay."""
    for room, share in zip(pairs, (1 - mu, mu), strict=True):
        if share and (simple or not room):
            asked = min(asked, room / share)
    u = _uniform_for(choose, [mu * asked, asked])
    leaving, total = int(mu * asked + u), int(asked + u)
    places = ["other"] * leaving
    if flows and leaving:
        row = [_exactly(weight) * (other != own) for other, weight in enumerate(flows[own])]
        ends = [leaving * sum(row[: other + 1]) / sum(row) for other in range(len(row))]
        u = _uniform_for(choose, ends)
        places = [min(other for other, end in enumerate(ends) if item < int(end + u)) for item in range(leaving)]
    return places + [own] * (total - leaving)


def _spend(choose, budget, own, rate, later_room, room, cap, mu, rho):
    """Take evenly spaced items of the budget, as far as there is room. Returns them, and how many are accidental."""
    ends = [end for end in range(1, len(budget) + 1) if budget[end : end + 1] != budget[end - 1 : end]]
    u = _uniform_for(choose, [end * rate for end in ends])
    starts = [0, *ends]
    shares = {budget[low]: int(high * rate + u) - int(low * rate + u) for low, high in pairwise(starts)}
    shares[own] = max(shares.get(own, 0), budget.count(own) - later_room)
    staying = min(shares.pop(own), room[own])
    most = min(sum(shares.values()), room["other"])
    if staying + most > cap:
        most = int(Fraction(cap * most, staying + most) + Fraction(1, 2))
        staying = cap - most
    leaving = [place for place in shares for _ in range(min(shares[place], room[place]))]
    leaving = leaving[:most]
    for place in leaving + [own] * staying:
        budget.remove(place)
    away = min(mu, 1 - rho)
    accidental = len(leaving) * away / (mu or 1) + staying * (1 - rho - away) / (1 - mu or 1)
    shuffled = []
    while leaving:
        shuffled.append(choose(Counter(leaving)))
        leaving.remove(shuffled[-1])
    return shuffled + [own] * staying, choose(_length_law(accidental, None))


def _uniform_for(choose, amounts):
    """A uniform u, known just well enough to settle each int(amount + u)."""
    cuts = sorted({0, 1, *(-amount % 1 for amount in amounts)})
    return choose({low: float(top - low) for low, top in pairwise(cuts)})


def _thin(lists, members, community, mu):
    """Drop the fewest references that bring the mixing within one edge, evenly spaced."""
    sides = [[(v, w) for v in members for w in lists[v] if (community[v] != community[w]) == s] for s in (0, 1)]
    counts = [len(side) for side in sides]
    side = int(counts[1] > mu * sum(counts))
    while abs(counts[1] - mu * sum(counts)) >= 1:
        counts[side] -= 1
    surplus = Fraction(len(sides[side]) - counts[side], max(len(sides[side]), 1))
    for rank, (v, w) in enumerate(sides[side]):
        if int((rank + 1) * surplus) > int(rank * surplus):
            lists[v].remove(w)


def vigor_dormancy(choose, N, m, m0, alpha, p=(1.0,), mu=0, grid=4):
    m, m0, alpha, mu = (_each(value, len(p)) for value in (m, m0, alpha, mu))
    community = [field for field in range(len(p)) for _ in range(m0[field])]
    members = [[v for v, field in enumerate(community) if field == own] for own in range(len(p))]
    vigorous = [nodes[:count] for nodes, count in zip(members, m, strict=True)]
    dormant = [nodes[count:] for nodes, count in zip(members, m, strict=True)]
    lists, degree, carry = [()] * len(community), Counter(), {}
    for node in range(len(community), N):
        own = _next_community(choose, p, community)
        community.append(own)
        kept, redirected = list(vigorous[own]), []
        for _ in range(_round_with_carry(choose, _exactly(mu[own]) * m[own], carry, own, grid)):
            kept.remove(choose(dict.fromkeys(kept, 1)))
            others = [v for pool in vigorous for v in pool if community[v] != own and v not in redirected]
            redirected.append(choose(dict.fromkeys(others, 1)))
        lists.append(tuple(sorted(kept + redirected)))
        degree.update(lists[-1])
        if node == N - 1:
            break
        woken = choose(dict.fromkeys(dormant[own], 1))
        dormant[own].remove(woken)
        vigorous[own] += [node, woken]
        for _ in range(2):
            asleep = choose({v: 1 / (1 + degree[v] / alpha[own]) for v in vigorous[own]})
            vigorous[own].remove(asleep)
            dormant[own].append(asleep)
    return tuple(community), tuple(lists)


def _each(value, count):
    return list(value) if isinstance(value, list | tuple) else [value] * count


@cache
def _exactly(share):
    return Fraction(share).limit_denominator(1000)


def _next_community(choose, p, community):
    if sum(p) > 1.5:
        return choose({own: size - community.count(own) for own, size in enumerate(p)})
    return choose(dict(enumerate(p)))


def _round_with_carry(choose, amount, carry, own, grid):
    if amount % 1 == 0:
        return int(amount)
    if own not in carry:
        carry[own] = choose({Fraction(step, grid): 1 for step in range(grid)})
    whole, carry[own] = divmod(amount + carry[own], 1)
    return whole


@cache
def _length_law(mean, variance):
    if variance is None:
        return {int(mean): float(1 - mean % 1), int(mean) + 1: float(mean % 1)}
    if variance < mean:  # only plain binomials
        law = stats.binom(round(mean**2 / (mean - variance)), 1 - variance / mean)
    else:
        law = stats.poisson(mean) if variance == mean else stats.nbinom(mean**2 / (variance - mean), mean / variance)
    return dict(enumerate(law.pmf(range(int(law.isf(1e-9)) + 1))))
