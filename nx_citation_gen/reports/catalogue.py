"""The 26 measures of Brzozowski, Gagolewski and Siudem (arXiv 2604.25597), and those reported beside them."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..basics.parameters import Array, one_of, refuse
from ..measures import communities, flow, local, paths
from ..measures.degrees import assortativity
from ..measures.triads import FEED_FORWARD_LOOP
from ..model.fitting.ages import reference_ages
from .prepared import PreparedGraph
from .run import Run

Names: TypeAlias = str | Iterable[str]


class Kind(NamedTuple):
    """What a measure's value is: how two are compared, and which number stands for one in tables."""

    error: Callable[[Any, Any], float]
    summary: Callable[[Any], float]


def _relative_error(real: float, other: float) -> float:
    return abs(other - real) / (abs(real) or 1)


def _l1_of_shares(real: Array, other: Array) -> float:
    return float(abs(other / other.sum() - real / real.sum()).sum())


def _wasserstein_distance(real: Array, other: Array) -> float:
    from scipy.stats import wasserstein_distance  # slow to import, and the workers do not need it

    return wasserstein_distance(real, other)


def _error_by_level(real: Array, other: Array) -> float:
    """The mean over the real levels. A graph with fewer has its coarsest stand in for the rest."""
    return float(abs(other.take(np.arange(len(real)), mode="clip") - real).mean())


BY_LEVEL = Kind(_error_by_level, lambda levels: float(levels[0]))
NUMBER = Kind(_relative_error, float)
SCORE = Kind(lambda real, other: abs(other - real), float)
DISTRIBUTION = Kind(_wasserstein_distance, lambda sample: float(sample.mean()) if len(sample) else np.nan)
CENSUS = Kind(_l1_of_shares, lambda counts: float(counts.sum()) or np.nan)


class Measure(NamedTuple):
    kind: Kind
    value: Callable[[Run], Any]
    # "used": an undirected graph has it too, but that can be compared only with another undirected graph's.
    direction: Literal["ignored", "used", "needed"] = "ignored"


def _known_ages(run: Run) -> Array:
    ages = reference_ages(run.g)
    return ages[~np.isnan(ages)]


DETECTOR_NAMES = ("louvain", "leiden", "infomap", "label-propagation", "greedy")
GROUPS: dict[str, dict[str, Measure]] = {
    "global": {
        "effective_diameter": Measure(NUMBER, lambda s: paths.effective_diameter(s.pairs_by_distance)),
        "mean_path_length": Measure(NUMBER, lambda s: paths.mean_path_length(s.pairs_by_distance)),
        "reach": Measure(DISTRIBUTION, lambda s: s.reach_and_betweenness[0], "needed"),
    },
    "degrees": {
        "in_assortativity": Measure(NUMBER, lambda s: assortativity(s.cited, s.citing.degree()), "used"),
        "out_assortativity": Measure(NUMBER, lambda s: assortativity(s.cited, s.cited.degree()), "needed"),
        "in_degree": Measure(DISTRIBUTION, lambda s: s.citing.degree(), "used"),
        "out_degree": Measure(DISTRIBUTION, lambda s: s.cited.degree(), "needed"),
    },
    "labels": {
        "modularity": Measure(NUMBER, lambda s: communities.modularity(s.blocks)),
        "conductance": Measure(NUMBER, lambda s: communities.mean_conductance(s.blocks)),
        "density_between": Measure(NUMBER, lambda s: communities.density_between(s.blocks), "used"),
        "density_within": Measure(NUMBER, lambda s: communities.density_within(s.blocks), "used"),
        "in_participation": Measure(DISTRIBUTION, lambda s: communities.participation(s.citing, s.community), "used"),
        "out_participation": Measure(DISTRIBUTION, lambda s: communities.participation(s.cited, s.community), "needed"),
    },
    "detected": {
        "infomap_code_length": Measure(NUMBER, lambda s: s.infomap.quality),
        "leiden_modularity": Measure(NUMBER, lambda s: s.leiden.quality),
        "leiden_2_modularity": Measure(NUMBER, lambda s: s.leiden_2.quality),
        "infomap_sizes": Measure(DISTRIBUTION, lambda s: s.infomap.sizes),
        "leiden_sizes": Measure(DISTRIBUTION, lambda s: s.leiden.sizes),
        "leiden_2_sizes": Measure(DISTRIBUTION, lambda s: s.leiden_2.sizes),
    },
    "local": {
        "transitivity": Measure(NUMBER, lambda s: local.transitivity(s.neighbours, s.triangles)),
        "feed_forward_loops": Measure(NUMBER, lambda s: s.triad_census[FEED_FORWARD_LOOP], "needed"),
        "local_clustering": Measure(DISTRIBUTION, lambda s: local.local_clustering(s.neighbours, s.triangles)),
        "triad_census": Measure(CENSUS, lambda s: np.array([*s.triad_census.values()]), "needed"),
    },
    "flow": {
        "betweenness": Measure(DISTRIBUTION, lambda s: s.reach_and_betweenness[1], "used"),
        "strong_components": Measure(DISTRIBUTION, lambda s: flow.strong_component_sizes(s.g), "needed"),
        "depth": Measure(DISTRIBUTION, lambda s: flow.depth(s.g), "needed"),
    },
    "ami": {f"ami_{name}": Measure(SCORE, attrgetter(name.replace("-", "_") + ".ami")) for name in DETECTOR_NAMES},
    "truth": {
        "mixing": Measure(BY_LEVEL, lambda s: communities.mixing_by_level(s.g)),
        "memberships": Measure(DISTRIBUTION, lambda s: np.bincount(s.g.truth.memberships()[0], None, len(s.g))),
        **{f"f1_{name}": Measure(BY_LEVEL, attrgetter(name.replace("-", "_") + ".f1")) for name in DETECTOR_NAMES},
    },
    "times": {"reference_ages": Measure(DISTRIBUTION, _known_ages, "needed")},
}
MEASURES = {name: measure for group in GROUPS.values() for name, measure in group.items()}
GROUP_OF = {name: group for group, names in GROUPS.items() for name in names}
PUBLISHED_GROUPS = ("global", "degrees", "labels", "detected", "local", "flow")


def chosen(measures: Names, skip: Names = ()) -> list[str]:
    """In the catalogue's order. A group's name stands for all of its measures."""
    wanted, unwanted = _expanded("measures", measures), _expanded("skip", skip)
    unwanted |= {f"f1_{name}" for name in DETECTOR_NAMES if f"ami_{name}" in unwanted}  # to spare the detector
    return [name for name in MEASURES if name in wanted - unwanted]


def lacking(name: str, prepared: PreparedGraph, real: PreparedGraph) -> str | None:
    """What the graph would need for this measure to apply, or None."""
    direction, group = MEASURES[name].direction, GROUP_OF[name]
    if group == "times" and not (prepared.times and prepared.times == real.times):
        return "times"
    if group == "truth" and real.g.truth.plain:
        return "overlap, outliers or levels"
    if not prepared.directed and (direction == "needed" or (direction == "used" and real.directed)):
        return "directions"
    return "communities" if group in ("labels", "ami", "truth") and not prepared.labelled else None


def _expanded(parameter: str, names: Names) -> set[str]:
    if not isinstance(names, Iterable):
        refuse(parameter, "names of measures or groups", names)
    listed = [names] if isinstance(names, str) else names
    checked = [one_of(f"each of {parameter}", name, [*GROUPS, *MEASURES]) for name in listed]
    return {measure for name in checked for measure in GROUPS.get(name, [name])}
