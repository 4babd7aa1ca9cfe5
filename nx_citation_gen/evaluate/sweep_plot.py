"""A sweep's scores."""

from typing import Any

from ..basics.parameters import refuse
from .axes import axes_or_new, finish, literal


def plot_sweep(table: Any, score: str = "ami", ax: Any = None) -> Any:
    """A score against realised mixing: the mean over the seeds, in a band from their lowest to highest.

    Parameters
    ----------
    table : pandas.DataFrame
        From :func:`sweep`, or read from its file. Failed rows are left out.
    score : str, default "ami"
        The column to plot.
    ax : matplotlib axes, optional
    """
    if score not in table.columns:
        refuse("score", "a column of the table", score)
    ax, columns = axes_or_new(ax), list(table.columns)
    table = table.dropna(subset=[score])
    table = table.astype(dict.fromkeys(columns[: columns.index("seed")], str))
    varied = [name for name in columns[1 : columns.index("seed")] if table[name].nunique() > 1]
    along = "mu" if "mu" in varied else varied[-1] if varied else "generator"
    apart = [name for name in varied if name != along]  # each of their values gets its own curve
    generators, detectors = list(table["generator"].unique()), list(table["detector"].unique())
    for number, (key, rows) in enumerate(table.groupby(["generator", "detector", *apart], sort=False)):
        points = rows.groupby(along).agg(
            x=("mixing", "mean"), y=(score, "mean"), low=(score, "min"), high=(score, "max")
        )
        points = points.sort_values("x")
        name = ", ".join([*map(str, key[:2]), *(f"{n} = {value}" for n, value in zip(apart, key[2:], strict=True))])
        colour = f"C{number if apart or len(generators) == 1 else generators.index(key[0])}"
        dashes = ["-", "--", ":", "-."][detectors.index(key[1]) % 4]
        ax.plot(points["x"], points["y"], marker="o", markersize=3, linestyle=dashes, color=colour, label=literal(name))
        ax.fill_between(points["x"], points["low"], points["high"], color=colour, alpha=0.15, linewidth=0)
    return finish(ax, "realised mixing", score.upper() if len(score) == 3 else score)
