"""A graph's publication times, as numbers and as an order of its nodes."""

import numpy as np

from ..basics.parameters import Array
from ..basics.times import as_times
from ..errors import ParameterError
from .citation_graph import CitationGraph
from .selection import select

SECONDS_A_YEAR = 365.2425 * 86_400


def as_numbers(times: Array) -> Array:
    """Checked times as floats, with NaN for the missing. Dates become years."""
    if times.dtype.kind != "M":
        return times.astype(float, copy=False)
    return 1970 + (times - np.datetime64("1970-01-01")) / np.timedelta64(1, "s") / SECONDS_A_YEAR


def own_times(g: CitationGraph) -> Array | None:
    """The node column "time", checked. None unless it holds times, since a user's column may hold anything."""
    try:
        times = as_times(g.node_data.get("time", ()), "time")
    except ParameterError:
        return None
    return None if np.isnan(as_numbers(times)).all() else times


def oldest_first(g: CitationGraph) -> CitationGraph:
    """The graph in the order of its own times, if it has any. Its nodes keep their names, and ties their order."""
    if (times := own_times(g)) is None:
        return g
    times = as_numbers(times)
    undated = np.isnan(times)
    if (np.diff(times[~undated]) >= 0).all() and (not undated.any() or _undated_are_in_place(g, undated)):
        return g
    order = np.argsort(_filled_in(g, times, undated) if undated.any() else times, kind="stable")
    return select(g, nodes=order)


def _undated_are_in_place(g: CitationGraph, undated: Array) -> bool:
    """As the new nodes of a continued graph are."""
    sources = g.sources()
    return bool((g.indices < sources)[undated[sources] | undated[g.indices]].all())


def _filled_in(g: CitationGraph, times: Array, undated: Array) -> Array:
    """An undated node stands at its latest reference, or else at its first citation, or else at the start."""
    sources, (latest_reference, first_citation) = g.sources(), np.full((2, len(g)), np.nan)
    making, receiving = undated[sources], undated[g.indices]
    np.fmax.at(latest_reference, sources[making], times[g.indices[making]])
    np.fmin.at(first_citation, g.indices[receiving], times[sources[receiving]])
    for guess in (latest_reference, first_citation, np.nanmin(times)):
        times = np.where(np.isnan(times), guess, times)
    return times
