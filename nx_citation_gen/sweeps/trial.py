"""One trial of a sweep: make one graph, and score detectors on it."""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from threading import RLock
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from ..baselines.matched import anonymised, matched_sbm, undirected_pairs
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..graph.export import bare_igraph
from ..graph.intake import as_citation_graph
from ..graph.labels import has_labels
from ..measures.detectors import Detector
from ..model.base import Model
from ..truth.contingency import contingency
from ..truth.scores import ami, ari, nmi
from .clock import in_thread
from .libraries import is_built_in
from .worker import in_process

MEASURES = ["ami", "nmi", "ari", "modularity", "communities", "mixing", "mean_degree"]
MEASURES += ["seconds", "generator_seconds", "score_seconds"]

_global_generators = RLock()


class Maker(NamedTuple):
    """A generator at one point of the grid, and perhaps a baseline to match to its graphs."""

    generator: Any
    arguments: Mapping[str, Any]
    baseline: Callable[..., Any] | None = None

    @property
    def always_ends(self) -> bool:
        return (
            isinstance(self.generator, Model) and is_built_in(self.generator) and self.baseline in (None, directed_sbm)
        )

    def graph(self, seed: int) -> CitationGraph:
        is_model = isinstance(self.generator, Model)
        g = _labelled((self.generator.sample if is_model else self.generator)(**self.arguments, seed=seed))
        if self.baseline:
            g = _labelled(self.baseline(g, seed))
        # A model's ids are its order of arrival. Others are often numbered block by block.
        return g if is_model and not self.baseline else anonymised(g, seed)


class Trial(NamedTuple):
    sweep: str  # tells it from the other sweeps that share a worker
    generator: str
    maker: Maker
    seed: int
    detectors: Mapping[int, Detector]  # by the number of their row
    timeout: float


def directed_sbm(g: CitationGraph, seed: int) -> Any:
    """It serves every detector, since without its directions it is the undirected SBM."""
    return matched_sbm(g, seed, directed=True)


def run_trial(trial: Trial) -> dict[int, dict[str, Any]]:
    """Each row's measures or error."""
    try:
        make = partial(_made, trial.maker, trial.seed)
        if trial.maker.always_ends:
            g, of_graph = in_thread(make, trial.timeout)
        else:
            g, of_graph = in_process(make, trial.timeout, trial.seed, trial.sweep, trial.generator)
        if g is None:
            return dict.fromkeys(trial.detectors, of_graph)
        undirected, (one, other) = bare_igraph(g, directed=False), undirected_pairs(g)
        leaving = int(np.count_nonzero(g.community[one] != g.community[other]))
        of_graph |= {"mixing": leaving / max(len(one), 1), "mean_degree": 2 * len(one) / len(g)}
    except Exception as error:
        return dict.fromkeys(trial.detectors, _failure(error))

    results = {}
    for row, detector in trial.detectors.items():
        try:
            with _seeded_globals(trial.seed):
                found, seconds = detector.detect(g, trial.seed, undirected)
            start = time.perf_counter()
            table = contingency(g.truth, found)
            scores = {score.__name__: score(table) for score in (ami, nmi, ari)}
            scores |= {"modularity": undirected.modularity(found.tolist()), "communities": int(found.max()) + 1}
            results[row] = of_graph | scores | {"seconds": seconds, "score_seconds": time.perf_counter() - start}
        except Exception as error:
            results[row] = of_graph | _failure(error)
    return results


def _made(maker: Maker, seed: int) -> tuple[CitationGraph | None, dict[str, Any]]:
    """An error comes back as text, since not every exception can pass between processes."""
    start = time.perf_counter()
    try:
        return maker.graph(seed), {"generator_seconds": time.perf_counter() - start}
    except Exception as error:
        return None, _failure(error)


def _labelled(G: Any) -> CitationGraph:
    """The truth is the nodes' ``community``; failing that, the ``block`` or ``partition`` of NetworkX's SBMs."""
    partition = [G.graph["partition"]] if isinstance(G, nx.Graph) and "partition" in G.graph else []
    for truth in ["community", "block", *partition]:
        g = as_citation_graph(G, truth, directed=False)
        if has_labels(g):
            break
    if g.extras:
        raise ParameterError(
            f"a sweep takes one community a node and no weights, and this graph has {' and '.join(g.extras)}; "
            "remove those attributes, or run the detector yourself and use ncg.score"
        )
    if (missing := np.count_nonzero(g.truth.unlabelled)) or not len(g):
        raise ParameterError(f"the graph needs nodes that all have a 'community'; {missing:,} of {len(g):,} have none")
    return g


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """Many detectors, most of cdlib's among them, take no seed and draw from `random` or `numpy.random`."""
    with _global_generators:
        python, numpy = random.getstate(), np.random.get_state(legacy=False)
        random.seed(seed)
        np.random.seed(seed % 2**32)
        try:
            yield
        finally:
            random.setstate(python)
            np.random.set_state(numpy)


def _failure(error: Exception) -> dict[str, Any]:
    return {"error": " ".join(f"{type(error).__name__}: {error}".split())[:1000]}
