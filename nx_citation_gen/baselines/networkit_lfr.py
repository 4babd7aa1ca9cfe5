"""NetworKit's LFR generator. Its own sequences take whole means and round the mixing up, so it is given ours."""

import signal
from contextlib import nullcontext, suppress
from importlib import import_module, util
from threading import Lock
from typing import Any

import numpy as np
from numpy.random import Generator

from ..basics.parameters import Array
from ..errors import needs_extra
from ..graph.citation_graph import CitationGraph
from ..graph.intake import from_edges
from ..sampling.rounding import round_at_random

_networkit = Lock()  # its seed and its number of threads are global


def lfr_sizes(like: Array, inside: float, exponent: float, source: Generator) -> Array:
    """Sizes with the same sum, from a power law between 0.8 of the smallest and 1.25 of the largest.

    Where that range allows, each is large enough for members with `inside` neighbours in it.
    """
    N, largest = like.sum(), 1.25 * like.max()
    shape = min(max(0.8 * like.min(), inside + 2), largest), largest, exponent
    count = max(round(N / _quantiles(np.linspace(0, 1, 1001), *shape).mean()), min(len(like), 2))
    ends = _quantiles(_spread(count, source), *shape).cumsum()
    sizes = np.diff(np.rint(ends * N / ends[-1]), prepend=0).astype(np.int64)
    return sizes[sizes > 0]


def import_networkit() -> Any:
    """A plain import would restyle every plot, if seaborn is installed."""
    style = import_module("matplotlib").rc_context() if util.find_spec("matplotlib") else nullcontext()
    with _networkit, needs_extra("evaluate"), style:
        import networkit
    return networkit


def lfr_graph(sizes: Array, degree: float, mu: float, exponent: float, source: Generator) -> CitationGraph:
    """Each edge once. Raises RuntimeError if the degrees do not fit into the communities."""
    networkit = import_networkit()
    degrees = _degrees(sizes, degree, mu, exponent, source)
    inside = round_at_random((1 - mu) * degrees, source.random())
    with _networkit:
        threads = networkit.getMaxNumberOfThreads()
        networkit.setNumberOfThreads(1)  # with more, a seed does not fix the graph
        try:
            networkit.setSeed(int(source.integers(2**31)), False)
            generator = networkit.generators.LFRGenerator(len(degrees))
            generator.setDegreeSequence(degrees.tolist())
            generator.setCommunitySizeSequence(sizes.tolist())
            generator.setMu(np.maximum(1 - (inside + 0.25) / np.maximum(degrees, 1), 0).tolist())
            generator.run()
        finally:
            networkit.setNumberOfThreads(threads)
            with suppress(ValueError, TypeError):  # only the main thread can, and only for a handler of Python's
                signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))  # NetworKit would keep Ctrl-C to itself
    edges = np.array(list(generator.getGraph().iterEdges()), np.int32).reshape(-1, 2)
    community = np.unique(generator.getPartition().getVector(), return_inverse=True)[1]
    return from_edges(len(degrees), edges[:, 0], edges[:, 1], community=community)


def _degrees(sizes: Array, mean: float, mu: float, exponent: float, source: Generator) -> Array:
    """A power law up to ten times its mean, or as far as a community of the median node can hold."""
    from scipy.optimize import brentq

    N = sizes.sum()
    room = np.median(sizes.repeat(sizes)) - 1
    mean = min(mean, N - 1)
    most = max(min(10 * mean, 0.8 * room / max(1 - mu, 0.5), N - 1), mean) * (1 + 1e-9)
    levels = _spread(N, source)
    least = np.exp(brentq(lambda low: _quantiles(levels, np.exp(low), most, exponent).mean() - mean, -50, np.log(most)))
    return np.minimum(round_at_random(_quantiles(levels, least, most, exponent), source.random()), N - 1)


def _quantiles(levels: Array, low: float, high: float, exponent: float) -> Array:
    """Of the density x ** -exponent between `low` and `high`."""
    if exponent == 1:
        return low * (high / low) ** levels
    return (low ** (1 - exponent) * (1 - levels) + high ** (1 - exponent) * levels) ** (1 / (1 - exponent))


def _spread(count: int, source: Generator) -> Array:
    """One uniform number from each of `count` equal parts of 0 to 1, in random order."""
    return (source.permutation(count) + source.random(count)) / count
