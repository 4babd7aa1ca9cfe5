"""The `sweep` command."""

import sys
import warnings
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.atomic import check_writable
from ..basics.parameters import refuse
from ..errors import ParameterError
from .options import MODELS, chosen_model, imported, model_options, parse_numbers
from .outputs import new_figure, save_figure


@click.command()
@model_options(nodes_required=False)
@click.option(
    "--grid",
    multiple=True,
    metavar="NAME=X,X...",
    help="Values of N, or of a model's or detector's parameter. Repeatable.",
)
@click.option("--seeds", type=int, default=5, show_default=True, help="Graphs per grid point, seeded from 0.")
@click.option(
    "--detector",
    multiple=True,
    help="leiden (default), louvain, infomap, label-propagation, greedy, nx-louvain, or your own as "
    "module:function. Repeatable.",
)
@click.option("--baseline", multiple=True, type=click.Choice(["sbm", "lfr"]), help="Add matched graphs. Repeatable.")
@click.option("--tau1", type=float, help="The exponent of the LFR baseline's degrees.  [default: 2.5]")
@click.option("--tau2", type=float, help="The exponent of its community sizes.  [default: 1.5]")
@click.option("-j", "--jobs", type=int, default=1, show_default=True, help="Workers; -1 uses every core.")
@click.option("--timeout", type=float, default=120, show_default=True, help="Seconds allowed for making a graph.")
@click.option("-o", "--output", metavar="FILE", help="A CSV file to fill or resume. By default standard output.")
@click.option("--plot", metavar="FILE", help="Save a plot of AMI against what the grid varies (.png, .pdf, .svg).")
def sweep(
    model: str,
    N: int | None,
    grid: tuple[str, ...],
    seeds: int,
    detector: tuple[str, ...],
    baseline: tuple[str, ...],
    tau1: float | None,
    tau2: float | None,
    jobs: int,
    timeout: float,
    output: str | None,
    plot: str | None,
    **options: Any,
) -> None:
    """Score community detectors over a grid of parameters.

    MODEL is price-pareto, vigor-dormancy, topic-space, lfr, a file saved by fit, or module:Class.

    \b
    Example:
      nx-citation-gen sweep price-pareto -N 2000 -p 20 -m 10 --rho 0.5 --grid mu=0.1,0.3,0.5,0.7 \\
        --detector leiden --detector louvain --baseline sbm -j 2 -o sweep.csv --plot sweep.png
    """
    axes = _axes(grid)
    if (N is None) == ("N" not in axes):
        raise ParameterError("give the number of nodes once: -N, or --grid N=...")
    chosen = chosen_model(model, options | {name: axes[name][0] for name in _parameters_of(model) if name in axes})
    detectors = {name: imported("--detector", name) if ":" in name else name for name in detector or ["leiden"]}
    exponents = {name: value for name, value in [("tau1", tau1), ("tau2", tau2)] if value is not None}
    if exponents and "lfr" not in baseline:
        raise ParameterError("--tau1 and --tau2 are for --baseline lfr")
    baselines = [partial(ncg.matched_lfr, **exponents) if name == "lfr" and exponents else name for name in baseline]
    if plot:
        figure = new_figure()
        if check_writable(plot).suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
            refuse("--plot", "a picture's file, such as .png, .pdf or .svg", plot)
        if output and Path(output).resolve() == Path(plot).resolve():
            refuse("--plot", "another file than --output", plot)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: click.echo(f"note: {message}", err=True)
        table = ncg.sweep(
            chosen, N, axes, seeds, detectors, baselines=baselines, n_jobs=jobs, output=output, timeout=timeout
        )
    if not output:
        table.to_csv(sys.stdout, index=False, lineterminator="\n")
    errors = table["error"].dropna()
    if len(errors) == len(table):
        raise ParameterError(f"every row failed; the first: {errors.iloc[0]}")
    if plot:
        ncg.plot_sweep(table, ax=figure.subplots())
        save_figure(figure, plot)
    if len(errors):
        click.echo(f"{len(errors)} of {len(table)} rows failed; the first: {errors.iloc[0]}", err=True)


def _axes(grid: tuple[str, ...]) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    for item in grid:
        name, _, values = item.partition("=")
        if not name or not all(values.split(",")):
            refuse("--grid", "a name and its values, as in mu=0.1,0.3", item)
        if (name := name.replace("-", "_")) in axes:
            raise ParameterError(f"--grid names {name} twice; give all its values at once, as in {name}=1,2")
        axes[name] = [_value(text) for text in values.split(",")]
    return axes


def _value(text: str) -> Any:
    """A detector's parameter need not be a number."""
    try:
        return parse_numbers(text)
    except click.BadParameter:
        return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def _parameters_of(model: str) -> list[str]:
    """Those for which the grid may have to stand in. A saved model has all of its own."""
    is_import = ":" in model and not Path(model).is_file()
    model_class = imported("MODEL", model) if is_import else MODELS.get(model)
    return [item.name for item in fields(model_class)] if is_dataclass(model_class) else []
