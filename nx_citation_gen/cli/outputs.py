"""The files that commands write. Whatever would stop that is refused before the work starts."""

import os
from pathlib import Path
from typing import Any

from ..basics.atomic import check_writable, replacing
from ..basics.parameters import refuse
from ..errors import needs_extra


def check_output(option: str, path: str | None, inputs: list[Any], *endings: str) -> None:
    if path is None:
        return
    target = check_writable(path)
    if endings and Path(path).suffix.lower() not in endings:
        refuse(option, f"a {' or '.join(endings)} file", path)
    if target.exists() and any(source and os.path.exists(source) and target.samefile(source) for source in inputs):
        refuse(option, "another file than those that are read", path)


def figure_for(path: str | None, inputs: list[Any]) -> Any:
    """If --plot was given, an empty figure that needs no display."""
    if path is None:
        return None
    check_output("--plot", path, inputs)
    with needs_extra("plot"):
        from matplotlib.figure import Figure
    figure = Figure(layout="constrained")
    if Path(path).suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        refuse("--plot", "a picture's file, such as .png, .pdf or .svg", path)
    return figure


def save_figure(figure: Any, path: str) -> None:
    with replacing(path) as (draft,):
        figure.savefig(draft, dpi=150)
