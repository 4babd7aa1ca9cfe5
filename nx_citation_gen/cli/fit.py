"""The `fit` command."""

import inspect
from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.text import as_text
from ..errors import ParameterError
from .models import FITTABLE
from .options import COMMUNITIES, community_option, reading_options
from .outputs import check_output, figure_for, save_figure


@click.command()
@click.argument("edges")
@click.option("--model", type=click.Choice(list(FITTABLE)), default="price-pareto", show_default=True)
@click.option("--method", help="calibrated (default), gini, intra, indegree, msle; or likelihood (default), scan.")
@community_option
@click.option("--decay", is_flag=True, default=None, help="With msle, fit q too.")
@reading_options
@click.option("--intervals", is_flag=True, help="Also print 95% intervals.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("-o", "--output", metavar="FILE", help="Save the model as JSON, for generate and sweep.")
@click.option("--plot", metavar="FILE", help="Save a picture of the fit: .png, .pdf or .svg.")
@click.option("--save-graph", metavar="FILE", help="Save the graph as fitted, as .npz, for generate --initial-graph.")
def fit(
    edges: str,
    model: str,
    method: str | None,
    community: str | None,
    decay: bool | None,
    intervals: bool,
    seed: int,
    output: str | None,
    plot: str | None,
    save_graph: str | None,
    **reading: Any,
) -> None:
    """Fit a model to the graph in EDGES, and print the result.

    \b
    Examples:
      nx-citation-gen fit cora.cites -o cora.json --plot cora.png
      nx-citation-gen fit edges.csv --labels nodes.csv --label-column field --time-column year --intervals
      nx-citation-gen fit edges.csv --community leiden -o model.json --save-graph fitted.npz
      nx-citation-gen fit hep-th.txt.gz --model vigor-dormancy
    """
    inputs = [edges, reading["labels"]]
    check_output("--output", output, inputs, ".json")
    check_output("--save-graph", save_graph, inputs, ".npz")
    figure = figure_for(plot, inputs)
    result = fitted(edges, reading, model, seed, method=method, decay=decay, community=community)
    if output:
        result.model.save(output)
    if save_graph:
        result.graph.write(save_graph)
    click.echo(result)
    if plot:
        from ..plots.fits import draw_overview

        draw_overview(result, figure)
        save_figure(figure, plot)
    if intervals:
        bounds = result.intervals(seed=seed)
        rows = [
            {"community": str(label)} | {name: _range(name, *pairs[row]) for name, pairs in bounds.items()}
            for row, label in enumerate(result.labels)
        ]
        click.echo("\n95% intervals\n" + as_text(rows))


def fitted(edges: str, reading: dict[str, Any], model: str, seed: int, **given: Any) -> Any:
    """The model's fit to a file, with those of the options that were given."""
    estimator = FITTABLE[model].fit
    accepted, options = inspect.signature(estimator).parameters, {name: value for name, value in given.items() if value}
    for name in sorted(options.keys() - accepted.keys()):
        raise ParameterError(f"--{name} does not apply to {model}")
    g = ncg.read_graph(edges, **reading)
    if "community" in options:
        options["community"] = COMMUNITIES[options["community"]]
    elif g.labels == () and "community" in accepted:
        advice = "give --labels or --label-column, or --community leiden"
        g = g.unchecked_copy(notes=(*g.notes, f"The file has no labels, so it is one community; for more, {advice}."))
        options["community"] = None
    return estimator(g, seed=seed, **options)


def _range(name: str, low: float, high: float) -> str:
    digits = 7 if name == "q" else 3
    return f"{low:.{digits}f} to {high:.{digits}f}"
