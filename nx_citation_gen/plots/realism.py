"""Each candidate's errors beside the baseline's."""

from typing import Any

import numpy as np

from ..basics.parameters import refuse
from ..reports.catalogue import GROUP_OF, PUBLISHED_GROUPS
from ..reports.report import BASELINE, Report
from .axes import figure_or_new, is_figure, literal

WIDEST = 100  # a ratio beyond this, or its reciprocal, is drawn as an arrow at the edge


def plot_realism(report: Report, ax: Any = None) -> Any:
    """Each measure's error over the baseline's: a mark left of the line is more realistic than the DC-SBM.

    Bars are standard deviations over the runs. An arrow stands for a ratio that is off the scale.

    Parameters
    ----------
    report : Report
        From :func:`realism`, with its baseline.
    ax : matplotlib axes or an empty figure, optional

    Returns
    -------
    matplotlib axes

    See Also
    --------
    realism

    Examples
    --------
    >>> model = ncg.PricePareto(4, 5, 0.5, mu=0.1)
    >>> ax = ncg.plot_realism(ncg.realism(model.sample(500, seed=1), {"model": model}, runs=2))
    """
    if not isinstance(report, Report):
        refuse("report", "what realism returns", report)
    ratios, spread, errors, medians = report.ratios, report.spread, report.errors, report.median_ratio()
    names = list(ratios.pop(BASELINE))
    if ax is None or is_figure(ax):
        ax = figure_or_new(ax).subplots()
        ax.figure.set_size_inches(7.5, 1.6 + 0.22 * len(names))
    for index, (graph, by_measure) in enumerate(ratios.items()):
        y = np.array([names.index(name) for name in by_measure]) + 0.7 * ((index + 0.5) / len(ratios) - 0.5)
        x = np.array([*by_measure.values()])
        bars = np.array([spread[graph][name] / (errors[BASELINE][name] or np.nan) for name in by_measure])
        inside = (x >= 1 / WIDEST) & (x <= WIDEST)
        counted = sum(GROUP_OF[name] in PUBLISHED_GROUPS for name in by_measure)
        label = literal(graph) + (f": median {medians[graph]:.2f} on {counted} measures" if counted else "")
        style = {"color": f"C{index}", "markersize": 4}
        ax.errorbar(x[inside], y[inside], xerr=bars[inside], fmt="o", elinewidth=0.8, label=label, **style)
        for beyond, edge, arrow in [(x < 1 / WIDEST, 1 / WIDEST, "<"), (x > WIDEST, WIDEST, ">")]:
            ax.plot(np.full(beyond.sum(), edge), y[beyond], arrow, **style)
    ax.axvline(1, color="black", linewidth=0.8)
    _name_rows(ax, names)
    ax.set(xscale="log", xlim=(0.8 / WIDEST, WIDEST / 0.8), xlabel="error over the DC-SBM's (left is better)")
    ax.xaxis.set_major_formatter("{x:g}")
    if ratios:
        ax.legend(frameon=False, fontsize="small", ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
    return ax


def _name_rows(ax: Any, names: list[str]) -> None:
    """Measures on the left, and their groups, in bands, on the right."""
    ax.set_yticks(range(len(names)), [name.replace("_", " ") for name in names], fontsize="small")
    ax.set_ylim(len(names) - 0.5, -0.5)
    groups = [GROUP_OF[name] for name in names]
    for index, group in enumerate(dict.fromkeys(groups)):
        top, rows = groups.index(group) - 0.5, groups.count(group)
        ax.axhspan(top, top + rows, color="0.5", alpha=0.12 * (index % 2), linewidth=0, zorder=0)
        ax.text(1.01, top + rows / 2, group, transform=ax.get_yaxis_transform(), va="center", fontsize="small")
