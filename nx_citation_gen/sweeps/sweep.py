"""Detection accuracy over generators, parameters and seeds."""

import sys
import warnings
from collections.abc import Generator, Iterable, Mapping
from contextlib import ExitStack, closing
from typing import Any

from tqdm import tqdm

from ..basics.atomic import PathLike
from ..basics.parameters import POSITIVE, number, refuse, whole_number
from ..basics.threads import cores
from ..basics.workers import Job, as_finished, start_early
from ..errors import ParameterError, needs_extra
from .journal import Journal, locked
from .pickling import pickled
from .plan import Plan, Series, listed, plan_sweep
from .resume import UNKNOWN, Resumption, setups_of
from .scoring import MEASURES, is_measure
from .trial import Measures, Trial, run_trial

LOCAL_BACKENDS = ("LokyBackend", "MultiprocessingBackend", "ThreadingBackend", "SequentialBackend")


def sweep(
    generators: Any,
    N: int | None = None,
    grid: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | Iterable[int] = 5,
    detectors: Any = "leiden",
    *,
    baselines: Any = (),
    n_jobs: int | None = None,
    output: PathLike | None = None,
    timeout: float | None = None,
    progress: bool | None = None,
) -> Any:
    """Score detectors on every combination of generator, grid point and seed. Needs the ``evaluate`` extra.

    Parameters
    ----------
    generators : model, fit, graph or callable, or a list or dict of them
        A fit makes replicas. A callable gets `seed`, `N` if given, and the grid point as keywords. It returns a graph
        whose nodes have a ``community``, as a label or an LFR set, or NetworkX's SBM. The graphs may have overlap,
        outliers, levels and weights.
    N : int, optional
        The number of nodes, unless the grid has it.
    grid : dict, optional
        The values of each parameter, such as ``{"mu": [0.1, 0.3, 0.5]}``. A name that no generator has goes to the
        detectors that have it, and so does ``"detector.NAME"``.
    seeds : int or sequence of ints, default 5
        The seeds, or their number.
    detectors : name, callable or Detector, or a list or dict of them
        The names are ``"leiden"``, ``"leiden-cpm"``, ``"louvain"``, ``"infomap"``, ``"label-propagation"``,
        ``"greedy"`` (all igraph's) and ``"nx-louvain"``. cdlib's algorithms are such callables.
    baselines : "sbm", "lfr" or callable, or a list or dict of them
        Add these, matched to each graph. A callable, such as ``partial(ncg.matched_lfr, tau1=2, tau2=1)``, gets the
        graph and the seed.
    n_jobs : int, optional
        The number of worker processes, by default one; -1 gives one per core. An active ``joblib.parallel_config``,
        such as Dask's, is followed.
    output : path, optional
        A CSV file that gets each row as it finishes. Rows already in it are not run again unless they failed, provided
        that they come from the same generator and detector.
    timeout : float, optional
        The seconds that making one graph, or one run of a detector, may take. By default a graph may take two
        minutes, and a detector an hour.
    progress : bool, optional
        Show a progress bar. By default it shows on a terminal.

    Returns
    -------
    pandas.DataFrame
        One row per graph and detector. Where either failed, ``error`` says why and the scores are missing.

    Raises
    ------
    ParameterError
        Before anything runs, if an argument is wrong, or `output` is in use or holds another sweep.

    See Also
    --------
    plot_sweep, summarize, Detector, matched_sbm, matched_lfr

    Examples
    --------
    >>> model = ncg.PricePareto(5, 10, 0.5)
    >>> table = ncg.sweep(model, 500, {"mu": [0.1, 0.8]}, seeds=2)
    >>> table.groupby("mu")["ami"].mean().round().abs().tolist()
    [1.0, 0.0]
    """
    if n_jobs is not None and not (n_jobs := whole_number("n_jobs", n_jobs, -(10**4), 10**4)):
        refuse("n_jobs", "a number of workers, or -1 for one per core", n_jobs)
    timeout = None if timeout is None else number("timeout", timeout, POSITIVE)
    seeds = listed("seeds", seeds) if isinstance(seeds, Iterable) else range(whole_number("seeds", seeds, 1, 10**6))
    seeds = list(dict.fromkeys(whole_number("each seed", seed, 0, 2**63 - 1) for seed in seeds))
    start_early(1, run_trial)
    with needs_extra("evaluate"):
        import pandas
    plan = plan_sweep(generators, N, grid, detectors, baselines)
    names = ["generator", *plan.axes, "seed", "detector"]
    if any(name in ("generator", "seed", "detector", "error", "setup") or is_measure(name) for name in plan.axes):
        refuse("the grid's names", "other than the table's own columns", plan.axes)

    # The rows of one graph stand together.
    series, each = plan.series, len(plan.detectors)
    order = [(first + k, seed) for first in range(0, len(series), each) for seed in seeds for k in range(each)]
    wanted = [(series[index], seed) for index, seed in order]
    rows: list[dict[str, Any]] = [one.names | {"seed": seed} for one, seed in wanted]
    with ExitStack() as stack:
        runner = _Runner(plan, stack.enter_context(Job()), n_jobs, timeout)
        journal, pending = None, list(range(len(rows)))
        if output is not None:
            journal = Journal(stack.enter_context(locked(output)), [*names, *MEASURES, "error", "setup"])
            setups = setups_of(plan)
            stored = [journal.rows_of(one.names).get(seed) for one, seed in wanted]
            pending = _pending(Resumption(journal, plan, setups, seeds), stored, runner)
            for row, (index, _) in zip(rows, order, strict=True):
                row["setup"] = setups[index]
            for index in set(range(len(rows))).difference(pending):
                rows[index] |= journal.measures(stored[index] or {})
            if unknown := next((rows[index] for index in pending if UNKNOWN in rows[index]["setup"]), None):
                name = unknown["generator" if unknown["setup"].generator == UNKNOWN else "detector"]
                cause = "holds something that cannot be compared, such as a lock"
                warnings.warn(f"this sweep cannot be resumed: {name!r} {cause}", stacklevel=2)
        hidden = None if progress is None else not progress
        bar = stack.enter_context(tqdm(total=len(rows), initial=len(rows) - len(pending), unit="row", disable=hidden))
        for results in stack.enter_context(closing(runner.run({index: wanted[index] for index in pending}))):
            for index, measures in results.items():
                rows[index] |= measures
            if journal:
                journal.append([rows[index] for index in results])
            bar.update(len(results))
    for caution in runner.cautions:
        warnings.warn(caution, stacklevel=2)
    measured = list(dict.fromkeys([*MEASURES, *(name for row in rows for name in row if is_measure(name))]))
    table = pandas.DataFrame([{name: row.get(name) for name in [*names, *measured, "error"]} for row in rows])
    return table.astype(dict.fromkeys(measured, float) | {"error": object})


