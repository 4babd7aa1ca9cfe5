"""A sweep's means over the seeds, with their confidence intervals."""

from typing import Any

import numpy as np

from ..basics.parameters import number, one_of, refuse
from ..errors import ParameterError
from ..model.fitting.result import LEVEL
from .journal import grid_columns
from .scoring import TIMES

LOWER_IS_BETTER = ["disconnected", *TIMES]
OVERALL = "all"


def summarize(table: Any, score: str | None = None, *, confidence: float = 0.95) -> Any:
    """Each detector's mean score, confidence interval and mean rank, at each point of a sweep and over all of them.

    Parameters
    ----------
    table : pandas.DataFrame
        From :func:`sweep`, or read from its file.
    score : str, optional
        A column of numbers. By default ``"ami"``, or ``"onmi"`` if overlap leaves some rows without an AMI.
    confidence : float, default 0.95
        The level of the intervals, which are Student's, over the seeds.

    Returns
    -------
    pandas.DataFrame
        Indexed by the generator, the names that the grid varies, and the detector. If there are several points, the
        generator ``"all"`` comes last. The columns are ``mean``, ``low``, ``high``, ``rank``, and ``runs``, the number
        of rows that have the score. On each graph the best detector has rank 1, ties share their ranks, and
        a detector that failed comes last.

    See Also
    --------
    sweep, plot_sweep

    Examples
    --------
    >>> detectors = {"leiden": "leiden", "all in one": lambda G: [set(G)]}
    >>> table = ncg.sweep(ncg.PricePareto(4, 5, 0.5), 200, {"mu": [0.1, 0.3]}, 3, detectors)
    >>> ncg.summarize(table).loc["all", "rank"].tolist()
    [1.0, 2.0]
    """
    import pandas

    score, confidence = chosen_score(table, "score", score), number("confidence", confidence, LEVEL)
    rows = names_as_text(table).assign(seed=table["seed"].to_numpy(), value=table[score].to_numpy(float))
    point = ["generator", *varied(rows, grid_columns(list(table.columns)))]
    for name in point[1:]:
        rows = _at_every_value(rows, name)
    graph = rows.groupby([*point, "seed"])["value"]
    ranks = graph.rank(ascending=score in LOWER_IS_BETTER, na_option="bottom")
    rows = rows.assign(rank=ranks.where(graph.transform("count") > 0))
    rows = rows.iloc[np.argsort(rows.groupby(point, sort=False).ngroup().to_numpy(), kind="stable")]
    blocks = [rows]
    if len(rows[point].drop_duplicates()) > 1:
        overall = OVERALL if OVERALL not in set(rows["generator"]) else f"({OVERALL})"
        blocks.append(rows.assign(**dict.fromkeys(point, "") | {"generator": overall}))
    rows, keys = pandas.concat(blocks), [*point, "detector"]
    # Rows of one seed are not independent, so each seed counts once.
    by_seed = rows.groupby([*keys, "seed"], sort=False)["value"].mean()
    summary = intervals(by_seed.groupby(keys, sort=False), confidence)
    groups = rows.groupby(keys, sort=False)
    return summary.assign(rank=groups["rank"].mean(), runs=groups["value"].count())


def intervals(groups: Any, confidence: float) -> Any:
    """Each group's `mean`, `low` and `high`. A single value has no interval."""
    from scipy.special import stdtrit

    mean = groups.mean()
    reach = stdtrit(np.maximum(groups.count() - 1, 1), (1 + confidence) / 2) * groups.sem()
    return mean.to_frame("mean").assign(low=mean - reach, high=mean + reach)


def chosen_score(table: Any, parameter: str, score: str | None) -> str:
    columns = list(getattr(table, "columns", ()))
    if not {"generator", "seed", "detector"} <= set(columns):
        refuse("table", "a sweep's pandas table", table)
    if score is None:
        overlaps = {"ami", "onmi"} <= set(columns) and (table["ami"].isna() & table["onmi"].notna()).any()
        score = "onmi" if overlaps else "ami"
    if table[one_of(parameter, score, columns)].isna().all():
        raise ParameterError(f"no row has a value of {score}; if rows failed, the column 'error' says why")
    if table[score].dtype.kind not in "iuf":
        refuse(parameter, "a column of numbers", score)
    return score


def names_as_text(table: Any) -> Any:
    """What each row ran, apart from its seed. As text, lists and missing values can be grouped too."""
    return table[["generator", *grid_columns(list(table.columns)), "detector"]].map(as_text).reset_index(drop=True)


def varied(names: Any, grid: list[str]) -> list[str]:
    return [name for name in grid if names.groupby("generator")[name].nunique().max() > 1]


def as_text(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:.12g}"
    return "" if value is None else str(value)


def _at_every_value(rows: Any, name: str) -> Any:
    """A detector without this parameter ran once, and competes with the others at each of its values."""
    lacks = rows[name].eq("").groupby([rows["generator"], rows["detector"]]).transform("all")
    values = rows[~lacks].groupby("generator")[name].unique()
    triples = zip(rows["generator"], rows[name], lacks, strict=True)
    cells = [values.get(generator, [""]) if lacking else [own] for generator, own, lacking in triples]
    return rows.assign(**{name: cells}).explode(name, ignore_index=True)
