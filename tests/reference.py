"""Naive simulators of both processes, written from their description and sharing no code with the package.

All chance goes through `choose({option: weight})`, so one simulator gives both samples and, by following
every branch, exact probabilities. Shares must be multiples of 1 / `grid`.
"""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache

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


def price_pareto(choose, N, p, m, rho, mu=None, q=1, out_variance=None, simple=True, initial=None, grid=4):
    m, rho, mu, out_variance = (_each(value, len(p)) for value in (m, rho, mu, out_variance))
    given_communities, given_lists = initial or ((), ())
    community, lists, carry = list(given_communities), [], {}
    luck, fame = [], [0.0] * N  # the accidental and the preferential weights
    for node in range(N):
        if node < len(given_lists):
            cited = given_lists[node]
        else:
            own = _next_community(choose, p, community)
            members = community.count(own)
            community.append(own)
            length = choose(_length_law(m[own], out_variance[own]))
            if mu[own] is None:
                accidental = choose(_length_law(length * (1 - _exactly(rho[own])), None))
                places = ["anywhere"] * accidental + ["own"] * (length - accidental)
            else:
                share = _exactly(mu[own])
                room = (members, node - members) if simple else (members and math.inf, node - members and math.inf)
                while (1 - share) * length > room[0] or share * length > room[1]:
                    length -= 1
                leaving = _round_with_carry(choose, share * length, carry, own, grid)
                offsets = [Fraction(step, grid) for step in range(grid)]
                counts = [(int(share * length + u), int((1 - _exactly(rho[own])) * length + u)) for u in offsets]
                accidental = choose(Counter(count for left, count in counts if left == leaving))
                places = ["other"] * leaving + ["own"] * (length - leaving)

            cited = []
            for index, place in enumerate(places):
                allowed = {"anywhere": lambda c: True, "own": own.__eq__, "other": own.__ne__}[place]
                eligible = [v for v in range(node) if allowed(community[v]) and not (simple and v in cited)]
                if not eligible:
                    continue
                if index >= accidental or q < 1:
                    home = choose({c: community[:node].count(c) for c in {community[v] for v in eligible}})
                    eligible = [v for v in eligible if community[v] == home]
                weights = {
                    v: luck[v] if index < accidental else fame[v] + cited[:accidental].count(v) for v in eligible
                }
                cited.append(choose(weights if any(weights.values()) else dict.fromkeys(eligible, 1)))
        for target in cited:
            fame[target] += 1
        lists.append(tuple(sorted(cited)))
        for member in range(len(community)):
            if community[member] == community[node]:
                fame[member] *= q
                if member < node:
                    luck[member] *= q
        luck.append(1.0)
    return tuple(community), tuple(lists)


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
