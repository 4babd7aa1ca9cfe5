"""The `sweep` command."""

import sys
import warnings
from dataclasses import fields, is_dataclass, replace
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.atomic import check_writable
from ..basics.parameters import refuse
from ..errors import ParameterError
from ..model.base import load_model
from .options import MODELS, chosen_model, imported, model_options, parse_numbers
from .outputs import new_figure, save_figure
from .reading_options import reading_options


@click.command()
@model_options(nodes_required=False)
@click.argument("more", nargs=-1)
@click.option("--replica", multiple=True, type=click.Choice(list(MODELS)), help="Add a fit of each graph. Repeatable.")
@reading_options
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
    for option, path in [("--output", output), ("--plot", plot)]:
        inputs = filter(None, [*sources, options["labels"]])
        if path and any(Path(path).resolve() == Path(source).resolve() for source in inputs):
            refuse(option, "another file than those that are read", path)
    reading = {name: options.pop(name) for name in list(options) if name in signature(ncg.read_graph).parameters}
    models = _models([source for source in sources if source not in graphs], options, axes)
    detectors = {name: _detector(name, directed) for name in detector or ["leiden"]}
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


def _models(sources: list[str], options: dict[str, Any], axes: dict[str, list[Any]]) -> dict[str, Any]:
    """Each gets the options that it has. One that none has goes to all, to be refused."""
    settings = {setting.partition("=")[0].replace("-", "_"): setting for setting in options.pop("settings")}
    options = {name: value for name, value in options.items() if value is not None}
    if not sources and (options or settings):
        raise ParameterError(f"{next(iter(options | settings))} is a parameter of a model, and no MODEL is one")
    names, models = {source: _parameters_of(source) for source in sources}, {}
    for source, own in names.items():
        others = {name for parameters in names.values() for name in parameters} - own
        given = {name: value for name, value in options.items() if name not in others}
        given |= {name: axes[name][0] for name in own if name in axes and not Path(source).is_file()}
        models[source] = chosen_model(source, given | {"settings": [x for n, x in settings.items() if n not in others]})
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


def _parameters_of(source: str) -> set[str]:
    model: Any = MODELS.get(source)
    if model is None and Path(source).is_file():
        model = load_model(source)
    elif ":" in source:
        model = imported("MODEL", source)
    return {item.name for item in fields(model)} if is_dataclass(model) else set()
