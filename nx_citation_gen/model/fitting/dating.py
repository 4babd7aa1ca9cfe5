"""Give an observed graph the times that the user named, and say what is irregular about them."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...basics.parameters import Array, refuse
from ...basics.times import YEARS, as_times
from ...errors import ParameterError
from ...graph.chronology import as_numbers, oldest_first, own_times
from ...graph.citation_graph import CitationGraph
from ...graph.labels import node_values

MOST_STRAY_YEARS = 700  # a time that is further from the rest is a slip, such as 201 for 2001


def with_times(g: CitationGraph, time: Any, notes: list[str]) -> CitationGraph:
    """The graph with checked times as its column "time", or without that column."""
    columns = {name: column for name, column in g.node_data.items() if name != "time"}
    if time is None:
        times = own_times(g)
        if times is None and "time" in g.node_data:
            notes.append("The node attribute 'time' holds no numbers or dates, and was not used.")
    else:
        times = None if time is False else _named_times(g, time)
    columns |= {} if times is None else {"time": times}
    return g.unchecked_copy(node_data=columns)


def in_order_with_notes(g: CitationGraph, notes: list[str]) -> CitationGraph:
    if "time" not in g.node_data:
        return g
    times = as_numbers(g.node_data["time"])
    citing, cited = times.repeat(g.out_degree()), times[g.indices]
    earlier, tied, later = (np.count_nonzero(test) for test in (cited < citing, cited == citing, cited > citing))
    low, high = np.nanquantile(times, [0.02, 0.98])
    if low == high or not earlier + later:
        notes.append("The times were not used: nearly all nodes have the same, or no reference spans two.")
        return replace(g, node_data={name: column for name, column in g.node_data.items() if name != "time"})
    strays = (times < low - MOST_STRAY_YEARS) | (times > high + MOST_STRAY_YEARS)
    if YEARS[0] <= np.nanmedian(times) < YEARS[1] and high - low < MOST_STRAY_YEARS and strays.any():
        raise ParameterError(
            f"nearly all times are years from {low:.0f} to {high:.0f}, but {strays.sum():,} are far off, such as "
            f"{g.node_data['time'][strays][0]}, and would distort the ages; correct them, or leave them empty"
        )
    if later > 2 * earlier:
        raise ParameterError(
            f"{later:,} of {g.number_of_edges():,} references go to later nodes, so the edges or the times run "
            "backwards. Edges must point from the citing node to the cited one: read the file with reverse=True "
            "(--reverse), or with columns=(citing, cited) (--columns) if it has a header, or fit with time=False"
        )
    ends = g.node_data["time"][[np.nanargmin(times), np.nanargmax(times)]]
    first, last = (f"{end:.10g}" if ends.dtype.kind == "f" else end for end in ends)
    notes.append(
        f"Times run from {first} to {last}. Nodes without a time: {np.isnan(times).sum():,}. "
        f"References to a node of the same time: {tied:,}; to a later one: {later:,}."
    )
    return oldest_first(g)


def _named_times(g: CitationGraph, time: Any) -> Array:
    if isinstance(time, str) and time not in g.node_data:
        refuse("time", f"one of the node attributes {list(g.node_data)}", time)
    try:
        values = g.node_data[time] if isinstance(time, str) else node_values(g, time)
    except ParameterError:
        nodes = f"the {len(g):,} nodes, such as {g.node_names()[:2].tolist()}"
        refuse("time", f"a node attribute's name, or one time for each of {nodes}: as a mapping, or in order", time)
    times = as_times(values, "time")
    if np.isnan(as_numbers(times)).all():
        raise ParameterError(f"no node has a time under time={time!r:.60}")
    return times
