"""The statistics that the fit aims at, and how near it tries to come to each."""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..graph.chronology import as_numbers
from ..graph.citation_graph import CitationGraph
from ..measures.adjacency import references
from ..measures.degrees import assortativity, gini
from ..measures.flow import depth, giant_share
from ..measures.leiden import leiden
from ..measures.local import local_clustering, transitivity, triangles
from ..measures.paths import BATCH, mean_path_length, pairs_by_distance
from ..measures.undirected import undirected
from ..model.fitting.ages import ages_in_arrivals, replica_times
from ..native.draws import shuffled
from ..truth.scores import ami_of_labels


class Aim(NamedTuple):
    name: str
    value: float
    tolerance: float
    floor: float | None = None  # with one, the tolerance is a share of the value plus this

    def misfit(self, value: float) -> float:
        """In tolerances."""
        error = value - self.value if self.floor is None else np.log((value + self.floor) / (self.value + self.floor))
        return error / self.tolerance

    @property
    def absolute_tolerance(self) -> float:
        return self.tolerance * (1 if self.floor is None else self.value + self.floor)


class Aims:
    """Measures a real graph and its replicas alike."""

    def __init__(self, real: CitationGraph) -> None:
        self.real, self.lengths = real, np.bincount(real.out_degree()).cumsum() / len(real)
        self.has_isolated = not (real.in_degree() + real.out_degree()).all()
        self.degrees = np.union1d(np.quantile(real.in_degree(), [0.55, 0.8], method="lower"), [0, 1])

    def of(self, g: CitationGraph, key: int) -> list[Aim]:
        degree, length, links, u = g.in_degree(), g.out_degree(), references(g), undirected(g)
        closed, (found, modularity) = triangles(u), leiden(u, key)
        lengths = np.bincount(length, minlength=len(self.lengths)).cumsum()[: len(self.lengths)] / len(g)
        sources = shuffled(np.arange(len(g), dtype=np.int32), key)[:BATCH].astype(np.int64)
        aims = [
            Aim("Gini index of in-degrees", gini(degree), 0.015),
            *(Aim(f"share with in-degree up to {k}", np.mean(degree <= k), 0.015) for k in self.degrees),
            Aim(
                "in-degree of a typical target",
                np.expm1((degree * np.log1p(degree)).sum() / max(degree.sum(), 1)),
                0.1,
                1,
            ),
            Aim("KS distance of out-degrees", abs(lengths - self.lengths).max(), 0.015),
            Aim("correlation of in- and out-degree", _correlation(np.log1p(degree), np.log1p(length)), 0.06),
            Aim("assortativity of in-degrees", assortativity(links, degree), 0.04),
            Aim("assortativity of out-degrees", assortativity(links, length), 0.04),
            Aim("transitivity", transitivity(u, closed), 0.04, 0.001),
            Aim("mean local clustering", local_clustering(u, closed).mean(), 0.12, 0.002),
            Aim("Leiden's modularity", modularity, 0.005),
            Aim("mean path length", mean_path_length(pairs_by_distance(u, sources)), 0.04, 0.1),
            Aim("share in the giant component", giant_share(u), 0.04),
            Aim("mean depth", depth(g).mean(), 0.25, 0.1),
        ]
        if self.has_isolated:
            aims.append(Aim("share with no edge", np.mean(degree + length == 0), 0.01))
        if self.real.community.any():
            aims.append(Aim("AMI of Leiden to the labels", ami_of_labels(g.community, found), 0.01))
        if "time" in self.real.node_data:
            aims.append(Aim("relative age of references", self._relative_age(g), 0.02))
        return [aim._replace(value=float(aim.value) if np.isfinite(aim.value) else 0.0) for aim in aims]

    def _relative_age(self, g: CitationGraph) -> float:
        """How many papers came between a reference and its target, as a share of all that there were."""
        times = g.node_data["time"] if g is self.real else replica_times(self.real, len(g))
        _, ages, sizes = ages_in_arrivals(g, as_numbers(times))
        return ages.sum() / max(sizes.sum(), 1)


def _correlation(one: Array, other: Array) -> float:
    return (
        float(np.mean((one - one.mean()) * other) / (one.std() * other.std())) if np.ptp(one) and np.ptp(other) else 0.0
    )
