"""The `sweep` command."""

import sys
import warnings
from dataclasses import fields, replace
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.parameters import refuse
from ..errors import ParameterError
from .models import MODELS, chosen_model, model_at, model_options, parameters_given
from .options import imported, parse_numbers, reading_options
from .outputs import check_output, figure_for, save_figure


@click.command()
@model_options(nodes_required=False)
@click.argument("more", nargs=-1)
@click.option("--replica", multiple=True, type=click.Choice(list(MODELS)), help="Add a fit of each graph. Repeatable.")
@reading_options
@click.option("--grid", multiple=True, metavar="NAME=X,X...", help="Values of N or of any parameter. Repeatable.")
@click.option("--seeds", type=int, default=5, show_default=True, help="Graphs per grid point, seeded from 0.")
@click.option(
    "--detector",
    multiple=True,
    help="leiden (default), leiden-cpm, louvain, infomap, label-propagation, greedy, nx-louvain, or your own as "
    "module:function. Repeatable.",
)
@click.option("--directed", is_flag=True, help="Give the detectors the direction of the citations.")
@click.option("--baseline", multiple=True, type=click.Choice(["sbm", "lfr"]), help="Add matched graphs. Repeatable.")
@click.option("--tau1", type=float, help="The exponent of the LFR baseline's degrees.  [default: 2.5]")
@click.option("--tau2", type=float, help="The exponent of its community sizes.  [default: 1.5]")
@click.option("-j", "--jobs", type=int, default=1, show_default=True, help="Workers; -1 uses every core.")
@click.option("--timeout", type=float, help="Seconds allowed for a graph or a detector.  [default: 120 and 3600]")
@click.option("-o", "--output", metavar="FILE", help="A CSV file to fill or resume. By default standard output.")
@click.option("--plot", metavar="FILE", help="Save a plot of AMI against what the grid varies (.png, .pdf, .svg).")
def sweep(
    model: str,
    more: tuple[str, ...],
    replica: tuple[str, ...],
    N: int | None,
    grid: tuple[str, ...],
    seeds: int,
    detector: tuple[str, ...],
    directed: bool,
    baseline: tuple[str, ...],
    tau1: float | None,
    tau2: float | None,
    jobs: int,
    timeout: float | None,
    output: str | None,
    plot: str | None,
    **options: Any,
) -> None:
    """Score community detectors over a grid of parameters.

    MODEL is price-pareto, vigor-dormancy, topic-space, lfr, a file saved by fit, or module:Class. It can also be
    the file of a real graph with labels. MORE are further generators of those kinds.

    \b
    Examples:
      nx-citation-gen sweep cora.cites --replica topic-space --grid resolution=0.5,1,2
      nx-citation-gen sweep price-pareto -N 2000 -p 20 -m 10 --rho 0.5 --grid mu=0.1,0.3,0.5,0.7 \\
        --detector leiden --detector louvain --baseline sbm -j 2 -o sweep.csv --plot sweep.png
    """
    axes = _axes(grid)
    sources = list(dict.fromkeys([model, *more]))
    graphs = [source for source in sources if _is_graph_file(source)]
    if (N is not None and "N" in axes) or (N is None and "N" not in axes and graphs != sources):
        raise ParameterError("give the number of nodes once: -N, or --grid N=...")
    if replica and not graphs:
        raise ParameterError("--replica needs the file of a graph to fit")
    check_output("--output", output, inputs := [*sources, options["labels"]])
    figure = figure_for(plot, inputs)
    if plot and output and Path(output).resolve() == Path(plot).resolve():
        refuse("--plot", "another file than --output", plot)
    reading = {name: options.pop(name) for name in list(options) if name in signature(ncg.read_graph).parameters}
    models = _models([source for source in sources if source not in graphs], parameters_given(**options), axes)
    detectors = {name: _detector(name, directed) for name in detector or ["leiden"]}
    exponents = {name: value for name, value in [("tau1", tau1), ("tau2", tau2)] if value is not None}
    if exponents and "lfr" not in baseline:
        raise ParameterError("--tau1 and --tau2 are for --baseline lfr")
    baselines = [partial(ncg.matched_lfr, **exponents) if name == "lfr" and exponents else name for name in baseline]
    generators = _real_graphs(graphs, reading, replica) | models
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: click.echo(f"note: {message}", err=True)
        table = ncg.sweep(
            generators, N, axes, seeds, detectors, baselines=baselines, n_jobs=jobs, output=output, timeout=timeout
        )
    if not output:
        table.to_csv(sys.stdout, index=False, lineterminator="\n")
    errors = table["error"].dropna()
    if len(errors) == len(table):
        raise ParameterError(f"every row failed; the first: {errors.iloc[0]}")
    if plot:
        ncg.plot_sweep(table, ax=figure)
        save_figure(figure, plot)
    if len(errors):
        click.echo(f"{len(errors)} of {len(table)} rows failed; the first: {errors.iloc[0]}", err=True)


def _is_graph_file(source: str) -> bool:
    if source in MODELS or not Path(source).is_file() or Path(source).suffix.lower() == ".json":
        return False
    with open(source, "rb") as file:
        return file.read(1) != b"{"  # a model may have been saved under any name


def _models(sources: list[str], given: dict[str, Any], axes: dict[str, list[Any]]) -> dict[str, Any]:
    """Each gets the parameters that it has. One that none has goes to all, to be refused."""
    if given and not sources:
        raise ParameterError(f"{next(iter(given))} is a parameter of a model, and no MODEL is one")
    names, models = {source: {item.name for item in fields(model_at(source))} for source in sources}, {}
    for source, own in names.items():
        others = set().union(*names.values()) - own
        first = {name: axes[name][0] for name in own if name in axes and not Path(source).is_file()}
        models[source] = chosen_model(source, {name: x for name, x in given.items() if name not in others} | first)
    kinds = [type(model).__name__ for model in models.values()]
    return dict(zip(kinds, models.values(), strict=True)) if len(set(kinds)) == len(kinds) else models


def _real_graphs(paths: list[str], reading: dict[str, Any], replicas: tuple[str, ...]) -> dict[str, Any]:
    generators = {}
    for path in paths:
        name = Path(path).name if len(paths) == 1 else path
        generators[name] = g = ncg.read_graph(path, **reading)
        for model in replicas:
            fit = getattr(MODELS[model], "fit", None) or refuse("--replica", "a model that can be fitted", model)
            generators[f"{model} replica" + f" of {name}" * (len(paths) > 1)] = fit(g, seed=0)
    return generators


def _detector(name: str, directed: bool) -> Any:
    given = imported("--detector", name) if ":" in name else name
    if not directed:
        return given
    return replace(given, directed=True) if isinstance(given, ncg.Detector) else ncg.Detector(given, directed=True)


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
