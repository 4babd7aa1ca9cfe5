"""The expected degrees of a whole graph's first nodes.

These vary mostly with the community that each node happens to join: a hub's may be a hundred times another's. The
communities' chances are known, so a regression takes that scatter out of the mean of the runs.
"""

from collections.abc import Iterable

import numpy as np

from ...basics.parameters import Array
from ...model.theory.simulation import HEAD_ERROR

HEAD = 50  # nodes
FEWEST_HUBS = 15  # how often the first node must have been of the classes that matter


def mean_by_arrival(runs: Iterable[tuple[Array, Array]], fewest: int, shares: Array, hub_degree: Array) -> Array:
    """Each run gives its nodes' classes and final degrees. The last two arguments have an item for each class."""
    mean_hub = shares @ hub_degree
    fewest = max(fewest, int(FEWEST_HUBS * (shares @ hub_degree**2) / mean_hub**2))
    total, heads, control = np.zeros(1), [], []
    for classes, degrees in runs:
        total = total + degrees
        heads.append(degrees[:HEAD].copy())
        control.append(hub_degree[classes[:HEAD]] / mean_hub - 1)
        if len(heads) >= fewest:
            first = _corrected(np.array(heads), np.array(control))[:, 0]
            if first.std() <= HEAD_ERROR * first.mean() * len(first) ** 0.5:
                break
            fewest += fewest // 8
    total /= len(heads)
    total[:HEAD] = _corrected(np.array(heads), np.array(control)).mean(axis=0).clip(min=0)
    return total


def _corrected(degrees: Array, control: Array) -> Array:
    """Both have a row for each run. The control variate is 0 in expectation."""
    centred = control - control.mean(axis=0)
    return degrees - control * (centred * degrees).sum(axis=0) / ((centred**2).sum(axis=0) + 1e-9)
