"""Take the sampling noise out of an averaged sequence."""

import numpy as np

from ...basics.parameters import Array

# Sequences change fastest at their two ends, so bins start there at one node and widen by this factor.
WIDENING = 1.08


def smoothed(sums: Array, counts: Array) -> Array:
    """`sums / counts`, averaged over bins and interpolated between their centres, with its total kept."""
    length = len(sums)
    means = sums / np.maximum(counts, 1)
    if length < 3 / (WIDENING - 1) or not sums.any():
        return means
    half = np.rint(WIDENING ** np.arange(np.log(length / 2) / np.log(WIDENING))).astype(int)
    bounds = np.unique(np.concatenate([[0, length], half, length - half]))
    binned = np.add.reduceat(means, bounds[:-1]) / np.diff(bounds)
    curve = np.interp(np.arange(length), (bounds[:-1] + bounds[1:] - 1) / 2, binned)
    return curve * (means.sum() / curve.sum())
