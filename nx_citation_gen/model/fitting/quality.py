"""How close replicas come to the graph that was fitted, in figures and in words.

Replicas miss a statistic if their mean is farther from the real value than both a fixed tolerance and chance. Chance
is how far the model's own graphs lie from that mean, which the scatter among the replicas shows.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...graph.chronology import as_numbers
from ...graph.citation_graph import CitationGraph
from ...measures.communities import mixing_by_level
from ...measures.degrees import gini, gini_by_community, ks_by_community
from .ages import age_sums

EDGES_TOLERANCE, AGE_TOLERANCE, COMMUNITY_EDGES_TOLERANCE = 0.02, 0.15, 0.05  # shares of the real value
MIXING_TOLERANCE, GINI_TOLERANCE, KS_TOLERANCE = 0.01, 0.03, 0.05
FEW_REFERENCES = 3  # a community may always be off by this many
FALSE_ALARMS = 0.01  # how often chance alone may fail one group of comparisons
USUAL_SCATTER = 0.5  # of a Gini index or a distribution function of n degrees, times the square root of n

AGE = "age of references"


class Statistic(NamedTuple):
    """Something that a fit aims at: its value in the real graph and in replicas, and how far they may differ."""

    name: str
    real: float
    replica: float
    tolerance: float

    @classmethod
    def of(cls, name: str, real: float, replicas: Sequence[float], tolerance: float, among: int = 1) -> "Statistic":
        """With the tolerance widened to what chance can do to one of `among` comparisons.

        :meta private:
        """
        chance = _by_chance(_variance(np.array(replicas)), len(replicas), among)
        return cls(name, float(real), float(np.mean(replicas)), max(float(tolerance), float(chance)))

    @property
    def matched(self) -> bool:
        """Whether the replicas are within the tolerance."""
        return bool(abs(self.replica - self.real) <= self.tolerance)


class Summary(NamedTuple):
    """What is kept of a graph to judge a fit by."""

    in_degree: Array
    community: Array  # of each membership at the finest level
    member_degree: Array  # the in-degree, for each membership
    references: Array  # that each community's members make
    mixing: Array  # at each level
    mean_age: float | None

    @classmethod
    def of(cls, g: CitationGraph, communities: int) -> "Summary":
        age = age_sums(g, as_numbers(g.node_data["time"])).mean_age if "time" in g.node_data else None
        nodes, community = (slice(None), g.community) if g.truth.plain else g.truth.memberships()
        degree, references = g.in_degree(), np.bincount(community, g.out_degree()[nodes], communities)
        return cls(degree, community, degree[nodes], references, mixing_by_level(g), age)

    def degrees(self, by_community: bool) -> tuple[Array, Array]:
        """Groups and in-degrees: of the communities' members, or of all nodes as one group."""
        whole = np.zeros(len(self.in_degree), np.int32), self.in_degree
        return (self.community, self.member_degree) if by_community else whole


