"""Detection accuracy over generators, parameters and seeds."""

import sys
import warnings
from collections.abc import Generator, Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from typing import Any

from tqdm import tqdm

from ..basics.atomic import PathLike
from ..basics.parameters import POSITIVE, number, refuse, whole_number
from ..basics.threads import cores
from ..basics.workers import Job, as_finished, start_early
from ..errors import needs_extra
from .journal import Journal, locked
from .pickling import pickled
from .plan import Plan, RowKey, listed, plan_sweep
from .resume import Resumption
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
    keys, names = list(plan.rows(seeds)), ["generator", *plan.axes, "seed", "detector"]
    with ExitStack() as stack:
        runner = _Runner(plan, stack.enter_context(Job()), n_jobs, timeout)
        resumption, done = None, {}
        if output is not None:
            journal = Journal(stack.enter_context(locked(output)), [*names, *MEASURES, "error", "setup"])
            resumption = Resumption(journal, plan, keys)
            done = resumption.reusable(runner.replay)
        hidden = None if progress is None else not progress
        bar = stack.enter_context(tqdm(total=len(keys), initial=len(done), unit="row", disable=hidden))
        for results in stack.enter_context(closing(runner.run([key for key in keys if key not in done]))):
            done |= results
            if resumption:
                resumption.record(results)
            bar.update(len(results))
    for caution in runner.cautions:
        warnings.warn(caution, stacklevel=2)
    rows = [series.names | {"seed": seed} | done[series, seed] for series, seed in keys]
    measured = list(dict.fromkeys([*MEASURES, *(name for row in rows for name in row if is_measure(name))]))
    table = pandas.DataFrame([{name: row.get(name) for name in [*names, *measured, "error"]} for row in rows])
    return table.astype(dict.fromkeys(measured, float) | {"error": object})


class _Runner:
    """Runs rows in workers, here or on a cluster."""

    def __init__(self, plan: Plan, job: Job, n_jobs: int | None, timeout: float | None) -> None:
        self.job, self.n_jobs, self.timeout = job, n_jobs, timeout
        self.cautions: dict[str, None] = {}  # in order, and each once
        self.pickles = {id(maker): pickled(names["generator"], maker, job) for names, maker in plan.makers}
        self.pickles |= {id(one): pickled(names["detector"], one, job) for names, one in plan.detectors}

    def run(self, keys: list[RowKey]) -> Generator[dict[RowKey, Measures], None, None]:
        """The measures of one graph's rows at a time, as they finish."""
        trials: dict[tuple[int, int], Trial] = {}
        for index, (series, seed) in enumerate(keys):
            new = Trial(self.job, self.pickles[id(series.maker)], seed, {}, self.timeout)
            trials.setdefault((id(series.maker), seed), new).detectors[index] = self.pickles[id(series.detector)]
        with closing(self._finished(list(trials.values()))) as finished:
            for results, cautions in finished:
                self.cautions |= dict.fromkeys(cautions)
                yield {keys[index]: measures for index, measures in results.items()}

    def replay(self, keys: list[RowKey]) -> dict[RowKey, Measures]:
        return {key: measures for results in self.run(keys) for key, measures in results.items()}

    def _finished(self, trials: list[Trial]) -> Generator[Any, None, None]:
        """A cluster's joblib backend gets the trials as they are, and each of its workers starts one of ours."""
        joblib = sys.modules.get("joblib")
        backend, configured = joblib.parallel.get_active_backend() if joblib and trials else (None, None)
        if not (joblib and backend) or type(backend).__name__ in LOCAL_BACKENDS:
            n_jobs = self.n_jobs or configured or 1
            yield from as_finished(run_trial, trials, n_jobs if n_jobs > 0 else max(cores() + 1 + n_jobs, 1))
            return
        parallel = joblib.Parallel(self.n_jobs, return_as="generator_unordered", batch_size=1)
        try:
            yield from parallel(map(joblib.delayed(run_trial), trials))
        except BaseException:
            # joblib leaves Dask's tasks to run on. The cluster may be gone, and other backends have no client.
            with suppress(Exception):
                backend.client.run(Job.end, self.job, on_error="ignore")
            raise
