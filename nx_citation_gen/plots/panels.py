"""Figures of several panels, at the widths of a journal's page."""

from math import ceil
from typing import Any

import numpy as np

from ..basics.parameters import Rule, number, refuse
from .axes import figure_or_new, is_figure

# Okabe and Ito's colours, which colour-blind readers can tell apart. Their yellow is too pale for a line.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
COLUMN, PAGE, NARROWEST_PANEL = 3.4, 7.0, 1.6  # inches
POINTS = 8
WIDTH: Rule = ("from 2 to 50 inches", lambda inches: 2 <= inches <= 50)


class Panels:
    """`ax` is None for a new figure, an empty figure to fill, axes for each panel, or one axes to hold everything."""

    def __init__(self, count: int, ax: Any, width: float | None) -> None:
        width = (COLUMN if count == 1 else PAGE) if width is None else number("width", width, WIDTH)
        self.is_ours = ax is None or is_figure(ax)  # the user's own axes keep their layout and style
        if not self.is_ours:
            self.axes = list(np.ravel(ax))
            if len(self.axes) < count and len(self.axes) != 1:
                refuse("ax", f"one axes, or one for each of the {count} panels", len(self.axes))
            self.axes = self.axes[:count]
            return
        figure = figure_or_new(ax)
        rows = ceil(count / max(int(width / NARROWEST_PANEL), 1))
        self.columns = ceil(count / rows)
        figure.set_size_inches(width, rows * min(0.85 * width / self.columns, 2.2) + 0.4)
        self.axes = list(figure.subplots(rows, self.columns, sharex=True, sharey=True, squeeze=False).flat)
        for index in range(count, len(self.axes)):
            self.axes.pop().remove()
            self.axes[index - self.columns].tick_params(labelbottom=True)

    def finish(self, xlabel: str, ylabel: str, titles: list[str], legend: dict[str, Any]) -> Any:
        """Label the panels, put one legend below them, and return the first."""
        first, size = self.axes[0], {"fontsize": POINTS} if self.is_ours else {}
        for index, (ax, title) in enumerate(zip(self.axes, titles, strict=True)):
            ax.set_title(title, **size)
            if not self.is_ours or index + self.columns >= len(self.axes):
                ax.set_xlabel(xlabel, **size)
            if not self.is_ours or index % self.columns == 0:
                ax.set_ylabel(ylabel, **size)
            if self.is_ours:
                ax.tick_params(which="both", labelsize=POINTS - 1)
                ax.spines[["top", "right"]].set_visible(False)
        if legend:
            self._add_legend(legend)
        return first

    def _add_legend(self, entries: dict[str, Any]) -> None:
        first = self.axes[0]
        figure, room = first.figure, (first.figure if self.is_ours else first).bbox.width
        longest = (0.55 * max(map(len, entries)) + 4) * POINTS * figure.dpi / 72
        rows = ceil(len(entries) / max(int(room / longest), 1))
        style = {"frameon": False, "fontsize": POINTS, "columnspacing": 1.2}
        below = style | {"ncols": ceil(len(entries) / rows)}
        if self.is_ours:
            figure.set_layout_engine("constrained")
            figure.legend(entries.values(), entries, loc="outside lower center", **below)
            figure.set_figheight(figure.get_figheight() + rows * 1.6 * POINTS / 72)
        elif figure.get_layout_engine():
            first.legend(
                entries.values(), entries, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4.6, **below
            )
        else:  # nothing would make room for it outside
            first.legend(entries.values(), entries, **style)
