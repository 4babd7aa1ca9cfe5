"""The models that saved files and the command line may name."""

import re
from importlib import import_module
from typing import Any, TypeVar

from ..errors import ParameterError

Registered = TypeVar("Registered")

_models: dict[str, Any] = {}


def register_model(model: Registered) -> Registered:
    """Make a model known by its class's name, so that it can be saved, loaded and run from the command line.

    Parameters
    ----------
    model : subclass of Model, or str
        The class, so this serves as a decorator; or ``"module:Class"``, which is imported when first needed.

    Raises
    ------
    ParameterError
        If a model of another module has that name.

    See Also
    --------
    Model
    """
    module, _, name = _path(model).partition(":")
    if _path(_models.get(name, model)) != _path(model):
        raise ParameterError(f"the name of {module}'s {name} is taken, by {_path(_models[name])}")
    _models[name] = model
    return model


def model_named(name: str) -> Any:
    """The registered class of this name, or None."""
    if isinstance(path := _models.get(name), str):
        _models[name] = getattr(import_module(path.partition(":")[0]), name)
    return _models.get(name)


def models_by_command() -> dict[str, Any]:
    """Every class, under its name on the command line: `PricePareto` is price-pareto."""
    return {re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", name).lower(): model_named(name) for name in list(_models)}


def _path(model: Any) -> str:
    return model if isinstance(model, str) else f"{model.__module__}:{model.__name__}"