class Quality:
    """`gini`, `replica_gini` and `ks` have a value for every community, and a last one for the whole graph."""

    def __init__(self, real: Summary, replicas: Sequence[Summary]) -> None:
        sizes, runs = np.bincount(real.community), len(replicas)
        count, graphs = len(sizes), [real, *replicas]
        ginis = np.array([_ginis(graph, count) for graph in graphs])
        self.gini, self.replica_gini = ginis[0], ginis[1:].mean(axis=0)
        self.ks = np.append(_ks(real, replicas, True, count), _ks(real, replicas, False, 1))
        self.ks_is_off = self.ks[-1] > max(KS_TOLERANCE, 3 * USUAL_SCATTER / np.sqrt(len(real.in_degree)))

        self.gini_miss = _beyond((self.replica_gini - self.gini)[:-1], _gini_by_chance(ginis[1:, :-1], sizes))

        made = np.array([replica.references for replica in replicas])
        allowed = np.maximum(COMMUNITY_EDGES_TOLERANCE * real.references, FEW_REFERENCES)
        allowed = np.maximum(allowed, _by_chance(_variance(made), runs, count))
        self.references_miss = _beyond(made.mean(axis=0) - real.references, allowed) / np.maximum(real.references, 1)

        edges, *others = (graph.in_degree.sum() for graph in graphs)
        self.totals = [Statistic.of("number of edges", edges, others, EDGES_TOLERANCE * edges)]
        for level, (mixing, *others) in enumerate(zip(*(graph.mixing for graph in graphs), strict=True)):
            if count > 1:
                name = f"mixing at level {level}" if len(real.mixing) > 1 else "mixing"
                self.totals.append(Statistic.of(name, mixing, others, MIXING_TOLERANCE))
        if real.mean_age is not None:
            ages = [replica.mean_age or 0.0 for replica in replicas]
            self.totals.append(Statistic.of(AGE, real.mean_age, ages, AGE_TOLERANCE * real.mean_age))

    def flags(self) -> list[str]:
        """For each community, what its replicas miss, and by how much."""
        return [_flag(*misses) for misses in zip(self.gini_miss.tolist(), self.references_miss.tolist(), strict=True)]

    def verdict(self, aimed_at: Sequence[Statistic]) -> str:
        """`aimed_at` are a search's own statistics. One that has the name of a total stands in for it."""
        others = {statistic.name: statistic for statistic in aimed_at}
        totals = [others.pop(total.name, total) for total in self.totals]
        met = [f"the {total.name}" for total in totals if total.matched]
        missed = [
            f"the {item.name} ({_figure(item.replica)} against {_figure(item.real)})"
            for item in [*totals, *others.values()]
            if not item.matched
        ]
        (missed if self.ks_is_off else met).append("the in-degree distribution")
        (missed if self.gini_miss.any() else met).append("the inequality of citations" + _where(self.gini_miss))
        if self.references_miss.any() and totals[0].matched:
            missed.append("the number of references" + _where(self.references_miss))
        others_met = sum(statistic.matched for statistic in others.values())
        grade = "A good fit" if not missed else "A partial fit" if len(met) + others_met > len(missed) else "A poor fit"
        if others_met:
            met.append(f"{others_met} of the {len(others)} other fitted statistics")
        clauses = [f"{verb} {_listed(items)}" for verb, items in [("match", met), ("miss", missed)] if items]
        return f"{grade}: replicas {', but '.join(clauses)}."


def _variance(runs: Array) -> Array:
    return runs.var(axis=0, ddof=min(len(runs) - 1, 1))


def _by_chance(variance: Array, runs: int, comparisons: int) -> Array:
    """How far one more replica may lie from the mean of these, with Bonferroni's allowance for many comparisons."""
    return -NormalDist().inv_cdf(FALSE_ALARMS / 2 / comparisons) * np.sqrt(variance * (1 + 1 / runs))


def _gini_by_chance(ginis: Array, sizes: Array) -> Array:
    """How far each community's Gini index may lie from the mean of `ginis`, which has a row for each replica."""

    def allowed(runs: Array) -> Array:
        # A few replicas tell one community's scatter only roughly, so it is at least that of a typical community.
        scatter = _variance(runs) * sizes if len(runs) > 2 else np.full(len(sizes), USUAL_SCATTER**2)
        variance = np.maximum(scatter, np.average(scatter, weights=sizes)) / sizes
        return np.maximum(_by_chance(variance, len(runs), len(sizes)), GINI_TOLERANCE)

    # One hub can lift a small community far beyond a normal distribution's range. So each replica is judged against
    # the others, and the real graph may be as far off as the worst of them.
    others = [np.delete(ginis, run, axis=0) for run in range(len(ginis))] if len(ginis) > 3 else []
    worst = [np.max(abs(one - rest.mean(axis=0)) / allowed(rest)) for one, rest in zip(ginis, others, strict=False)]
    return allowed(ginis) * max([1, *worst])


def _beyond(difference: Array, allowed: Array) -> Array:
    return np.where(abs(difference) > allowed, difference, 0)


def _ginis(graph: Summary, count: int) -> Array:
    return np.append(gini_by_community(*graph.degrees(True), count), gini(graph.in_degree))


def _ks(real: Summary, replicas: Sequence[Summary], by_community: bool, count: int) -> Array:
    community, degree = np.concatenate([replica.degrees(by_community) for replica in replicas], axis=1)
    return ks_by_community(real.degrees(by_community), (community, degree), count)


def _flag(gini: float, references: float) -> str:
    parts = [f"replicas too {'unequal' if gini > 0 else 'equal'} by {abs(gini):.2f}"] if gini else []
    if references:
        parts.append(f"replicas have {abs(references):.0%} too {'many' if references > 0 else 'few'} references")
    return "; ".join(parts)


def _where(misses: Array) -> str:
    if len(misses) == 1:
        return ""
    return f" in {np.count_nonzero(misses):,} of {len(misses):,} communities" if misses.any() else " in every community"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
