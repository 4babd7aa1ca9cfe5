"""The `nx-citation-gen` command."""

import inspect
import os
import secrets
import signal
import sys
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

import click

import nx_citation_gen as ncg

from .core.atomic import check_writable, replacing
from .core.model import Model
from .core.parameters import refuse
from .core.storage import model_classes
from .errors import ParameterError, needs_extra

MODELS = model_classes()


def _numbers(text: str) -> Any:
    """One number, or a list if there are commas."""
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number, or numbers with commas between them") from None
    values = [int(value) if value.is_integer() else value for value in values]
    return values if len(values) > 1 else values[0]


def _column(text: str) -> str | int:
    return int(text) if text.removeprefix("-").isdigit() else text


def _model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    helps = {f.name: f.metadata["help"] for kind in MODELS.values() for f in fields(kind) if f.metadata}
    for name, text in reversed(helps.items()):
        flags = [f"--{name.replace('_', '-')}", *([f"-{name}"] if len(name) == 1 else [])]
        command = click.option(*flags, name, type=_numbers, metavar="X[,X...]", help=text)(command)
    nodes = click.option("-N", "-n", "--nodes", "N", type=_numbers, metavar="N", required=True, help="Number of nodes.")
    return click.argument("model")(nodes(command))


def _model(source: str, options: dict[str, Any]) -> Model:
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


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(ncg.__version__, prog_name="nx-citation-gen")
def cli() -> None:
    """Generate citation networks with communities, fit them to real ones, and benchmark detectors.

    \b
    Examples:
      nx-citation-gen generate price-pareto -N 10000 -p 20 -m 10 --rho 0.5 --mu 0.3 -o graph.tsv
      nx-citation-gen fit graph.tsv -o model.json
      nx-citation-gen sweep price-pareto -N 1000 -p 10 -m 10 --rho 0.5 --grid mu=0.2,0.5,0.8
    """


@cli.command()
@_model_options
@click.option("--seed", type=int, help="By default a new one, which is reported.")
@click.option("-o", "--output", default="-", metavar="FILE", help="By default the edges go to standard output.")
@click.option("--labels", metavar="FILE", help="Where a table's labels go. By default beside it.")
@click.option("--initial-graph", metavar="FILE", help="A labelled graph to continue.")
@click.option("--multigraph", is_flag=True, help="Allow repeated citations.")
def generate(
    model: str,
    N: int,
    seed: int | None,
    output: str,
    labels: str | None,
    initial_graph: str | None,
    multigraph: bool,
    **options: Any,
) -> None:
    """Write one graph.

    MODEL is price-pareto, vigor-dormancy, or a file saved by fit. The ending of the output picks its
    format: .tsv, .csv (either with .gz), .parquet, .dat (LFR), .graphml or .npz.

    \b
    Examples:
      nx-citation-gen generate price-pareto -N 30000 -p 0.2,0.3,0.5 -m 5,10,8 --rho 0.6 -o graph.parquet
      nx-citation-gen generate vigor-dormancy -N 27770 -m 13 --m0 631 --alpha 13 --seed 1 | head
      nx-citation-gen generate model.json -N 1e6 -o replica.tsv.gz
    """
    from .files import writing

    chosen = _model(model, options)
    if output != "-":
        writing.check_destination(output, labels)
    else:
        writing.check_tables(*filter(None, [labels]))
    initial = None if initial_graph is None else ncg.read_graph(initial_graph)
    used = secrets.randbits(32) if seed is None else seed
    g = chosen.sample(N, used, initial_graph=initial, multigraph=multigraph)
    if seed is None:
        click.echo(f"seed: {used}", err=True)
    if output != "-":
        writing.write_graph(g, output, labels, progress=True)
        return
    if labels:
        with replacing(labels) as (draft,):
            writing.write_table_file(writing.write_labels, g, draft)
    writing.write_edges(g, sys.stdout.buffer, ".tsv", progress=not sys.stdout.isatty())


