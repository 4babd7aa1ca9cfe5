"""One trial of a sweep: make one graph, and score detectors on it. Each step runs in a worker."""

import pickle
import time
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import networkx as nx

from ..baselines.matched import anonymised, matched_lfr, matched_sbm
from ..baselines.networkit_lfr import import_networkit
from ..basics.workers import STARTING_SECONDS, Job, Worker, WorkerCrashed
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.intake import as_citation_graph
from ..graph.labels import has_labels
from ..measures.detector_input import each_edge_once
from ..measures.detectors import Detector, weighted_igraph
from ..measures.igraph_random import seeded
from ..model.base import Model
from ..model.fitting.result import Fit
from ..truth.truth import Truth
from .scoring import found_levels, measure_found, measure_graph

GRAPH_SECONDS, DETECTOR_SECONDS = 120, 3600

Measures = dict[str, Any]


class Maker(NamedTuple):
    """A generator at one point of the grid, and perhaps a baseline to match to its graphs."""

    generator: Any
    arguments: Mapping[str, Any]
    baseline: Callable[..., Any] | None = None

    @property
    def comparable_arguments(self) -> list[tuple[str, Any]]:
        """For fingerprints, in which 1 is the same as 1.0."""
        return sorted((name, float(x) if type(x) is int else x) for name, x in self.arguments.items())

    def graph(self, seed: int) -> CitationGraph:
        source, grows = self.generator, isinstance(self.generator, Model | Fit)
        if not isinstance(source, CitationGraph):
            make = source.sample if isinstance(source, Model) else source.replica if grows else source
            source = labelled(make(**self.arguments, seed=seed))
        g = labelled(self.baseline(source, seed)) if self.baseline else source
        # A model's ids are its order of arrival. Others are often numbered block by block.
        return edges_and_truth(g if grows and not self.baseline else anonymised(g, seed))


class Trial(NamedTuple):
    """The maker and the detectors are pickled, so that each call gets a fresh copy, whichever worker makes it."""

    job: Job
    maker: bytes
    seed: int
    detectors: dict[int, bytes]  # by the number of their row
    timeout: float | None


class _Failed(Exception):
    """It holds only text, since not every exception can pass between processes."""


def directed_sbm(g: CitationGraph, seed: int) -> Any:
    """It serves every detector, since without its directions it is the undirected SBM."""
    return matched_sbm(g, seed, directed=True)


def labelled(G: Any) -> CitationGraph:
    """The truth is the nodes' ``community``; failing that, the ``block`` or ``partition`` of NetworkX's SBMs."""
    partition = [G.graph["partition"]] if isinstance(G, nx.Graph) and "partition" in G.graph else []
    for truth in ["community", "block", *partition]:
        if has_labels(g := as_citation_graph(G, truth, directed=False)):
            return g
    raise ParameterError(f"the graph needs nodes that have a 'community'; {len(g):,} of {len(g):,} have none")


def edges_and_truth(g: CitationGraph) -> CitationGraph:
    weights = {name: column for name, column in g.edge_data.items() if name == "weight"}
    return g.unchecked_copy(ids=None, node_data={}, edge_data=weights, model=None)


def run_trial(trial: Trial) -> tuple[dict[int, Measures], list[str]]:
    """Each row's measures or error, and the warnings from making the graph."""
    with trial.job.worker() as worker:
        try:
            _step(worker, "start", STARTING_SECONDS, _load, trial.maker)
            limit = trial.timeout or GRAPH_SECONDS
            graph, of_graph, cautions = _step(worker, "graph", limit, _make, trial.maker, trial.seed)
        except _Failed as failure:
            return {row: {"error": str(failure)} for row in trial.detectors}, []
        results = {}
        for row, detector in trial.detectors.items():
            try:
                _step(worker, "start", STARTING_SECONDS, _load, detector)
                limit = trial.timeout or DETECTOR_SECONDS
                levels, seconds = _step(worker, "communities", limit, _detect, detector, graph, trial.seed)
                results[row] = of_graph | _step(worker, "scores", None, _score, levels, graph) | {"seconds": seconds}
            except _Failed as failure:
                results[row] = of_graph | {"error": str(failure)}
        return results, cautions


def _step(worker: Worker, result: str, seconds: float | None, *call: Any) -> Any:
    try:
        return worker.call(_guarded, *call, seconds=seconds)
    except TimeoutError:
        raise _Failed(f"TimeoutError: no {result} after {seconds:g} s; raise the timeout if it needs longer") from None
    except WorkerCrashed as crash:
        raise _Failed(_text(crash)) from None


def _text(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:1000]


# The rest runs in the worker.


def _guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # including a user's `sys.exit`
        raise _Failed(_text(error)) from None


def _load(pickled: bytes) -> None:
    """Import what it needs, before the time limit starts."""
    baseline = getattr(pickle.loads(pickled), "baseline", None)
    if getattr(baseline, "func", baseline) is matched_lfr:
        import_networkit()


def _make(pickled: bytes, seed: int) -> tuple[bytes, Measures, list[str]]:
    maker, start = pickle.loads(pickled), time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)  # importing a detector, as from cdlib, may have silenced them all
        g = seeded(seed, maker.graph, seed)
    seconds, graph = time.perf_counter() - start, pickle.dumps(g)
    measures = measure_graph(_forms(graph)[1]) | {"generator_seconds": seconds}
    return graph, measures, [str(warning.message) for warning in caught]


@lru_cache(1)
def _forms(graph: bytes) -> tuple[CitationGraph, CitationGraph, Any]:
    """The graph, and without directions both as arrays and as igraph's."""
    undirected = each_edge_once(g := pickle.loads(graph), directed=False)
    return g, undirected, weighted_igraph(undirected, directed=False)


def _detect(pickled: bytes, graph: bytes, seed: int) -> tuple[list[Truth], float]:
    detector: Detector = pickle.loads(pickled)
    g, _, undirected = _forms(graph)
    found, seconds = seeded(seed, detector.run, g, seed, undirected)
    return found_levels(found, g), seconds


def _score(levels: list[Truth], graph: bytes) -> Measures:
    start = time.perf_counter()
    return measure_found(levels, *_forms(graph)[1:]) | {"score_seconds": time.perf_counter() - start}
