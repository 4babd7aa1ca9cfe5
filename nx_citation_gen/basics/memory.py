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
# For each version: its mount, the files of the limit and the use, and the prefix of a whole group's statistics.
CGROUP_1 = "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"
CGROUP_2 = "", "memory.max", "memory.current", ""


def require(form: str, nodes: float, edges: float, extra: float = 0) -> int:
    """Raise unless a graph of this size, in this form, and `extra` bytes fit in the free memory.

    Returns how many such graphs may be made at once.
    """
    needed = _bytes(form, nodes, edges) + extra
    if needed < ALWAYS_FITS:
        return int(8 * ALWAYS_FITS / max(needed, 1))
    if needed < (free := available()):
        return max(1, int(free / needed / 2))
    advice = ""
    if form != "arrays" and (as_arrays := _bytes("arrays", nodes, edges) + extra) < free:
        advice = f"; model.sample(N) returns it as arrays in {as_arrays / 2**30:,.1f} GiB"
    raise ParameterError(
        f"N = {nodes:,.0f} with about {edges:,.0f} edges needs {needed / 2**30:,.1f} GiB of memory as {form}, "
        f"and {free / 2**30:,.1f} GiB is free{advice}"
    )


def available() -> int:
    import psutil

    return max(0, min([psutil.virtual_memory().available, *free_in_cgroups()]))


def free_in_cgroups(root: Path = Path("/")) -> list[int]:
    """What a container, Slurm or systemd still allows this process's group and those above it. psutil sees none of it.

    All the processes of a group count against its limit. Cached files do not, since the system can drop them.
    """
    free, memberships = [], ["0::/"]
    with suppress(OSError):
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    for _, controllers, path in (line.split(":", 2) for line in memberships):
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limit, usage, prefix = CGROUP_1 if controllers else CGROUP_2
        group = Path(path.lstrip("/"))
        for folder in (root / "sys/fs/cgroup" / mount / part for part in [group, *group.parents]):
            with suppress(OSError, ValueError):  # not mounted here, or "max"
                free.append(int((folder / limit).read_text()))
                free[-1] -= int((folder / usage).read_text())
                sizes = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                free[-1] += sum(int(sizes.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
    return free


def _bytes(form: str, nodes: float, edges: float) -> float:
    per_node, per_edge = COST[form]
    return per_node * nodes + per_edge * edges
