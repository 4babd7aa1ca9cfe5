"""What a file's name says: its format, and where its labels are."""

from pathlib import Path

from ..basics.atomic import PathLike

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}


def compression(path: PathLike) -> str | None:
    return COMPRESSIONS.get(Path(path).suffix.lower())


def ending(path: PathLike) -> str:
    """The format's ending in lower case, without that of any compression."""
    return Path(Path(path).stem if compression(path) else path).suffix.lower()


def labels_beside(edges: PathLike) -> Path:
    """LFR's `community.dat`, LINQS's `name.content`, or our `name.labels.ending`."""
    path = Path(edges)
    cut = len(path.stem if compression(path) else path.name) - len(ending(path))
    stem, tail = path.name[:cut], path.name[cut:]
    if ending(path) == ".dat" and "network" in stem:
        return path.with_name(stem.replace("network", "community") + tail)
    if ending(path) == ".cites":
        return path.with_name(stem + ".content" + tail[len(".cites") :])
    return path.with_name(f"{stem}.labels{tail}")
