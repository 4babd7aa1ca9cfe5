"""Refuse a request that cannot fit in memory before any of it is built."""

from contextlib import suppress
from pathlib import Path

from ..errors import ParameterError

# Measured bytes per node and per edge at the peak of making each form of a graph.
COST = {
    "arrays": (24, 8.5),
    "a NetworkX graph": (760, 155),
    "a NetworkX multigraph": (880, 385),
    "an igraph graph": (40, 62),
}
ALWAYS_FITS = 2**27


def require(form: str, nodes: float, edges: float, extra: float = 0) -> None:
    """Raise unless a graph of this size, in this form, and `extra` bytes fit in the free memory."""
    needed = _bytes(form, nodes, edges) + extra
    if needed < ALWAYS_FITS or needed < (free := available()):
        return
    advice = ""
    if form != "arrays" and (as_arrays := _bytes("arrays", nodes, edges) + extra) < free:
        advice = f"; model.sample(N) returns it as arrays in {as_arrays / 2**30:,.1f} GiB"
    raise ParameterError(
        f"N = {nodes:,.0f} with about {edges:,.0f} edges needs {needed / 2**30:,.1f} GiB of memory as {form}, "
        f"and {free / 2**30:,.1f} GiB is free{advice}"
    )


def available() -> int:
    import psutil

    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # a container's limit, which psutil does not see
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()) - psutil.Process().memory_info().rss)
    return free


def _bytes(form: str, nodes: float, edges: float) -> float:
    per_node, per_edge = COST[form]
    return per_node * nodes + per_edge * edges
