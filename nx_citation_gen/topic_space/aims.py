"""The statistics that the fit aims at, and how near it tries to come to each."""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..graph.chronology import as_numbers
from ..graph.citation_graph import CitationGraph
from ..measures.adjacency import references
from ..measures.communities import first_label_score
from ..measures.cores import core_numbers
from ..measures.degrees import assortativity, gini
from ..measures.flow import depth, giant_share
from ..measures.leiden import leiden
from ..measures.local import local_clustering, transitivity, triangles
from ..measures.paths import BATCH, mean_path_length, pairs_by_distance
from ..measures.undirected import undirected
from ..model.fitting.ages import age_sums, replica_times
from ..model.fitting.quality import AGE, AGE_TOLERANCE
from ..native.draws import shuffled

RESOLUTIONS = {0.3: 0.015, 1: 0.004, 10: 0.015}  # of Leiden, each with the tolerance of its modularity
MANY_TRIANGLES = 10_000


class Aim(NamedTuple):
    name: str
    value: float
    tolerance: float
    floor: float | None = None  # with one, the tolerance is a share of the value plus this
    slack: float = 3  # a miss is reported from this many tolerances on

    def misfit(self, value: float) -> float:
        """In tolerances."""
        error = value - self.value if self.floor is None else np.log((value + self.floor) / (self.value + self.floor))
        return error / self.tolerance

    @property
    def allowed_miss(self) -> float:
        return self.slack * self.tolerance * (1 if self.floor is None else self.value + self.floor)


class Aims:
    """Measures a real graph and its replicas alike."""

    def __init__(self, real: CitationGraph) -> None:
        self.real, self.lengths = real, np.bincount(real.out_degree()).cumsum() / len(real)
        self.has_isolated = not (real.in_degree() + real.out_degree()).all()
        self.degrees = np.union1d(np.quantile(real.in_degree(), [0.55, 0.8], method="lower"), [0, 1])
        u = undirected(real)
        self.well_linked = max(np.median(u.degree()), 4)  # with less, clustering is mostly chance
        # With few triangles, one clique can move the cores and the clustering, so those aims give way to the others.
        self.leeway = max(1.0, float(np.sqrt(MANY_TRIANGLES / (triangles(u).sum() / 3 + 1))))
        self.resolutions = list(RESOLUTIONS) if len(real.truth.names) > 1 else [1]

    def of(self, g: CitationGraph, key: int) -> list[Aim]:
        degree, length, links, u = g.in_degree(), g.out_degree(), references(g), undirected(g)
        closed, partitions = triangles(u), {resolution: leiden(u, key, resolution) for resolution in self.resolutions}
        lengths = np.bincount(length, minlength=len(self.lengths)).cumsum()[: len(self.lengths)] / len(g)
        sources = shuffled(np.arange(len(g), dtype=np.int32), key)[:BATCH].astype(np.int64)
        core, clustering = core_numbers(u), local_clustering(u, closed)
        well_linked = clustering[u.degree() >= min(self.well_linked, u.degree().max())]
        aims = [
            Aim("Gini index of in-degrees", gini(degree), 0.015),
            *(Aim(f"share of nodes {_cited_at_most(k)}", np.mean(degree <= k), 0.009, slack=5) for k in self.degrees),
            Aim(
                "in-degree of a typical cited node",
                np.expm1((degree * np.log1p(degree)).sum() / max(degree.sum(), 1)),
                0.1,
                1,
            ),
            Aim("distance to the real out-degrees", abs(lengths - self.lengths).max(), 0.015),
            Aim("correlation of in- and out-degree", _correlation(np.log1p(degree), np.log1p(length)), 0.06),
            Aim("assortativity of in-degrees", assortativity(links, degree), 0.04),
            Aim("assortativity of out-degrees", assortativity(links, length), 0.04),
            Aim("transitivity", transitivity(u, closed), 0.02, 0.001, slack=6),
            Aim("mean local clustering", clustering.mean(), 0.08, 0.002),
            Aim("mean local clustering of well-linked nodes", well_linked.mean(), 0.025 * self.leeway, 0.001, slack=6),
            Aim("spread of their local clustering", well_linked.std(), 0.04 * self.leeway, 0.001, slack=6),
            Aim("mean core number", core.mean(), 0.01 * self.leeway, 0.01, slack=6),
            Aim("spread of the core numbers", core.std(), 0.025 * self.leeway, 0.01, slack=6),
            *(
                Aim(f"modularity that Leiden finds at resolution {resolution}", found, RESOLUTIONS[resolution], slack=4)
                for resolution, (_, found) in partitions.items()
            ),
            Aim("mean path length", mean_path_length(pairs_by_distance(u, sources)), 0.04, 0.1),
            Aim("share of nodes in the largest component", giant_share(u), 0.04),
            Aim("mean depth of citation chains", depth(g).mean(), 0.25, 0.1),
        ]
        if self.has_isolated:
            aims.append(Aim("share of isolated nodes", np.mean(degree + length == 0), 0.01))
        for number, (level, real) in enumerate(zip(g.truth.levels, self.real.truth.levels, strict=True)):
            labels = f"level {number}" if g.truth.coarser else "the labels"
            for resolution, (found, _) in partitions.items() if len(real.names) > 1 else ():
                agreement = first_label_score("nmi", level, found)
                aims.append(Aim(f"NMI of Leiden and {labels} at resolution {resolution}", agreement, 0.005, slack=7))
        if "time" in self.real.node_data:
            aims.append(Aim(AGE, self._mean_age(g), AGE_TOLERANCE / 8, 1e-100, slack=8))
        return [aim._replace(value=float(aim.value) if np.isfinite(aim.value) else 0.0) for aim in aims]

    def _mean_age(self, g: CitationGraph) -> float:
        times = g.node_data["time"] if g is self.real else replica_times(self.real, len(g))
        return age_sums(g, as_numbers(times)).mean_age


def _cited_at_most(times: int) -> str:
    return {0: "never cited", 1: "cited at most once"}.get(times, f"cited at most {times} times")


def _correlation(one: Array, other: Array) -> float:
    return (
        float(np.mean((one - one.mean()) * other) / (one.std() * other.std())) if np.ptp(one) and np.ptp(other) else 0.0
    )
