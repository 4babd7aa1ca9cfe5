"""How close replicas come to the graph that was fitted, in figures and in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...measures.degrees import gini_by_community, ks_by_community

Degrees = tuple[Array, Array]  # each node's community and in-degree

GINI_TOLERANCE, KS_TOLERANCE = 0.03, 0.05
# Chance moves a Gini index or a distribution function of n degrees by about 0.5 / sqrt(n). This is three times that.
BY_CHANCE = 1.5


class Statistic(NamedTuple):
    """Something that a fit aims at: its value in the real graph and in replicas, and how far they may differ."""

    name: str
    real: float
    replica: float
    tolerance: float

    @property
    def matched(self) -> bool:
        """Whether the replicas are within the tolerance."""
        return bool(abs(self.replica - self.real) <= self.tolerance)


class Quality(NamedTuple):
    """Each array has a value for every community, and a last one for the whole graph."""

    gini: Array
    replica_gini: Array
    ks: Array
    gini_is_off: Array
    ks_is_off: Array

    @classmethod
    def of(cls, real: Degrees, replicas: Sequence[Degrees]) -> "Quality":
        sizes = np.bincount(real[0])
        gini, replica_gini, ks = np.hstack([_compare(real, replicas, count) for count in (len(sizes), 1)])
        chance = BY_CHANCE / np.sqrt(np.append(sizes, sizes.sum()))
        gini_is_off = abs(replica_gini - gini) > np.maximum(GINI_TOLERANCE, chance / np.sqrt(len(replicas)))
        return cls(gini, replica_gini, ks, gini_is_off, ks > np.maximum(KS_TOLERANCE, chance))

    def flags(self) -> list[str]:
        direction = np.where(self.replica_gini > self.gini, "replicas too unequal", "replicas too equal")
        return np.where(self.gini_is_off, direction, "")[:-1].tolist()

    def verdict(self, statistics: Sequence[Statistic]) -> str:
        count, off = len(self.gini) - 1, int(self.gini_is_off[:-1].sum())
        where = "" if count == 1 else f" in {off:,} of {count:,} communities" if off else " in every community"
        met: list[str] = []
        missed: list[str] = []
        (missed if off else met).append("the inequality of citations" + where)
        (missed if self.ks_is_off[-1] else met).append("the in-degree distribution")
        if unmatched := [statistic.name for statistic in statistics if not statistic.matched]:
            missed += unmatched
        if len(unmatched) < len(statistics):
            met.append(f"{len(statistics) - len(unmatched)} of the {len(statistics)} fitted statistics")
        clauses = [f"{verb} {_listed(items)}" for verb, items in [("match", met), ("miss", missed)] if items]
        grade = "A good fit" if not missed else "A partial fit" if met else "A poor fit"
        return f"{grade}: replicas {', but '.join(clauses)}."


def _compare(real: Degrees, replicas: Sequence[Degrees], count: int) -> Array:
    real, *replicas = [(community % count, degree) for community, degree in [real, *replicas]]
    pooled = (np.concatenate([run[0] for run in replicas]), np.concatenate([run[1] for run in replicas]))
    replica_gini = np.mean([gini_by_community(*run, count) for run in replicas], 0)
    return np.array([gini_by_community(*real, count), replica_gini, ks_by_community(real, pooled, count)])


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
