"""A sweep's scores."""

from typing import Any

from ..basics.parameters import one_of, refuse
from ..errors import ParameterError
from .axes import axes_or_new, finish, literal

TITLES = {"ami": "AMI", "nmi": "NMI", "ari": "ARI", "mixing": "realised mixing", "mean_degree": "mean degree"}
DASHES = ["-", "--", ":", "-."]
MARKERS = "os^Dv"


def plot_sweep(table: Any, score: str = "ami", ax: Any = None, *, x: str | None = None, y: str | None = None) -> Any:
    """One column of a sweep against another: the mean over the seeds, in a band from their lowest to highest.

    Each generator, detector and value of the grid's other parameters gets a curve.

    Parameters
    ----------
    table : pandas.DataFrame
        From :func:`sweep`, or read from its file. Failed rows are left out.
    score : str, default "ami"
        The column to plot, unless `y` is given.
    ax : matplotlib axes, optional
    x : str, optional
        A parameter of the grid, or a measure such as ``"mixing"``, which is averaged at each point of the grid. By
        default it is what the grid varies: ``mu`` if that is among several, or else the last.
    y : str, optional
        Any column of numbers, such as ``"nmi"`` or ``"seconds"``.

    Returns
    -------
    matplotlib axes

    See Also
    --------
    sweep

    Examples
    --------
    >>> table = ncg.sweep(ncg.PricePareto(4, 5, 0.5, mu=0.3), grid={"N": [100, 200]}, seeds=2)
    >>> ncg.plot_sweep(table, y="nmi").get_xlabel()
    'N'
    """
    columns = list(getattr(table, "columns", ()))
    if not {"generator", "seed", "detector"} <= set(columns):
        refuse("table", "a sweep's pandas table", table)
    y = one_of("score" if y is None else "y", score if y is None else y, columns)
    if table[y].isna().all():
        raise ParameterError(f"no row has a value of {y}; the column 'error' says why")
    if table[y].dtype.kind not in "iuf":
        refuse("y", "a column of numbers", y)
    grid = columns[columns.index("generator") + 1 : columns.index("seed")]
    table = table.reset_index(drop=True)
    names = table[["generator", "detector", *grid]].map(_text)  # lists, too, can then be grouped
    varied = [name for name in grid if names[name].nunique() > 1]
    main = "mu" if "mu" in varied else varied[-1] if varied else None
    x = one_of("x", x or main or "mixing", columns)
    along = x if x in names or x == "seed" else main
    apart = [name for name in ["generator", "detector", *varied] if name != along]
    is_number = table[x].dtype.kind in "iuf"
    points = names.assign(
        **{" x": table[x] if is_number else table[x].map(_text), " y": table[y]},
        **{" at": table[along].map(_text) if along else ""},
    ).dropna(subset=[" y"])

    ax = axes_or_new(ax)
    generators, detectors = list(points["generator"].unique()), list(points["detector"].unique())
    by_generator = len(generators) > 1 and apart == ["generator", "detector"]
    for number, (key, rows) in enumerate(points.groupby(apart, sort=False)):
        parts = (
            f"{name} = {value}" if name in grid else value for name, value in zip(apart, key, strict=True) if value
        )
        colour = f"C{generators.index(key[0]) if by_generator else number}"
        detector = detectors.index(rows["detector"].iloc[0])
        style = {"color": colour, "linestyle": DASHES[detector % len(DASHES)], "label": literal(", ".join(parts))}
        if is_number and rows[" x"].isna().all():  # a detector without this parameter
            ax.axhline(rows[" y"].mean(), **style)
            continue
        groups = rows.groupby(" at", sort=False)
        curve = groups[" y"].agg(["mean", "min", "max"]).assign(x=groups[" x"].agg("mean" if is_number else "first"))
        curve = curve.sort_values("x") if is_number else curve.assign(x=curve["x"].map(literal))
        ax.plot(curve["x"], curve["mean"], marker=MARKERS[detector % len(MARKERS)], markersize=3, **style)
        ax.fill_between(curve["x"], curve["min"], curve["max"], color=colour, alpha=0.15, linewidth=0)
    if is_number and x in grid and x != "mu" and 0 < 30 * table[x].min() <= table[x].max():
        ax.set_xscale("log")
    return finish(ax, literal(TITLES.get(x, x)), literal(TITLES.get(y, y)))


def _text(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:.12g}"
    return "" if value is None else str(value)
