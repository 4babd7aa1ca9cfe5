"""Tell the user's own code, which may be edited at any time, from libraries and this package."""

import os
import sys
from pathlib import Path
from types import ModuleType

LIBRARIES = ("site-packages", "dist-packages")
PYTHON, PACKAGE = Path(os.__file__).parent, Path(__file__).parents[1]


def is_own_file(file: str | None) -> bool:
    if not (isinstance(file, str) and file.endswith(".py")) or any(folder in file for folder in LIBRARIES):
        return False
    return not (Path(file).is_relative_to(PYTHON) or Path(file).is_relative_to(PACKAGE))


def is_own(module: object) -> bool:
    """A package that is installed in editable mode counts as the user's own."""
    return type(module) is ModuleType and is_own_file(vars(module).get("__file__"))


def own_modules() -> list[ModuleType]:
    return [module for module in list(sys.modules.values()) if is_own(module)]
