"""Count what can be counted, and search for the parameters of the local structure."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..basics.threads import in_threads
from ..graph.citation_graph import CitationGraph
from ..graph.counts import leaving_references
from ..model.fitting.age_match import NEAR_ENOUGH, ageing_factor
from ..model.fitting.flows import counted_flows
from ..model.fitting.observed import observe
from ..model.fitting.replicas import Replicas
from ..model.fitting.result import Fit, Statistic
from ..model.fitting.search import Misfit, search
from ..native.stream import branch, key_from
from .aims import Aim, Aims
from .parameters import Parameters

# The search's replicas have about this many edges, or more if the communities need the room.
SEARCH_EDGES, MOST_SEARCH_EDGES = 50_000, 500_000
# All of its replicas add up to about this many nodes and edges, within these numbers of rounds.
SEARCH_WORK, FEWEST_ROUNDS, MOST_ROUNDS = 1e7, 12, 18
FULL_SIZE_WORK = 6e6  # likewise for the replicas of full size, though there are always a few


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
    "width": Range(2, 0.01, 2000, 1, 0.2),
    "tail": _even(1, 0, 4, 2.5),
    "copying": _even(0.55, 0, 0.98, 5),
    "ageing": Range(1.5, 0, 10_000, 1.7, 1),
    "fitness": _even(2, 0, 5, 1.5),
    "stray": _even(0.6, 0, 1, 5),
    "length_by_time": _even(0, -2, 3, 2.5),
    "length_by_place": _even(0.4, 0, 4, 2),
    "length_by_appeal": _even(0, -2, 3, 2.5),
}


def fit(model_class: type[Parameters], G: Any, community: Any, time: Any, seed: Any) -> Fit:
    key = key_from(seed)
    g, notes = observe(G, community, branch(key, 0), simple=True, time=time)
    counted, aims, sizes = model_class(**_counted(g)), Aims(g), np.bincount(g.community)
    # How many papers need adopting depends on the rest, so it cannot be counted unless it is all of them.
    searched = SEARCHED | ({"adopted": _even(0.7, 0, 1, 3)} if aims.has_isolated else {})
    affordable = FULL_SIZE_WORK / (len(g) + g.number_of_edges())
    repeats = [branch(key, -1 - run) for run in range(int(np.clip(affordable / 10, 1, 6)))]

    def measured(graph: Callable[[int], CitationGraph]) -> list[tuple[Aim, ...]]:
        """Each aim, in every repeat."""
        return list(zip(*in_threads(lambda key: aims.of(graph(key), key), repeats), strict=True))

    def model_at(point: Array) -> Parameters:
        values = {name: axis.value(position) for (name, axis), position in zip(searched.items(), point, strict=True)}
        return counted.with_parameters(**values)

    def misfit_with(N: int) -> Misfit:
        def misfit(point: Array, key: int) -> Array:
            replica = aims.of(_replica(g, model_at(point), N, key), key)
            return np.array([aim.misfit(other.value) for aim, other in zip(real, replica, strict=True)])

        return misfit

    real = [same[0]._replace(value=float(np.mean([aim.value for aim in same]))) for same in measured(lambda _: g)]
    small = _search_nodes(g, len(sizes))
    work = 12 * small * (1 + g.number_of_edges() / len(g))
    rounds = int(np.clip(SEARCH_WORK / work, FEWEST_ROUNDS, MOST_ROUNDS))
    full_runs = np.diff(np.floor(np.linspace(0, int(np.clip(affordable, 3, 2 * rounds)), rounds + 1))).astype(int)
    start, *bounds = np.array([[axis.position(value) for value in axis[:3]] for axis in searched.values()]).T
    ageing = list(searched).index("ageing")
    start[ageing] = searched["ageing"].position(_with_real_ages(model_at(start), g, branch(key, 2)).ageing)
    best = search(misfit_with(small), misfit_with(len(g)), start, np.array(bounds), full_runs.tolist(), branch(key, 1))

    model = _giving_way_to_ages(_with_real_ages(model_at(best), g, branch(key, 3)), g, branch(key, 4))
    statistics = tuple(
        Statistic.of(aim.name, aim.value, [run.value for run in runs], aim.allowed_miss, among=len(real))
        for aim, runs in zip(real, measured(lambda key: _replica(g, model, len(g), key)), strict=True)
    )
    return Fit(model.with_parameters(p=sizes / len(g)), "search", g, tuple(notes), statistics=statistics)


def _replica(g: CitationGraph, model: Parameters, N: int, key: int) -> CitationGraph:
    return Replicas(model, np.bincount(g.community), N).sample(key)


def _with_real_ages(model: Parameters, g: CitationGraph, key: int) -> Parameters:
    """The model with the ageing that matches the age of the references, whatever that does to the other aims."""
    if "time" not in g.node_data:
        return model

    def aged(factor: float) -> Parameters:
        return model.with_parameters(ageing=SEARCHED["ageing"].clip((1 + model.ageing) * factor - 1))

    return aged(ageing_factor(g, lambda factor, key: _replica(g, aged(factor), len(g), key), key))


def _giving_way_to_ages(model: Parameters, g: CitationGraph, key: int) -> Parameters:
    """Where no ageing matches the ages, change the other parameters that keep old papers cited."""
    if "time" not in g.node_data:
        return model

    def changed(factor: float) -> Parameters:
        names = "fitness", "copying", "width"
        return model.with_parameters(**{name: SEARCHED[name].clip(getattr(model, name) / factor) for name in names})

    return changed(
        ageing_factor(g, lambda factor, key: _replica(g, changed(factor), len(g), key), key, 2 * NEAR_ENOUGH)
    )


def _counted(g: CitationGraph) -> dict[str, Any]:
    sizes, length, matrix = np.bincount(g.community), g.out_degree(), g.to_scipy()
    return {
        "p": sizes,
        "m": np.bincount(g.community, length) / sizes,
        "mu": np.bincount(g.community, leaving_references(g)) / np.bincount(g.community, length).clip(min=1),
        "flows": counted_flows(g) if len(sizes) > 1 else None,
        "lengths": np.bincount(length),
        "reciprocity": matrix.multiply(matrix.T).nnz / matrix.nnz,
    }


def _search_nodes(g: CitationGraph, count: int) -> int:
    m = g.number_of_edges() / len(g)
    roomy = min(max(count * (20 + 4 * m), 100 * m), MOST_SEARCH_EDGES / m)
    return int(min(len(g), max(SEARCH_EDGES / (m + 1), roomy, count)))
