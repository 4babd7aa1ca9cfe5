"""The `sweep` command."""

import sys
from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.atomic import check_writable, replacing
from ..basics.parameters import refuse
from ..errors import ParameterError, needs_extra
from .options import chosen_model, model_options, parse_numbers


@click.command()
@model_options()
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
            axes[name.replace("-", "_")] = [parse_numbers(value) for value in values.split(",")]
        except click.BadParameter:
            refuse("--grid", "a name and its values, as in mu=0.1,0.3", item)
    chosen = chosen_model(model, options | {name: values[0] for name, values in axes.items() if name != "N"})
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
