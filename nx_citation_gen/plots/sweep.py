"""A sweep's scores."""

from typing import Any

from ..basics.parameters import one_of
from ..sweeps.journal import grid_columns
from ..sweeps.scoring import AT_A_LEVEL
from ..sweeps.summary import as_text, chosen_score, intervals, names_as_text, varied
from ..truth.scores import SCORES
from .axes import literal
from .panels import COLOURS, Panels

WORDS = {
    "ami": "AMI",
    "nmi": "NMI",
    "ari": "adjusted Rand index",
    "rmi": "reduced mutual information",
    "onmi": "overlapping NMI",
    "f1": "F1 score",
    "omega": "omega index",
    "communities": "communities found",
    "disconnected": "share disconnected",
    "mixing": "realised mixing",
    "mean_degree": "mean degree",
    "seconds": "seconds to detect",
    "generator_seconds": "seconds to generate",
    "score_seconds": "seconds to score",
    "N": "number of nodes",
    "mu": "mixing parameter μ",
    "mu_weight": "mixing of the weights",
    "m": "references per node",
    "p": "number of communities",
    "rho": "preferential share \N{GREEK SMALL LETTER RHO}",
    "overlap": "share of overlapping nodes",
    "outliers": "share of outliers",
    "generator": "",
    "detector": "",
}
DASHES, MARKERS = ["-", "--", ":", "-."], "os^DvP<X"
CONFIDENCE = 0.95


