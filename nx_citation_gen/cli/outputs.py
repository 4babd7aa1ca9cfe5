"""The files that commands write. Whatever would stop that is refused before the work starts."""

import os
from pathlib import Path
from typing import Any

from ..basics.atomic import check_writable, replacing
from ..basics.parameters import refuse
from ..errors import needs_extra

PICTURES = (".png", ".pdf", ".svg")


def check_output(option: str, path: str | None, endings: tuple[str, ...], inputs: list[Any]) -> None:
    if path is None:
        return
    target = check_writable(path)
    if Path(path).suffix.lower() not in endings:
        refuse(option, f"a {' or '.join(endings)} file", path)
    if target.exists() and any(source and os.path.exists(source) and target.samefile(source) for source in inputs):
        refuse(option, "another file than those that are read", path)


def new_figure() -> Any:
    """A figure that needs no display."""
    with needs_extra("plot"):
        from matplotlib.figure import Figure
    return Figure(layout="constrained")


def save_figure(figure: Any, path: str) -> None:
    with replacing(path) as (draft,):
        figure.savefig(draft, dpi=150)
