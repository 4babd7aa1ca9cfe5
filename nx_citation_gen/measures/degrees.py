"""Measures of degrees."""

import numpy as np

from ..basics.parameters import Array
from ..graph.counts import occurrences, ranks_within
from .adjacency import Adjacency


def gini(degree: Array) -> float:
    """The Gini index, with denominator n - 1."""
    return gini_by_community(np.zeros(len(degree), np.int32), degree, 1).item()


def ks_distance(one: Array, other: Array) -> float:
    """The Kolmogorov-Smirnov distance between two samples of degrees."""
    return ks_by_community((np.zeros_like(one), one), (np.zeros_like(other), other), 1).item()


def assortativity(links: Adjacency, degree: Array) -> float:
    """Pearson's correlation of `degree` at the two ends of the edges; NaN if it is constant at either."""
    if not (edges := len(links.indices)):
        return np.nan
    # These sums avoid NumPy's dot product, whose own threads would compete with those of a fit.
    made, received = links.degree(), occurrences(links.indices, len(degree))
    start, end = (degree - (degree * count).sum() / edges for count in (made, received))
    scale = np.sqrt((start**2 * made).sum() * (end**2 * received).sum())
    return float((start.repeat(made) * end[links.indices]).sum() / scale) if scale else np.nan


def ks_by_community(one: tuple[Array, Array], other: tuple[Array, Array], count: int) -> Array:
    """The Kolmogorov-Smirnov distance between two samples of (community, degree), in each community."""
    samples = [np.sort(community.astype(np.int64) << 32 | degree) for community, degree in (one, other)]
    points = np.union1d(*(keys[np.diff(keys, prepend=-1) > 0] for keys in samples))
    owner, cdfs = points >> 32, []
    for keys in samples:
        bounds = np.searchsorted(keys, np.arange(count + 1, dtype=np.int64) << 32)
        cdfs.append((np.searchsorted(keys, points, "right") - bounds[owner]) / np.maximum(np.diff(bounds), 1)[owner])
    distance = np.zeros(count)
    np.maximum.at(distance, owner, abs(cdfs[0] - cdfs[1]))
    return distance


def sorted_within(community: Array, degree: Array) -> tuple[Array, Array]:
    """Both arrays, by community and then by falling degree."""
    keys = np.sort(community.astype(np.int64) << 32 | (2**32 - 1 - degree.astype(np.int64)))
    return (keys >> 32).astype(np.int32), 2**32 - 1 - (keys & (2**32 - 1))


def gini_by_community(community: Array, degree: Array, count: int) -> Array:
    """The Gini index of each community's degrees, with denominator n - 1; 0 where it has no meaning."""
    community, degree = sorted_within(community, degree)
    sizes, totals = np.bincount(community, minlength=count), np.bincount(community, degree, count)
    below = np.bincount(community, degree * ranks_within(community, count), count)
    scale = (sizes - 1) * totals
    return np.divide(scale - 2 * below, scale, out=np.zeros(count), where=scale > 0)