class _Runner:
    """Runs rows, each given as its series and its seed."""

    def __init__(self, plan: Plan, job: Job, n_jobs: int | None, timeout: float | None) -> None:
        self.job, self.n_jobs, self.timeout = job, n_jobs, timeout
        self.cautions: dict[str, None] = {}  # in order, and each once
        self.pickles = {id(maker): pickled(names["generator"], maker, job) for names, maker in plan.makers}
        self.pickles |= {id(one): pickled(names["detector"], one, job) for names, one in plan.detectors}

    def run(self, rows: Mapping[int, tuple[Series, int]]) -> Generator[dict[int, Measures], None, None]:
        """The measures of one graph's rows at a time, as they finish."""
        by_graph: dict[tuple[int, int], dict[int, bytes]] = {}
        for index, (series, seed) in rows.items():
            by_graph.setdefault((id(series.maker), seed), {})[index] = self.pickles[id(series.detector)]
        trials = [
            Trial(self.job, self.pickles[maker], seed, some, self.timeout) for (maker, seed), some in by_graph.items()
        ]
        with closing(_finished(trials, self.n_jobs)) as finished:
            for results, cautions in finished:
                self.cautions |= dict.fromkeys(cautions)
                yield results

    def replay(self, rows: list[tuple[Series, int]]) -> list[Measures]:
        results = {index: measures for some in self.run(dict(enumerate(rows))) for index, measures in some.items()}
        return [results[index] for index in range(len(rows))]


def _pending(resumption: Resumption, stored: list[Any], runner: _Runner) -> list[int]:
    """The rows to run: those that are missing or failed."""
    pending = [index for index, row in enumerate(stored) if row is None or row.get("error")]
    # Another version's finished sweep is a sound table as it stands, even if this version cannot add to it.
    is_finished = resumption.is_from_one_other_version and None not in stored
    try:
        if pending or not is_finished:
            resumption.check_by_replay(runner.replay, adding=bool(pending))
    except ParameterError as refusal:
        if not is_finished:
            raise
        warnings.warn(f"The failed rows were not tried again. {refusal}", stacklevel=3)
        return []
    return pending


def _finished(trials: list[Trial], n_jobs: int | None) -> Generator[Any, None, None]:
    """A cluster's joblib backend gets the trials as they are, and each of its workers starts one of ours."""
    if trials and (joblib := sys.modules.get("joblib")):
        backend, configured = joblib.parallel.get_active_backend()
        if type(backend).__name__ not in LOCAL_BACKENDS:
            parallel = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)
            return parallel(map(joblib.delayed(run_trial), trials))
        n_jobs = n_jobs or configured
    n_jobs = n_jobs or 1
    return as_finished(run_trial, trials, n_jobs if n_jobs > 0 else max(cores() + 1 + n_jobs, 1))
