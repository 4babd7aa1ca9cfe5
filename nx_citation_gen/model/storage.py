"""Models as versioned JSON."""

import json
import math
from collections.abc import Mapping
from typing import Any

from ..basics.parameters import refuse
from ..errors import ParameterError
from .process import FROM_A_FIT
from .registry import model_named

# A model is saved in the earliest format that can hold it. The second added `label_sets`.
FORMATS = 1, 2


class UnknownModelError(ParameterError):
    """The text is a saved model, but of a class that is not registered here."""


def to_text(name: str, parameters: Mapping[str, Any], from_a_fit: Mapping[str, Any]) -> str:
    # Strict JSON has no infinity.
    parameters = {key: _replace(value, math.inf, "inf") for key, value in parameters.items()}
    version = 2 if "label_sets" in parameters else 1
    saved = {"format": version, "model": name, "parameters": parameters} | dict(from_a_fit)
    return json.dumps(saved, default=lambda value: value.as_json())


def from_text(text: str | bytes, expected: type) -> Any:
    try:
        saved = json.loads(text)
        version, name, parameters = saved["format"], str(saved["model"]), dict(saved["parameters"])
    except (ValueError, TypeError, KeyError, RecursionError):
        refuse("a saved model", "JSON with 'format', 'model' and 'parameters'", text)
    if version not in FORMATS:
        refuse("the model's format", "1 or 2 (a later one needs a newer nx-citation-gen)", version)
    if (model_class := model_named(name)) is None:
        raise UnknownModelError(f"the saved model must be a known one; import the module that registers {name!r:.60}")
    if not issubclass(model_class, expected):
        refuse("the saved model", f"a {expected.__name__}", name)
    try:
        values = {key: _replace(value, "inf", math.inf) for key, value in parameters.items()}
        return model_class(**values, **{key: saved[key] for key in FROM_A_FIT if key in saved})
    except (TypeError, OverflowError, RecursionError):
        refuse("the saved parameters", f"those of {name}", sorted(parameters))


def _replace(value: Any, old: Any, new: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(new if item == old else item for item in value)
    return new if value == old else value
