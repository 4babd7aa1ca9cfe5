"""Options that several commands share, and the model that they describe."""

import os
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.parameters import refuse
from ..core.model import Model
from ..core.registry import models_by_command
from ..errors import ParameterError

MODELS = models_by_command()


def parse_numbers(text: str) -> Any:
    """One number, or a list if there are commas."""
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number, or numbers with commas between them") from None
    values = [int(value) if value.is_integer() else value for value in values]
    return values if len(values) > 1 else values[0]


def parse_column(text: str) -> str | int:
    return int(text) if text.removeprefix("-").isdigit() else text


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    helps = {f.name: f.metadata["help"] for kind in MODELS.values() for f in fields(kind) if "help" in f.metadata}
    for name, text in reversed(helps.items()):
        flags = [f"--{name.replace('_', '-')}", *([f"-{name}"] if len(name) == 1 else [])]
        command = click.option(*flags, name, type=parse_numbers, metavar="X[,X...]", help=text)(command)
    nodes = click.option(
        "-N", "-n", "--nodes", "N", type=parse_numbers, metavar="N", required=True, help="Number of nodes."
    )
    return click.argument("model")(nodes(command))


def chosen_model(source: str, options: dict[str, Any]) -> Model:
    """A model by name or from a file, with the given options set."""
    parameters: dict[str, Any] = {"p": 1} if source in MODELS else {}
    if source in MODELS:
        kind = MODELS[source]
    elif os.path.isfile(source):
        saved = ncg.load_model(source)
        kind, parameters = type(saved), saved.parameters
    else:
        refuse("MODEL", f"{', '.join(MODELS)} or a saved model's file", source)
    parameters |= {name: value for name, value in options.items() if value is not None}
    for name in sorted(parameters.keys() - {field.name for field in fields(kind)}):
        raise ParameterError(f"{kind.__name__} has no parameter {name}")
    if missing := [
        f"--{field.name}" for field in fields(kind) if field.default is MISSING and field.name not in parameters
    ]:
        raise ParameterError(f"{source} needs {' and '.join(missing)}")
    return kind(**parameters)
