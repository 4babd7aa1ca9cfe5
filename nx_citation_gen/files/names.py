"""What a file's name says: its format, and where its labels are."""

from pathlib import Path

from ..basics.atomic import PathLike

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".graphmlz": "gzip"}
LFR_LABELS = ["community", "community_first_level", "community_second_level"]


def compression(path: PathLike) -> str | None:
    return COMPRESSIONS.get(Path(path).suffix.lower())


def ending(path: PathLike) -> str:
    """The format's ending in lower case, without that of any compression."""
    name = Path(Path(path).name.lower().replace(".graphmlz", ".graphml"))
    return (Path(name.stem) if compression(name) else name).suffix


def labels_beside(edges: PathLike) -> list[Path]:
    """LINQS's `name.content`, our `name.labels.ending`, or LFR's `community.dat` and then its two levels."""
    path = Path(edges)
    cut = len(path.stem if compression(path) else path.name) - len(ending(path))
    stem, tail = path.name[:cut], path.name[cut:]
    if ending(path) == ".dat" and "network" in stem:
        return [path.with_name(stem.replace("network", name) + tail) for name in LFR_LABELS]
    if ending(path) == ".cites":
        return [path.with_name(stem + ".content" + tail[len(".cites") :])]
    return [path.with_name(f"{stem}.labels{tail}")]


def both_levels(labels: PathLike) -> list[Path]:
    """The file, and if it is LFR's first level, the second one too."""
    path = Path(labels)
    return list(dict.fromkeys([path, path.with_name(path.name.replace(LFR_LABELS[1], LFR_LABELS[2]))]))
