"""Count what can be counted, and search for the parameters of the local structure."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..basics.parameters import Array
from ..basics.threads import in_threads
from ..graph.citation_graph import CitationGraph
from ..graph.counts import leaving_references
from ..measures.degrees import ks_distance
from ..model.fitting.age_match import NEAR_ENOUGH, ageing_factor
from ..model.fitting.flows import counted_flows, tour
from ..model.fitting.label_sets import blocks_of
from ..model.fitting.observed import observe
from ..model.fitting.replicas import Replicas
from ..model.fitting.result import Fit, Statistic
from ..model.fitting.search import Misfit, search
from ..native.stream import branch, key_from
from ..truth.truth import Truth
from .aims import Aim, Aims
from .parameters import Parameters
from .result import CoverFit

Values: TypeAlias = dict[str, float]  # of the parameters that are searched for

# The search's replicas have about this many edges, or more if the communities need the room.
SEARCH_EDGES, MOST_SEARCH_EDGES = 50_000, 500_000
# All of its replicas add up to about this many nodes and edges, within these numbers of rounds.
SEARCH_WORK, FEWEST_ROUNDS, MOST_ROUNDS = 1e7, 12, 18
FLOW_WORK = 20  # a flow between two communities counts as so many edges, since most proposals miss a narrow one
FULL_SIZE_WORK = 6e6  # likewise for the replicas of full size, though there are always a few
COPY_TRIES = 32  # real reference lists cohere more than the default gives, and narrow flows reject most tries
LENGTH_STEPS, CLOSE_LENGTHS, FEW_NODES = 5, 0.01, 20  # a count of few nodes is mostly chance, and is hardly corrected


class Range(NamedTuple):
    """The search moves along `scale * log(1 + value / bend)`, which is even up to the bend and then logarithmic."""

    start: float
    low: float
    high: float
    scale: float
    bend: float

    def position(self, value: float) -> float:
        return self.scale * np.log1p(value / self.bend)

    def value(self, position: float) -> float:
        return self.clip(self.bend * np.expm1(position / self.scale))

    def clip(self, value: float) -> float:
        return float(np.clip(value, self.low, self.high))


def _even(start: float, low: float, high: float, steps_per_unit: float) -> Range:
    return Range(start, low, high, 1000 * steps_per_unit, 1000)


SEARCHED = {
    "width": Range(0.5, 0.01, 2000, 1, 0.2),
    "tail": _even(1, 0, 4, 2.5),
    "copying": _even(0.85, 0, 1, 5),
    "ageing": Range(1.5, 0, 10_000, 1.7, 1),
    "fitness": _even(2, 0, 5, 1.5),
    "stray": _even(0.5, 0, 1, 5),
    "length_by_time": _even(0, -2, 3, 2.5),
    "length_by_place": _even(0.8, 0, 4, 2),
    "length_by_appeal": _even(0, -2, 3, 2.5),
}


def fit(model_class: type[Parameters], G: Any, community: Any, time: Any, seed: Any) -> Fit:
    key = key_from(seed)
    g, notes = observe(G, community, branch(key, 0), simple=True, time=time, whole_truth=True)
    counted, aims = model_class(**_counted(g), copy_tries=COPY_TRIES, fitted_nodes=len(g)), Aims(g)
    small = _search_nodes(g, len(counted.communities))
    counted = counted.with_parameters(lengths=_lengths_to_deal(g, counted._replicas(small), branch(key, 5)))
    full_size = counted._replicas(len(g))
    # How many papers need adopting depends on the rest, so it cannot be counted unless it is all of them.
    searched = SEARCHED | ({"adopted": _even(0.7, 0, 1, 3)} if aims.has_isolated else {})
    flow_work = 0 if counted.flows is None else FLOW_WORK * len(counted.flows.weight)
    affordable = FULL_SIZE_WORK / (len(g) + g.number_of_edges() + flow_work)
    repeats = [branch(key, -1 - run) for run in range(int(np.clip(affordable / 10, 1, 6)))]

    def measured(graph: Callable[[int], CitationGraph]) -> list[tuple[Aim, ...]]:
        """Each aim, in every repeat."""
        return list(zip(*in_threads(lambda key: aims.of(graph(key), key), repeats), strict=True))

    def values_at(point: Array) -> Values:
        return {name: axis.value(position) for (name, axis), position in zip(searched.items(), point, strict=True)}

    def misfit_with(replicas: Replicas) -> Misfit:
        def misfit(point: Array, key: int) -> Array:
            replica = aims.of(replicas.with_parameters(**values_at(point)).sample(key), key)
            return np.array([aim.misfit(other.value) for aim, other in zip(real, replica, strict=True)])

        return misfit

    real = [same[0]._replace(value=float(np.mean([aim.value for aim in same]))) for same in measured(lambda _: g)]
    work = 12 * (small * (1 + g.number_of_edges() / len(g)) + flow_work)
    rounds = int(np.clip(SEARCH_WORK / work, FEWEST_ROUNDS, MOST_ROUNDS))
    most_checks = np.clip(affordable / 4, 2 * rounds, 6 * rounds)  # small graphs scatter more, and cost less
    full_runs = np.diff(np.floor(np.linspace(0, int(np.clip(affordable, 3, most_checks)), rounds + 1))).astype(int)
    start, *bounds = np.array([[axis.position(value) for value in axis[:3]] for axis in searched.values()]).T
    ageing = list(searched).index("ageing")
    start[ageing] = searched["ageing"].position(
        _with_real_ages(values_at(start), g, full_size, branch(key, 2))["ageing"]
    )
    misfits = misfit_with(counted._replicas(small)), misfit_with(full_size)
    best = values_at(search(*misfits, start, np.array(bounds), full_runs.tolist(), branch(key, 1)))

    best = _giving_way_to_ages(_with_real_ages(best, g, full_size, branch(key, 3)), g, full_size, branch(key, 4))
    statistics = tuple(
        Statistic.of(aim.name, aim.value, [run.value for run in runs], aim.allowed_miss, among=len(real))
        for aim, runs in zip(real, measured(full_size.with_parameters(**best).sample), strict=True)
    )
    result = Fit if g.truth.plain else CoverFit
    return result(counted.with_parameters(**best), "search", g, tuple(notes), statistics=statistics)


def _lengths_to_deal(g: CitationGraph, replicas: Replicas, key: int) -> Array:
    """The histogram with which replicas get the real out-degrees. Communities of unlike means would widen that one."""
    lengths = real = np.bincount(g.out_degree())
    for step in range(LENGTH_STEPS):
        degrees = replicas.with_parameters(lengths=lengths).sample(branch(key, step)).out_degree()
        if ks_distance(degrees, g.out_degree()) <= CLOSE_LENGTHS:
            break
        made = np.bincount(degrees, minlength=len(real))[: len(real)] * (len(g) / len(degrees))
        lengths = lengths * (real + FEW_NODES) / (made + FEW_NODES)
    return lengths


def _with_real_ages(values: Values, g: CitationGraph, replicas: Replicas, key: int) -> Values:
    """With the ageing that matches the age of the references, whatever that does to the other aims."""

    def aged(factor: float) -> Values:
        return values | {"ageing": SEARCHED["ageing"].clip((1 + values["ageing"]) * factor - 1)}

    return _matching_ages(aged, g, replicas, key, NEAR_ENOUGH) if "time" in g.node_data else values


def _giving_way_to_ages(values: Values, g: CitationGraph, replicas: Replicas, key: int) -> Values:
    """Where no ageing matches the ages, change the other parameters that keep old papers cited."""

    def changed(factor: float) -> Values:
        return values | {name: SEARCHED[name].clip(values[name] / factor) for name in ("fitness", "copying", "width")}

    return _matching_ages(changed, g, replicas, key, 2 * NEAR_ENOUGH) if "time" in g.node_data else values


def _matching_ages(
    changed: Callable[[float], Values], g: CitationGraph, replicas: Replicas, key: int, near_enough: float
) -> Values:
    def draw(factor: float, key: int) -> CitationGraph:
        return replicas.with_parameters(**changed(factor)).sample(key)

    return changed(ageing_factor(g, draw, key, near_enough))


def _counted(g: CitationGraph) -> dict[str, Any]:
    if g.truth.plain:
        count = len(g.truth.names)
        ring = np.argsort(tour(g, g.community)) if count > 3 else None  # three are neighbours in any order
        return _counted_in_partition(g) | {"flows": counted_flows(g) if count > 1 else None, "ring": ring}
    block, label_sets = blocks_of(g)  # already numbered in the order of the ring
    g = g.unchecked_copy(truth=Truth(block))
    return _counted_in_partition(g) | {"mu": None, "flows": counted_flows(g), "label_sets": label_sets}


def _counted_in_partition(g: CitationGraph) -> dict[str, Any]:
    sizes, length, matrix = np.bincount(g.community), g.out_degree(), g.to_scipy()
    return {
        "p": sizes / len(g),
        "m": np.bincount(g.community, length) / sizes,
        "mu": np.bincount(g.community, leaving_references(g)) / np.bincount(g.community, length).clip(min=1),
        "lengths": np.bincount(length),
        "reciprocity": matrix.multiply(matrix.T).nnz / matrix.nnz,
    }


def _search_nodes(g: CitationGraph, count: int) -> int:
    m = g.number_of_edges() / len(g)
    roomy = min(max(count * (20 + 4 * m), 100 * m), MOST_SEARCH_EDGES / m)
    return int(min(len(g), max(SEARCH_EDGES / (m + 1), roomy, count)))
