"""Models as versioned JSON, and the classes that such text may name."""

from __future__ import annotations

import json
import math
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..basics.parameters import refuse

if TYPE_CHECKING:
    from .model import Model

JSON_FORMAT = 1


def to_text(model: Model) -> str:
    # Strict JSON has no infinity.
    parameters = {name: _replace(value, math.inf, "inf") for name, value in model.parameters.items()}
    return json.dumps({"format": JSON_FORMAT, "model": type(model).__name__, "parameters": parameters})


def from_text(text: str | bytes, expected: type[Model]) -> Model:
    try:
        saved = json.loads(text)
        version, name, parameters = saved["format"], saved["model"], dict(saved["parameters"])
    except (ValueError, TypeError, KeyError):
        refuse("a saved model", "JSON with 'format', 'model' and 'parameters'", text)
    if version != JSON_FORMAT:
        refuse("the model's format", f"{JSON_FORMAT} (a later one needs a newer nx-citation-gen)", version)
    kind = {kind.__name__: kind for kind in model_classes().values()}.get(str(name))
    if kind is None or not issubclass(kind, expected):
        refuse("the saved model", f"a known {expected.__name__}", name)
    try:
        return kind(**{key: _replace(value, "inf", math.inf) for key, value in parameters.items()})
    except TypeError:
        refuse("the saved parameters", f"those of {name}", sorted(parameters))


def model_classes() -> dict[str, type[Model]]:
    """Every model, by the name of its folder: any folder of the package with a `model.py` is one."""
    from .model import Model

    root = Path(__file__).parents[1]
    for file in root.glob("*/model.py"):
        import_module(f"{root.name}.{file.parent.name}.model")
    ours = (kind for kind in Model.__subclasses__() if kind.__module__.startswith(f"{root.name}."))
    return dict(sorted((kind.__module__.split(".")[1].replace("_", "-"), kind) for kind in ours))


def _replace(value: Any, old: Any, new: Any) -> Any:
    if isinstance(value, list | tuple):
        return [new if item == old else item for item in value]
    return new if value == old else value