def plot_sweep(
    table: Any,
    score: str | None = None,
    ax: Any = None,
    *,
    x: str | None = None,
    y: str | None = None,
    width: float | None = None,
) -> Any:
    """One column of a sweep against another: the mean over the seeds, with its 95% confidence interval.

    Each generator gets a panel, each detector a colour, and each value of the grid's other parameters a kind of line.
    What does not have the parameter `x` is drawn as a level line.

    Parameters
    ----------
    table : pandas.DataFrame
        From :func:`sweep`, or read from its file. Failed rows are left out.
    score : str, optional
        The column to plot, unless `y` is given. By default ``"ami"``, or ``"onmi"`` if overlap leaves rows without it.
    ax : matplotlib axes, a list of them, or an empty figure, optional
        A list has one for each generator. If there is only one, all generators share it.
    x : str, optional
        A parameter of the grid, or a measure such as ``"mixing"``, which is averaged at each point of the grid. By
        default it is what the grid varies: ``mu`` if that is among several, or else the last. Failing that, the
        generators stand side by side.
    y : str, optional
        Any column of numbers, such as ``"nmi"`` or ``"seconds"``.
    width : float, optional
        Of the figure, in inches. By default a journal's column, 3.4, for one panel, and its page, 7, for several.

    Returns
    -------
    matplotlib axes
        The first panel. Its ``figure`` holds them all.

    See Also
    --------
    sweep, summarize

    Examples
    --------
    >>> table = ncg.sweep(ncg.PricePareto(4, 5, 0.5, mu=0.3), grid={"N": [100, 200]}, seeds=2)
    >>> ncg.plot_sweep(table, y="nmi").get_xlabel()
    'number of nodes'
    """
    y = chosen_score(table, "score" if y is None else "y", score if y is None else y)
    table, names = table.reset_index(drop=True), names_as_text(table)
    grid = varied(names, grid_columns(list(table.columns)))
    main = "mu" if "mu" in grid else grid[-1] if grid else None
    x = one_of("x", x or main or "generator", list(table.columns))
    along = x if x in names or x == "seed" else main  # each of its values gives a curve one point
    is_number = table[x].dtype.kind in "iuf"
    # The spaces keep these columns apart from the grid's.
    at = table[along].map(as_text) if along else ""
    points = names.assign(**{" x": table[x] if is_number else table[x].map(as_text), " y": table[y], " at": at})
    points = points.dropna(subset=[" y"])

    generators = list(points["generator"].unique())
    panels = Panels(1 if x == "generator" else len(generators), ax, width)
    shared = len(panels.axes) < len(generators)
    # These columns tell the curves of a panel apart: the first by colour, and the rest by the kind of line.
    apart = [name for name in ["detector", *["generator"] * shared, *grid] if name != along]
    if shared and along != "generator" and points["detector"].nunique() == 1:
        apart.insert(0, apart.pop(apart.index("generator")))  # colour is better spent on the generators
    points[" curve"] = [tuple(row) for row in points[apart].to_numpy()]
    curves, places = list(points[" curve"].unique()), list(points[" x"].unique())
    colours, dashes = (list(dict.fromkeys(key[part] for key in curves)) for part in (slice(1), slice(1, None)))
    dashes.sort(key=any)  # what lacks the other parameters is drawn solid
    legend = {}
    for panel, generator in zip(panels.axes, generators, strict=False):
        for key, rows in (points if shared else points[points["generator"] == generator]).groupby(" curve", sort=False):
            colour, dash = colours.index(key[:1]), dashes.index(key[1:])
            parts = (
                f"{name} = {text}" if name in grid else text for name, text in zip(apart, key, strict=True) if text
            )
            style = {"color": COLOURS[colour % len(COLOURS)], "linestyle": DASHES[dash % len(DASHES)], "linewidth": 1.1}
            style |= {"marker": MARKERS[(colour + dash // len(DASHES)) % len(MARKERS)], "markersize": 3}
            style["label"] = label = literal(", ".join(parts))
            groups = rows.groupby(" at", sort=False)
            curve = intervals(groups[" y"], CONFIDENCE).assign(x=groups[" x"].agg("mean" if is_number else "first"))
            if not is_number:
                shift = 0.6 * (curves.index(key) + 0.5) / len(curves) - 0.3
                curve["x"], style["linestyle"] = curve["x"].map(places.index) + shift, "none"
                style["marker"] = MARKERS[(colour + dash) % len(MARKERS)]
            line = _draw(panel, curve.sort_values("x"), style)
            if label not in legend or line.get_marker() != "None":
                legend[label] = line
        if not is_number:
            slanted = {"rotation": 25, "ha": "right"} if sum(map(len, places)) > 36 / len(panels.axes) else {}
            panel.set_xticks(range(len(places)), map(literal, places), **slanted)
            panel.set_xlim(-0.5, len(places) - 0.5)
        elif x in grid and x != "mu" and 0 < 30 * table[x].min() <= table[x].max():
            panel.set_xscale("log")
        if y in SCORES or AT_A_LEVEL.fullmatch(y):  # with few seeds, an interval can reach beyond what a score can be
            panel.set_ylim(min(points[" y"].min(), 0) - 0.04, 1.04)
    titles = [""] if shared else [literal(name) for name in generators]
    return panels.finish(_words(x), _words(y), titles, {label: line for label, line in legend.items() if label})


def _draw(ax: Any, curve: Any, style: dict[str, Any]) -> Any:
    band = {"color": style["color"], "alpha": 0.18, "linewidth": 0}
    for _, level in curve[curve["x"].isna()].iterrows():
        line = ax.axhline(level["mean"], **style | {"marker": "None"})
        if level["low"] < level["high"]:
            ax.axhspan(level["low"], level["high"], **band)
    if (curve := curve.dropna(subset="x")).empty:
        return line
    if len(curve) == 1 or style["linestyle"] == "none":
        ax.vlines(curve["x"], curve["low"], curve["high"], color=style["color"], linewidth=1)
    else:
        ax.fill_between(curve["x"], curve["low"], curve["high"], **band)
    return ax.plot(curve["x"], curve["mean"], **style)[0]


def _words(column: str) -> str:
    if match := AT_A_LEVEL.fullmatch(column):
        return f"{WORDS[match[1]]} at level {match[2]}"
    return WORDS.get(column, literal(column.removeprefix("detector.").replace("_", " ")))
