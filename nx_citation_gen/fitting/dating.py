"""Give an observed graph the times that the user named, and say what is irregular about them."""

from collections.abc import Sized
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.parameters import Array, refuse
from ..basics.times import as_times
from ..errors import ParameterError
from ..graph.chronology import as_numbers, oldest_first, own_times
from ..graph.citation_graph import CitationGraph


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
    return CitationGraph.unchecked(**vars(g) | {"node_data": columns})


def in_order_with_notes(g: CitationGraph, notes: list[str]) -> CitationGraph:
    if "time" not in g.node_data:
        return g
    times = as_numbers(g.node_data["time"])
    known = np.flatnonzero(~np.isnan(times))
    citing, cited = times.repeat(g.out_degree()), times[g.indices]
    earlier, tied, later = (np.count_nonzero(test) for test in (cited < citing, cited == citing, cited > citing))
    if not earlier + later:
        notes.append("The times were not used: no reference joins two nodes of different times.")
        return replace(g, node_data={name: column for name, column in g.node_data.items() if name != "time"})
    if later > earlier:
        raise ParameterError(
            f"{later:,} of {g.number_of_edges():,} references go to later nodes, so the edges or the times run "
            "backwards. Edges must point from the citing node to the cited one: read the file with reverse=True "
            "(--reverse), or fit with time=False"
        )
    first, last = g.node_data["time"][known[[times[known].argmin(), times[known].argmax()]]]
    notes.append(
        f"Times run from {first} to {last}. Nodes without a time: {len(g) - len(known):,}. "
        f"References to a node of the same time: {tied:,}; to a later one: {later:,}."
    )
    return oldest_first(g)


def _named_times(g: CitationGraph, time: Any) -> Array:
    values: Any
    if isinstance(time, str):
        if time not in g.node_data:
            refuse("time", f"one of the node attributes {list(g.node_data)}", time)
        values = g.node_data[time]
    elif hasattr(time, "items"):
        values = map(dict(time.items()).get, g.node_names().tolist())
    elif np.iterable(time) and isinstance(time, Sized) and len(time) == len(g):
        values = time
    else:
        refuse("time", "a node attribute's name, a mapping from node to time, or one time for each node", time)
    times = as_times(values, "time")
    if np.isnan(as_numbers(times)).all():
        raise ParameterError(
            f"no node has a time under time={time!r:.60}; the nodes are {g.node_names()[:3].tolist()}..."
        )
    return times
