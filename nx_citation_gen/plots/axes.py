"""What the plots share."""

from typing import Any

from ..errors import needs_extra

MOST_CURVES = 10  # as many as there are colours


def is_figure(ax: Any) -> bool:
    return hasattr(ax, "subplots")


def figure_or_new(figure: Any) -> Any:
    if figure is not None:
        return figure
    with needs_extra("plot"):
        from matplotlib import pyplot
    return pyplot.figure(layout="constrained")


def axes_or_new(ax: Any) -> Any:
    return figure_or_new(None).subplots() if ax is None else ax


def finish(ax: Any, xlabel: str, ylabel: str) -> Any:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=False, fontsize="small")
    return ax


def literal(name: str) -> str:
    """Matplotlib reads dollar signs as mathematics, and hides a label that starts with an underscore."""
    return " " * name.startswith("_") + name.replace("$", r"\$")
