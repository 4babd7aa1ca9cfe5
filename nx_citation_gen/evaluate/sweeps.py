"""Detection accuracy over generators, parameters and seeds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from hashlib import sha256
from itertools import product
from typing import Any

import numpy as np

from ..basics.atomic import PathLike
from ..basics.parameters import POSITIVE, number, one_of, refuse, whole
from ..core.model import Model
from ..errors import ParameterError, needs_extra
from ..measures.detectors import DETECTORS, Detector
from ..sampling.process import expected_sizes
from .baselines import matched_lfr, matched_sbm

BASELINES = {"sbm": matched_sbm, "lfr": matched_lfr}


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
        The values of each parameter, such as ``{"mu": [0.1, 0.3, 0.5]}``.
    seeds : int or sequence of ints, default 5
        The seeds, or their number.
    detectors : name, callable or Detector, or a list or dict of them
        The names are ``"leiden"``, ``"louvain"``, ``"infomap"`` (all igraph's) and ``"nx-louvain"``.
    baselines : "sbm", "lfr" or both
        Add these, matched to each graph of each model.
    n_jobs : int, optional
        The number of joblib workers. An active ``joblib.parallel_config``, such as Dask's, is followed.
    output : path, optional
        A CSV file that gets each row as it finishes. Rows already in it are not run again.
    timeout : float, default 120
        The seconds that making one graph may take.
    progress : bool, optional
        Show a progress bar. By default it shows on a terminal.

    Returns
    -------
    pandas.DataFrame
        One row per graph and detector. Where either failed, ``error`` says why and the scores are missing.

    Examples
    --------
    >>> model = ncg.PricePareto(5, 10, 0.5)
    >>> table = ncg.sweep(model, 500, {"mu": [0.1, 0.8]}, seeds=2)
    >>> table.groupby("mu")["ami"].mean().round().abs().tolist()
    [1.0, 0.0]
    """
    with needs_extra("evaluate"):
        import joblib
        import pandas

        from .journal import Journal
        from .trial import MEASURES, Trial, run_trial
    from tqdm import tqdm

    if n_jobs is not None and not whole("n_jobs", n_jobs, -(10**4), 10**4):
        refuse("n_jobs", "a number of workers, or -1 for one per core", n_jobs)
    timeout = number("timeout", timeout, POSITIVE)
    seeds = _listed("seeds", seeds) if isinstance(seeds, Iterable) else range(whole("seeds", seeds, 1, 10**6))
    seeds = [whole("each seed", seed, 0, 2**63 - 1) for seed in seeds]
    axes = {name: _listed(f"grid[{name!r}]", values) for name, values in (grid or {}).items()}
    if N is not None:
        axes = {"N": [whole("N", N, 1)]} | axes
    columns = ["generator", *axes, "seed", "detector", *MEASURES, "error", "setup"]
    if len(set(columns)) < len(columns):
        refuse("the grid's names", "other than the table's own columns", list(axes))
    chosen = {name: _detector(value) for name, value in _named("detectors", detectors).items()}
    added = {one_of("each baseline", name, BASELINES): BASELINES[name] for name in np.atleast_1d(baselines).tolist()}
    journal = None if output is None else Journal(output, columns)

    cells: list[dict[str, dict[str, Any]]] = []
    trials = []
    for (identity, make), seed in product(_makers(_named("generators", generators), axes, added), seeds):
        cells.append({name: identity | {"seed": seed, "detector": name} for name in chosen})
        stored = {name: journal and journal.finished(row) for name, row in cells[-1].items()}
        for name, row in cells[-1].items():
            row |= stored[name] or {}
        if pending := {name: detector for name, detector in chosen.items() if not stored[name]}:
            trials.append(Trial(len(cells) - 1, make, seed, pending, timeout))

    done = joblib.Parallel(n_jobs, return_as="generator_unordered", batch_size=1)(
        map(joblib.delayed(run_trial), trials)
    )
    hidden = None if progress is None else not progress
    for cell, results in tqdm(done, total=len(cells), initial=len(cells) - len(trials), unit="graph", disable=hidden):
        for name, measures in results.items():
            cells[cell][name] |= measures
        if journal:
            journal.append(cells[cell][name] for name in results)
    rows = [{name: row.get(name) for name in columns[:-1]} for cell in cells for row in cell.values()]
    return pandas.DataFrame(rows).astype(dict.fromkeys(MEASURES, float) | {"error": object})


def _makers(
    generators: Mapping[str, Any], axes: Mapping[str, list[Any]], baselines: Mapping[str, Any]
) -> Iterator[tuple[dict[str, Any], Callable[..., Any]]]:
    """For each generator and grid point, the columns that name it and a function from seed to graph."""
    if baselines and not any(isinstance(generator, Model) for generator in generators.values()):
        raise ParameterError("baselines are matched to a model, and none of the generators is one")
    for (name, generator), values in product(generators.items(), product(*axes.values())):
        point = dict(zip(axes, values, strict=True))
        identity = {"generator": name, **point, "setup": sha256(_describe(generator).encode()).hexdigest()[:12] + "h"}
        if not isinstance(generator, Model):
            if not callable(generator):
                refuse("each generator", "a model or a callable", generator)
            yield identity, partial(generator, **point)
            continue
        N = whole("N, or each N of the grid,", point.pop("N", None), 1)
        for unknown in point.keys() - generator.parameters.keys():
            refuse("each name in the grid", f"N or a parameter of {type(generator).__name__}", unknown)
        model = generator.with_parameters(**point)
        expected_sizes(model, N, model.starting_graph(N, None))
        yield identity, partial(model.sample, N)
        for kind, baseline in baselines.items():
            label = kind.upper() if len(generators) == 1 else f"{kind.upper()} for {name}"
            yield identity | {"generator": label}, partial(_matched, baseline, model, N)


def _matched(baseline: Callable[..., Any], model: Model, N: int, seed: int) -> Any:
    return baseline(model.sample(N, seed), seed)


def _describe(generator: Any) -> str:
    """Enough about a generator to notice that a resumed sweep has changed."""
    if isinstance(generator, partial):
        return f"{_describe(generator.func)}{generator.args}{sorted(generator.keywords.items())}"
    return generator.to_json() if isinstance(generator, Model) else _name(generator)


def _detector(value: Any) -> Detector:
    if isinstance(value, Detector):
        return value
    return Detector(value) if callable(value) else DETECTORS[one_of("each detector", value, DETECTORS)]


def _named(what: str, items: Any) -> dict[str, Any]:
    if isinstance(items, Mapping) and items:
        return {str(name): item for name, item in items.items()}
    items = _listed(what, items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]
    names = [_name(item) for item in items]
    if len(set(names)) < len(names):
        refuse(what, "a dict by name when some share a name", names)
    return dict(zip(names, items, strict=True))


def _name(item: Any) -> str:
    if isinstance(item, partial | Detector):
        return _name(item.func if isinstance(item, partial) else item.function)
    return item if isinstance(item, str) else getattr(item, "__name__", type(item).__name__)


def _listed(name: str, values: Any) -> list[Any]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    if not listed:
        refuse(name, "a list with at least one value", values)
    return [value.tolist() if isinstance(value, np.generic | np.ndarray) else value for value in listed]
