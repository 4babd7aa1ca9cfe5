"""A model's predictions."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..model.base import Model
from .axes import MOST_CURVES, axes_or_new, finish


def plot_expected_sequence(
    model: Model,
    N: int,
    communities: Iterable[int] | None = None,
    order: str = "arrival",
    method: str = "finite",
    ax: Any = None,
    **style: Any,
) -> Any:
    """Each community's expected in-degrees.

    Parameters
    ----------
    model : Model
    N : int
    communities : list of ints, optional
        By default the first ten.
    order, method : str
        As in the model's `expected_degree_sequence`.
    ax : matplotlib axes, optional
    **style
        For the lines, as in matplotlib's `plot`.

    See Also
    --------
    plot_survival, expected_degree_sequence

    Examples
    --------
    >>> len(ncg.plot_expected_sequence(ncg.PricePareto(2, 5, [0.3, 0.7]), 1000).lines)
    2
    """
    ax = axes_or_new(ax)
    for index in range(min(len(model.communities), MOST_CURVES)) if communities is None else communities:
        sequence = model.expected_degree_sequence(N, index, order, method)
        sequence[sequence < 1e-2] = np.nan  # the last nodes expect nothing, which a log scale cannot show
        ax.loglog(
            np.arange(len(sequence)) + 1, sequence, **{"label": f"community {index}", "color": f"C{index}"} | style
        )
    return finish(ax, "order of arrival" if order == "arrival" else "rank", "expected in-degree")