@cli.command()
@click.argument("edges")
@click.option("--labels", metavar="FILE", help="A table of nodes and communities. By default the one beside EDGES.")
@click.option("--model", type=click.Choice(list(MODELS)), default="price-pareto", show_default=True)
@click.option("--method", help="calibrated (default), gini, intra, indegree, msle; or likelihood (default), scan.")
@click.option("--community", type=click.Choice(["labels", "leiden", "none"]), help="Where the communities come from.")
@click.option("--decay", is_flag=True, default=None, help="With msle, fit q too.")
@click.option("--reverse", is_flag=True, help="The file lists the cited node first (.cites files are known to).")
@click.option("--columns", nargs=2, type=_column, metavar="CITING CITED", help="By name, or position from 0.")
@click.option("--label-column", type=_column, metavar="COLUMN", help="The column or node attribute of communities.")
@click.option("--header/--no-header", default=None, help="For a table where that cannot be seen.")
@click.option("--intervals", is_flag=True, help="Also print 95% intervals.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("-o", "--output", metavar="FILE", help="Save the model as JSON, for generate and sweep.")
def fit(
    edges: str,
    model: str,
    method: str | None,
    community: str | None,
    decay: bool | None,
    intervals: bool,
    seed: int,
    output: str | None,
    **reading: Any,
) -> None:
    """Fit a model to the graph in EDGES, and print the result.

    \b
    Examples:
      nx-citation-gen fit cora.cites -o cora.json
      nx-citation-gen fit edges.csv --labels nodes.csv --label-column field --intervals
      nx-citation-gen fit hep-th.txt.gz --model vigor-dormancy
    """
    from .core.text import as_text
    from .files.reading import labels_found_for

    estimator = getattr(MODELS[model], "fit")  # noqa: B009 (its parameters differ by model)
    options: dict[str, Any] = {
        name: value for name, value in {"method": method, "decay": decay, "community": community}.items() if value
    }
    for name in sorted(options.keys() - inspect.signature(estimator).parameters.keys()):
        raise ParameterError(f"--{name} does not apply to {model}")
    if output and check_writable(output).suffix.lower() != ".json":  # which also keeps it off the input files
        refuse("--output", "a .json file", output)
    g = ncg.read_graph(edges, **reading)
    if community:
        options["community"] = {"labels": "community", "leiden": "leiden", "none": None}[community]
    elif g.labels == () and "community" in inspect.signature(estimator).parameters:
        raise ParameterError(f"{edges} has no labels; give --labels or --label-column, or --community leiden or none")
    result = estimator(g, seed=seed, **options)
    if output:
        result.model.save(output)
    click.echo(result)
    if not reading["labels"] and (beside := labels_found_for(edges)):
        click.echo(f"Labels read from {beside}.")
    if intervals:
        bounds = result.intervals(seed=seed)
        rows = [
            {"community": str(label)} | {name: "{:.3f} to {:.3f}".format(*pairs[row]) for name, pairs in bounds.items()}
            for row, label in enumerate(result.labels)
        ]
        click.echo("\n95% intervals\n" + as_text(rows))


@cli.command()
@_model_options
@click.option("--grid", multiple=True, metavar="NAME=X,X...", help="Values of a parameter to sweep. Repeatable.")
@click.option("--seeds", type=int, default=5, show_default=True, help="Graphs per grid point, seeded from 0.")
@click.option("--detector", multiple=True, help="leiden (default), louvain, infomap or nx-louvain. Repeatable.")
@click.option("--baseline", multiple=True, type=click.Choice(["sbm", "lfr"]), help="Add matched graphs. Repeatable.")
@click.option("-j", "--jobs", type=int, default=1, show_default=True, help="Workers; -1 uses every core.")
@click.option("--timeout", type=float, default=120, show_default=True, help="Seconds allowed for making a graph.")
@click.option("-o", "--output", metavar="FILE", help="A CSV file to fill or resume. By default standard output.")
@click.option("--plot", metavar="FILE", help="Save a plot of AMI against mixing (.png, .pdf, .svg).")
def sweep(
    model: str,
    N: int,
    grid: tuple[str, ...],
    seeds: int,
    detector: tuple[str, ...],
    baseline: tuple[str, ...],
    jobs: int,
    timeout: float,
    output: str | None,
    plot: str | None,
    **options: Any,
) -> None:
    """Score community detectors over a grid of parameters.

    MODEL is price-pareto, vigor-dormancy, or a file saved by fit.

    \b
    Example:
      nx-citation-gen sweep price-pareto -N 2000 -p 20 -m 10 --rho 0.5 --grid mu=0.1,0.3,0.5,0.7 \\
        --detector leiden --detector louvain --baseline sbm -j 2 -o sweep.csv --plot sweep.png
    """
    axes = {}
    for item in grid:
        name, _, values = item.partition("=")
        try:
            axes[name.replace("-", "_")] = [_numbers(value) for value in values.split(",")]
        except click.BadParameter:
            refuse("--grid", "a name and its values, as in mu=0.1,0.3", item)
    chosen = _model(model, options | {name: values[0] for name, values in axes.items() if name != "N"})
    if plot:
        with needs_extra("plot"):
            from matplotlib.figure import Figure
        figure = Figure(layout="constrained")
        if check_writable(plot).suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
            refuse("--plot", "a picture's file, such as .png, .pdf or .svg", plot)
    settings: dict[str, Any] = {"baselines": baseline, "n_jobs": jobs, "output": output, "timeout": timeout}
    table = ncg.sweep(chosen, N, axes, seeds, detector or "leiden", **settings)
    if not output:
        table.to_csv(sys.stdout, index=False, lineterminator="\n")
    if plot:
        ncg.plot_sweep(table, ax=figure.subplots())
        with replacing(plot) as (draft,):
            figure.savefig(draft, dpi=150)
    errors = table["error"].dropna()
    if len(errors) == len(table):
        raise ParameterError(f"every row failed; the first: {errors.iloc[0]}")
    if len(errors):
        click.echo(f"{len(errors)} of {len(table)} rows failed; the first: {errors.iloc[0]}", err=True)


def main() -> None:
    """Run the command, with every error as one line."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleaned up
    try:
        cli(prog_name="nx-citation-gen", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except click.Abort:
        _fail("interrupted", 130)
    except (ParameterError, ModuleNotFoundError, OSError, MemoryError) as error:
        _fail(str(error) or "out of memory", 1)


def _fail(message: str, code: int) -> None:
    click.echo("error: " + " ".join(message.split()), err=True)
    sys.exit(code)
