"""Show that long work goes on."""

import sys
from typing import Any

QUIET_SECONDS = 2


def progress_bar(description: str, unit: str, total: int | None = None, shown: bool | None = None) -> Any:
    """A tqdm bar that appears after a moment and leaves no trace. By default, on a terminal or in a notebook."""
    from tqdm import tqdm

    if shown is None:
        shown = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return tqdm(desc=description, unit=unit, total=total, disable=not shown, leave=False, delay=QUIET_SECONDS)
