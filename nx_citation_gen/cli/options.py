"""Options that several commands share, and the model that they describe."""

import os
import sys
from collections.abc import Callable
from dataclasses import MISSING, fields
from importlib import import_module
from typing import Any

import click

from ..basics.parameters import refuse
from ..errors import ParameterError
from ..model.base import Model, load_model
from ..model.process import FROM_A_FIT
from ..model.registry import models_by_command, register_model

MODELS = models_by_command()
FITTABLE = {name: model for name, model in MODELS.items() if hasattr(model, "fit")}


def parse_numbers(text: str) -> Any:
    """One number; a list if there are commas; the rows of an array if there are semicolons."""
    try:
        rows = [[float(part) for part in row.split(",")] for row in text.split(";")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number, or numbers with commas between them") from None
    rows = [[int(value) if value.is_integer() else value for value in row] for row in rows]
    return rows if len(rows) > 1 else rows[0] if len(rows[0]) > 1 else rows[0][0]


def parse_column(text: str) -> str | int:
    return int(text) if text.removeprefix("-").isdigit() else text


def imported(option: str, path: str) -> Any:
    """What `module:name` stands for. As with `python -m`, the module may be in the current folder."""
    module, _, name = path.partition(":")
    if "" not in sys.path:
        sys.path.append("")
    try:
        return getattr(import_module(module), name)
    except Exception as error:  # a user's module can fail in any way
        raise ParameterError(f"{option} {path} cannot be imported: {type(error).__name__}: {error}") from None


def model_options(nodes_required: bool = True) -> Callable[[Any], Any]:
    """MODEL, `-N`, an option for each parameter of the registered models, and `--set` for those of others."""

    def decorate(command: Any) -> Any:
        about = "A parameter that has no option, as of a model given as module:Class. Repeatable."
        command = click.option("--set", "settings", multiple=True, metavar="NAME=X[,X...]", help=about)(command)
        helps: dict[str, str] = {}
        for item in (item for model in MODELS.values() for item in fields(model)):
            if item.name not in (*FROM_A_FIT, "label_sets"):
                helps[item.name] = helps.get(item.name) or item.metadata.get("help", "")
        for name, text in reversed(helps.items()):
            flags = [f"--{name.replace('_', '-')}", *([f"-{name}"] if len(name) == 1 else [])]
            command = click.option(*flags, name, type=parse_numbers, metavar="X[,X...]", help=text)(command)
        nodes = click.option(
            "-N",
            "-n",
            "--nodes",
            "N",
            type=parse_numbers,
            metavar="N",
            required=nodes_required,
            help="Number of nodes.",
        )
        return click.argument("model")(nodes(command))

    return decorate


def chosen_model(source: str, options: dict[str, Any]) -> Model:
    """A model by name, from a file or from a module, with the given options set."""
    given = {name: value for name, value in options.items() if value is not None and name != "settings"}
    for name, _, text in (setting.partition("=") for setting in options.get("settings", ())):
        given[name.replace("-", "_")] = parse_numbers(text)
    if source not in MODELS and os.path.isfile(source):
        return load_model(source).with_parameters(**given)
    model_class = MODELS.get(source) or (imported("MODEL", source) if _is_import_path(source) else None)
    if not (isinstance(model_class, type) and issubclass(model_class, Model)):
        refuse("MODEL", f"{', '.join(MODELS)}, a saved model's file, or a model's module:Class", source)
    declared = {item.name: item for item in fields(register_model(model_class)) if item.name not in FROM_A_FIT}
    for name in sorted(given.keys() - declared.keys()):
        raise ParameterError(f"{model_class.__name__} has no parameter {name}")
    if "p" in declared:
        given.setdefault("p", 1)
    if "mu" in declared and declared["mu"].default is MISSING and ("flows" in given or given.get("p") == 1):
        given.setdefault("mu", None)
    required = (name for name, item in declared.items() if item.default is item.default_factory is MISSING)
    if missing := [f"--{name}" if source in MODELS else f"--set {name}=" for name in required if name not in given]:
        raise ParameterError(f"{source} needs {' and '.join(missing)}")
    return model_class(**given)


def _is_import_path(text: str) -> bool:
    return ":" in text and all(part.isidentifier() for part in text.replace(":", ".").split("."))
