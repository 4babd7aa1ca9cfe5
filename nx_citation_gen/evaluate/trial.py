"""One cell of a sweep: make one graph, and score every detector on it."""

import ctypes
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple

import igraph
import networkx as nx
from sklearn.metrics import adjusted_mutual_info_score

from ..graph.export import bare_igraph
from ..graph.ground_truth import mixing
from ..graph.intake import as_citation_graph
from ..measures.detectors import Detector

MEASURES = {
    "ami": float,
    "nmi": float,
    "ari": float,
    "modularity": float,
    "communities": int,
    "mixing": float,
    "mean_degree": float,
    "seconds": float,
    "generator_seconds": float,
    "score_seconds": float,
}


class Trial(NamedTuple):
    number: int
    make: Callable[..., Any]
    seed: int
    detectors: Mapping[str, Detector]
    timeout: float


def run_trial(trial: Trial) -> tuple[int, dict[str, dict[str, Any]]]:
    """The trial's number, and each detector's measures or error."""
    try:
        start = time.perf_counter()
        G = _within(trial.timeout, lambda: trial.make(seed=trial.seed))
        of_graph: dict[str, Any] = {"generator_seconds": time.perf_counter() - start}
        is_sbm = isinstance(G, nx.Graph) and "partition" in G.graph
        g = as_citation_graph(G, "block" if is_sbm else "community", directed=False)
        undirected, truth = bare_igraph(g, directed=False), g.community.tolist()
        of_graph |= {"mixing": mixing(g), "mean_degree": 2 * undirected.ecount() / len(g)}
    except Exception as error:
        return trial.number, {name: {"error": _one_line(error)} for name in trial.detectors}

    results = {}
    for name, detector in trial.detectors.items():
        try:
            community, seconds = detector.detect(g, trial.seed, undirected)
            start, found = time.perf_counter(), community.tolist()
            results[name] = of_graph | {
                "ami": float(adjusted_mutual_info_score(g.community, community)),
                "nmi": igraph.compare_communities(truth, found, "nmi"),
                "ari": igraph.compare_communities(truth, found, "adjusted_rand"),
                "modularity": undirected.modularity(found),
                "communities": max(found) + 1,
                "seconds": seconds,
                "score_seconds": time.perf_counter() - start,
            }
        except Exception as error:
            results[name] = of_graph | {"error": _one_line(error)}
    return trial.number, results


def _within(seconds: float, function: Callable[[], Any]) -> Any:
    """Call a function, and stop it if it hangs.

    A thread, not a process: Dask's workers may not have children, and signals reach only the main thread.
    """
    outcome: Future[Any] = Future()

    def call() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    try:
        thread.join(min(seconds, threading.TIMEOUT_MAX))
        if not outcome.done():
            raise TimeoutError(f"no graph after {seconds:g} s; raise the sweep's timeout if it needs longer")
        return outcome.result()
    finally:
        if not outcome.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit))


def _one_line(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())
