"""The `fit` command."""

import inspect
from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.atomic import check_writable
from ..basics.parameters import refuse
from ..errors import ParameterError
from .options import MODELS, parse_column


@click.command()
@click.argument("edges")
@click.option("--labels", metavar="FILE", help="A table of nodes and communities. By default the one beside EDGES.")
@click.option("--model", type=click.Choice(list(MODELS)), default="price-pareto", show_default=True)
@click.option("--method", help="calibrated (default), gini, intra, indegree, msle; or likelihood (default), scan.")
@click.option("--community", type=click.Choice(["labels", "leiden", "none"]), help="Where the communities come from.")
@click.option("--decay", is_flag=True, default=None, help="With msle, fit q too.")
@click.option("--reverse", is_flag=True, help="The file lists the cited node first (.cites files are known to).")
@click.option("--columns", nargs=2, type=parse_column, metavar="CITING CITED", help="By name, or position from 0.")
@click.option(
    "--label-column", type=parse_column, metavar="COLUMN", help="The column or node attribute of communities."
)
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
    from ..basics.text import as_text
    from ..reading import labels_found_for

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
