"""The options for a model's parameters, and the model that they describe."""

import os
from collections.abc import Callable
from dataclasses import MISSING, fields
from functools import partial
from typing import Any

import click

from ..basics.parameters import refuse
from ..errors import ParameterError
from ..model.base import Model, load_model
from ..model.process import FROM_A_FIT
from ..model.registry import models_by_command, register_model
from .options import imported, parse_numbers, stacked

MODELS = models_by_command()
FITTABLE = {name: model for name, model in MODELS.items() if hasattr(model, "fit")}


def model_options(nodes_required: bool = True) -> Callable[[Any], Any]:
    """MODEL, `-N`, an option for each parameter of the registered models, and `--set` for those of others."""
    helps: dict[str, str] = {}
    for item in (item for model in MODELS.values() for item in fields(model)):
        if item.name not in (*FROM_A_FIT, "label_sets"):
            helps[item.name] = helps.get(item.name) or item.metadata.get("help", "")
    numbers = partial(click.option, type=parse_numbers, metavar="X[,X...]")
    options = [numbers("-N", "-n", "--nodes", "N", metavar="N", required=nodes_required, help="Number of nodes.")]
    for name, text in helps.items():
        options.append(numbers(f"--{name.replace('_', '-')}", *[f"-{name}"] * (len(name) == 1), name, help=text))
    about = "A parameter that has no option, as of a model given as module:Class. Repeatable."
    options.append(click.option("--set", "settings", multiple=True, metavar="NAME=X[,X...]", help=about))
    return stacked(click.argument("model"), *options)


def parameters_given(settings: tuple[str, ...], **options: Any) -> dict[str, Any]:
    """Those that `model_options` received, by name."""
    given = {name: value for name, value in options.items() if value is not None}
    pairs = (setting.partition("=") for setting in settings)
    return given | {name.replace("-", "_"): parse_numbers(text) for name, _, text in pairs}


def model_at(source: str) -> Any:
    """The model in a file, or the class that has this name or is at module:Class."""
    if source not in MODELS and os.path.isfile(source):
        return load_model(source)
    is_import_path = ":" in source and all(part.isidentifier() for part in source.replace(":", ".").split("."))
    model = imported("MODEL", source) if is_import_path else MODELS.get(source)
    if not (isinstance(model, type) and issubclass(model, Model)):
        refuse("MODEL", f"{', '.join(MODELS)}, a saved model's file, or a model's module:Class", source)
    return register_model(model)


def chosen_model(source: str, given: dict[str, Any]) -> Model:
    if isinstance(model := model_at(source), Model):
        return model.with_parameters(**given)
    declared = {item.name: item for item in fields(model) if item.name not in FROM_A_FIT}
    for name in sorted(given.keys() - declared.keys()):
        raise ParameterError(f"{model.__name__} has no parameter {name}")
    if "p" in declared:
        given = {"p": 1} | given
    if "mu" in declared and declared["mu"].default is MISSING and ("flows" in given or given.get("p") == 1):
        given = {"mu": None} | given
    required = (name for name, item in declared.items() if item.default is item.default_factory is MISSING)
    if missing := [f"--{name}" if source in MODELS else f"--set {name}=" for name in required if name not in given]:
        raise ParameterError(f"{source} needs {' and '.join(missing)}")
    return model(**given)
