"""What a file's name says: its format, and where its labels are."""

from pathlib import Path

from ..basics.atomic import PathLike


def ending(path: PathLike) -> str:
    """The format's ending in lower case, without any `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def is_compressed(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"


def labels_beside(edges: PathLike) -> Path:
    """LFR's `community.dat`, LINQS's `name.content`, or our `name.labels.ending`."""
    path = Path(edges)
    cut = len(path.name) - 3 * is_compressed(path) - len(ending(path))
    stem, tail = path.name[:cut], path.name[cut:]
    if ending(path) == ".dat" and "network" in stem:
        return path.with_name(stem.replace("network", "community") + tail)
    if ending(path) == ".cites":
        return path.with_name(stem + ".content" + tail[len(".cites") :])
    return path.with_name(f"{stem}.labels{tail}")
