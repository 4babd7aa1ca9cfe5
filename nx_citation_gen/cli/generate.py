"""The `generate` command."""

import secrets
import sys
from typing import Any

import click

import nx_citation_gen as ncg

from .models import chosen_model, model_options, parameters_given
from .options import parse_column


@click.command()
@model_options()
@click.option("--seed", type=int, help="By default a new one, which is reported.")
@click.option("-o", "--output", default="-", metavar="FILE", help="By default the edges go to standard output.")
@click.option("--labels", metavar="FILE", help="Where a table's labels go. By default beside it.")
@click.option("--initial-graph", metavar="FILE", help="A labelled graph to continue.")
@click.option("--time-column", type=parse_column, metavar="COLUMN", help="The initial graph's publication times.")
@click.option("--multigraph", is_flag=True, help="Allow repeated citations.")
def generate(
    model: str,
    N: int,
    seed: int | None,
    output: str,
    labels: str | None,
    initial_graph: str | None,
    time_column: str | int | None,
    multigraph: bool,
    **options: Any,
) -> None:
    """Write one graph.

    MODEL is price-pareto, vigor-dormancy, topic-space, lfr, a file saved by fit, or module:Class. The ending of the
    output picks its format: .tsv, .csv (either with .gz), .parquet, .dat (LFR), .graphml or .npz.

    \b
    Examples:
      nx-citation-gen generate price-pareto -N 30000 -p 0.2,0.3,0.5 -m 5,10,8 --rho 0.6 -o graph.parquet
      nx-citation-gen generate vigor-dormancy -N 27770 -m 13 --m0 631 --alpha 13 --seed 1 | head
      nx-citation-gen generate topic-space -N 10000 -p 20 -m 10 --mu 0.3 -o graph.graphml
      nx-citation-gen generate model.json -N 1e6 -o replica.tsv.gz
    """
    from ..files import table_writing, writing

    if time_column is not None and initial_graph is None:
        raise click.UsageError("--time-column needs --initial-graph")
    chosen = chosen_model(model, parameters_given(**options))
    if output != "-":
        writing.check_destination(output, labels)
    elif labels:
        writing.check_table(labels)
    initial = None if initial_graph is None else ncg.read_graph(initial_graph, time_column=time_column)
    for note in () if initial is None else initial.notes:
        click.echo(note, err=True)
    used = secrets.randbits(32) if seed is None else seed
    g = chosen.sample(N, used, initial_graph=initial, multigraph=multigraph)
    if seed is None:
        click.echo(f"seed: {used}", err=True)
    if output != "-":
        writing.write_graph(g, output, labels, progress=True)
        return
    if labels:
        writing.write_labels_alone(g, labels)
    table_writing.write_edges(g, sys.stdout.buffer, ".tsv", progress=not sys.stdout.isatty())
