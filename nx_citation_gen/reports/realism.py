"""How like a real graph some synthetic ones are."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..baselines.dc_sbm import dc_sbm_of
from ..basics.parameters import refuse, whole_number
from ..errors import ParameterError
from ..graph.intake import as_citation_graph
from ..graph.labels import has_labels
from ..model.base import Model
from ..model.fitting.label_sets import blocks_of
from ..model.fitting.result import Fit
from ..native.stream import branch, key_from
from ..truth.truth import Truth
from .catalogue import GROUPS, Names, chosen
from .measurements import Measurements
from .prepared import PreparedGraph, prepare
from .report import BASELINE, REAL, Report

MOST_RUNS = 10_000


def realism(
    real: Any,
    candidates: Any,
    runs: int = 5,
    seed: Any = 0,
    *,
    community: Any = "community",
    time: Any = None,
    measures: Names | None = None,
    skip: Names = (),
    baseline: bool = True,
) -> Report:
    """Measure how like a real graph each candidate is, on 26 measures, against a degree-corrected SBM.

    As in the fits, unlabelled nodes, self-loops and repeated edges are left out. So are the measures that need
    labels, directions or times, where a graph has none. :doc:`/realism` defines the measures. The graphs are
    measured on every core, and the results do not depend on how many there are.

    Parameters
    ----------
    real : NetworkX graph, igraph graph, CitationGraph, pandas table of edges or sparse matrix
    candidates : dict by name, or one candidate
        Each is a :class:`Fit`, a :class:`Model` (sampled at the real size), a graph, or a function from an
        integer seed to a graph.
    runs : int, default 5
        How many graphs each candidate makes. Each run also draws new samples and reruns the detectors.
    seed : integer, random_state, or None, default 0
        The source of randomness.
    community : str, mapping, list of sets or None
        The labels of `real`, as in :meth:`PricePareto.fit`.
    time : str, mapping or False, optional
        The publication times of `real`, as in :meth:`PricePareto.fit`. By default its attribute ``time``, if any.
    measures, skip : str or list of str, optional
        The measures or groups to take, by default all, and those to leave out. ``skip=["detected", "ami"]`` runs
        no detector, which saves most of the time.
    baseline : bool, default True
        Add the near-acyclic DC-SBM of `real`, under the name ``"baseline"``.

    Returns
    -------
    Report
        It prints as a table.

    See Also
    --------
    plot_realism, compare

    Examples
    --------
    >>> model = ncg.PricePareto(4, 5, 0.5, mu=0.1)
    >>> report = ncg.realism(model.sample(1000, seed=1), {"same": model, "other": ncg.PricePareto(4, 3, 0.9)})
    >>> report.mean_rank()["same"] < report.mean_rank()["other"]
    True
    """
    runs, key = whole_number("runs", runs, 1, MOST_RUNS), key_from(seed)
    names = chosen(GROUPS if measures is None else measures, skip)
    original = _prepared_real(real, community, time, key)

    def prepared(G: Any) -> PreparedGraph:
        """For want of the usual attributes, a candidate may have those that were named for the real graph."""
        g = as_citation_graph(G, directed=False)
        labels, times = (name if isinstance(name, str) and name in g.node_data else None for name in (community, time))
        graph = prepare(g, "community" if has_labels(g) else labels, key, False if time is False else times)
        return graph if original.directed else replace(graph, directed=False)

    makers: dict[str, Callable[[int], PreparedGraph]] = {}
    for name, candidate in candidates.items() if isinstance(candidates, Mapping) else [("candidate", candidates)]:
        if str(name) in (REAL, BASELINE, *makers):
            refuse("each candidate's name", f"its own, and neither {REAL!r} nor {BASELINE!r}", name)
        with _blaming(str(name)):
            makers[str(name)] = _maker(candidate, len(original.g), prepared)
    if baseline:
        makers[BASELINE] = _baseline(original)
    measurements = Measurements(original, names)
    if not measurements.names:
        refuse("measures", "one or more that apply to the real graph", names)

    def graphs() -> Iterator[tuple[str, PreparedGraph, int]]:
        for run in range(runs):
            making, measuring = branch(key, 2 * run), branch(key, 2 * run + 1)
            yield REAL, original, measuring
            for name, make in makers.items():
                with _blaming(name):
                    graph = make(making)
                yield name, graph, measuring

    measurements.add_all(graphs(), runs * (1 + len(makers)))
    return Report(measurements.values, measurements.errors, runs, tuple(measurements.notes))


def _baseline(real: PreparedGraph) -> Callable[[int], PreparedGraph]:
    """Its blocks are the nodes that have the same labels, so it keeps the mixing at every level."""
    truth = real.g.truth
    blocks = real.g if truth.plain else real.g.unchecked_copy(truth=Truth(blocks_of(real.g)[0]))
    dc_sbm = dc_sbm_of(blocks, real.directed)
    return lambda key: PreparedGraph(dc_sbm(key).unchecked_copy(truth=truth), real.directed)


def _prepared_real(G: Any, community: Any, time: Any, key: int) -> PreparedGraph:
    if isinstance(community, str) and community == "community":
        G = as_citation_graph(G, directed=False)
        community = community if has_labels(G) else None
    return prepare(G, community, key, time)


def _maker(candidate: Any, N: int, prepared: Callable[[Any], PreparedGraph]) -> Callable[[int], PreparedGraph]:
    """A function from a key to one of the candidate's graphs."""
    if isinstance(candidate, Fit):
        return lambda key: replace(prepared(candidate.replica(key)), notes=())  # they would repeat the real ones
    if isinstance(candidate, Model):
        return lambda key: prepared(candidate.sample(N, key))
    if isinstance(candidate, type):
        refuse("it", "a fit, a model with its parameters, a graph or a function of a seed", candidate)
    if callable(candidate):
        return lambda key: prepared(candidate(key % 2**31))
    fixed = prepared(candidate)
    return lambda _: fixed


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except ParameterError as error:
        raise ParameterError(f"{name}: {error}") from None
