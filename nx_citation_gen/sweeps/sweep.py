"""Detection accuracy over generators, parameters and seeds."""

import warnings
from collections.abc import Generator, Iterable, Mapping
from contextlib import ExitStack, closing
from typing import Any
from uuid import uuid4

from tqdm import tqdm

from ..basics.atomic import PathLike
from ..basics.parameters import POSITIVE, number, refuse, whole_number
from ..errors import needs_extra
from .journal import Journal, locked
from .plan import Plan, listed, plan_sweep
from .resume import Resumption
from .trial import MEASURES, Trial, run_trial
from .worker import end_workers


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
    timeout: float = 120,
    progress: bool | None = None,
) -> Any:
    """Score detectors on every combination of generator, grid point and seed. Needs the ``evaluate`` extra.

    Parameters
    ----------
    generators : model or callable, or a list or dict of them
        A callable gets `seed`, `N` if given, and the grid point as keywords. It returns a graph whose nodes
        have a ``community``, as a label or an LFR set, or NetworkX's SBM.
    N : int, optional
        The number of nodes, unless the grid has it.
    grid : dict, optional
        The values of each parameter, such as ``{"mu": [0.1, 0.3, 0.5]}``. A name that no generator has goes to the
        detectors that have it, and so does ``"detector.NAME"``.
    seeds : int or sequence of ints, default 5
        The seeds, or their number.
    detectors : name, callable or Detector, or a list or dict of them
        The names are ``"leiden"``, ``"louvain"``, ``"infomap"``, ``"label-propagation"``, ``"greedy"`` (all
        igraph's) and ``"nx-louvain"``. cdlib's algorithms are such callables.
    baselines : "sbm", "lfr" or callable, or a list or dict of them
        Add these, matched to each graph. A callable, such as ``partial(ncg.matched_lfr, tau1=2, tau2=1)``, gets the
        graph and the seed.
    n_jobs : int, optional
        The number of joblib workers. An active ``joblib.parallel_config``, such as Dask's, is followed.
    output : path, optional
        A CSV file that gets each row as it finishes. Rows already in it are not run again, provided that they
        come from the same generator and detector. A file that mixes versions of this package gives a warning.
    timeout : float, default 120
        The seconds that making one graph may take, apart from importing and waiting.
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
    plot_sweep, Detector, matched_sbm, matched_lfr

    Examples
    --------
    >>> model = ncg.PricePareto(5, 10, 0.5)
    >>> table = ncg.sweep(model, 500, {"mu": [0.1, 0.8]}, seeds=2)
    >>> table.groupby("mu")["ami"].mean().round().abs().tolist()
    [1.0, 0.0]
    """
    with needs_extra("evaluate"):
        import cloudpickle  # noqa: F401
        import joblib  # noqa: F401
        import pandas

    if n_jobs is not None and not (n_jobs := whole_number("n_jobs", n_jobs, -(10**4), 10**4)):
        refuse("n_jobs", "a number of workers, or -1 for one per core", n_jobs)
    timeout = number("timeout", timeout, POSITIVE)
    seeds = listed("seeds", seeds) if isinstance(seeds, Iterable) else range(whole_number("seeds", seeds, 1, 10**6))
    seeds = [whole_number("each seed", seed, 0, 2**63 - 1) for seed in seeds]
    plan = plan_sweep(generators, N, grid, detectors, baselines)
    columns = ["generator", *plan.axes, "seed", "detector", *MEASURES, "error", "setup"]
    if len(set(columns)) < len(columns):
        refuse("the grid's names", "other than the table's own columns", plan.axes)

    with ExitStack() as stack:
        journal = None if output is None else Journal(stack.enter_context(locked(output)), columns)
        resumption = Resumption(journal, plan) if journal else None
        stack.callback(end_workers, sweep_id := uuid4().hex)
        rows, trials = _rows_and_trials(plan, seeds, resumption, sweep_id, timeout)
        if resumption and trials:
            stack.callback(resumption.remember)
        for caution in resumption.cautions(rows, adding=bool(trials)) if resumption else ():
            warnings.warn(caution, stacklevel=2)
        total, hidden = len(plan.makers) * len(seeds), None if progress is None else not progress
        done = stack.enter_context(closing(_run(trials, n_jobs)))
        for results in tqdm(done, total=total, initial=total - len(trials), unit="graph", disable=hidden):
            for index, measures in results.items():
                rows[index] |= measures
            if journal:
                journal.append(rows[index] for index in results)
    table = pandas.DataFrame([{name: row.get(name) for name in columns[:-1]} for row in rows])
    return table.astype(dict.fromkeys(MEASURES, float) | {"error": object})


def _rows_and_trials(
    plan: Plan, seeds: list[int], resumption: Resumption | None, sweep_id: str, timeout: float
) -> tuple[list[dict[str, Any]], list[Trial]]:
    """Every row, with the measures that are stored, and a trial for each graph that some row still needs."""
    rows: list[dict[str, Any]] = []
    trials = []
    for of_maker, maker in plan.makers:
        series = []
        for of_detector, detector in plan.detectors:
            names = of_maker | of_detector | {"setup": resumption and resumption.setup(maker, detector)}
            series.append((names, detector, resumption.finished(names, maker, detector, seeds) if resumption else {}))
        for seed in seeds:
            pending = {}
            for names, detector, stored in series:
                if seed not in stored:
                    pending[len(rows)] = detector
                rows.append(names | {"seed": seed} | stored.get(seed, {}))
            if pending:
                trials.append(Trial(sweep_id, of_maker["generator"], maker, seed, pending, timeout))
    return rows, trials


def _run(trials: list[Trial], n_jobs: int | None) -> Generator[dict[int, dict[str, Any]], None, None]:
    """The results as they finish."""
    import joblib

    backend, configured_jobs = joblib.parallel.get_active_backend()
    # The "multiprocessing" backend hands over nothing until all is done, so loky's processes stand in for it.
    stand_in = {} if backend.supports_return_generator else {"backend": "loky", "n_jobs": n_jobs or configured_jobs}
    parallel = joblib.Parallel(**{"n_jobs": n_jobs} | stand_in, return_as="generator_unordered", batch_size=1)
    yield from parallel(map(joblib.delayed(run_trial), trials))
