"""The `forecast` command."""

import csv
import sys
from pathlib import Path
from typing import Any, TextIO

import click

from ..basics.atomic import replacing
from ..basics.parameters import whole_number
from ..basics.text import spreadsheet_safe
from .fit import fitted
from .options import community_option, parse_numbers, reading_options
from .outputs import check_output

SEPARATORS = {".tsv": "\t", ".csv": ","}


@click.command()
@click.argument("edges")
@click.option("--new-nodes", type=parse_numbers, required=True, metavar="N", help="How many more nodes will arrive.")
@community_option
@reading_options
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("-o", "--output", metavar="FILE", help="A .tsv or .csv file. By default, standard output.")
def forecast(edges: str, new_nodes: int, community: str | None, seed: int, output: str | None, **reading: Any) -> None:
    """Write each node's expected further citations, the highest first.

    The graph in EDGES needs publication times. The fit that the forecast rests on goes to standard error.

    \b
    Examples:
      nx-citation-gen forecast edges.tsv --labels nodes.tsv --time-column year --new-nodes 5000 -o forecast.csv
      nx-citation-gen forecast edges.tsv --labels dates.tsv --time-column date --community none --new-nodes 1e4
    """
    from ..reading import labels_found_for

    new_nodes = whole_number("--new-nodes", new_nodes)
    check_output("--output", output, [edges, reading["labels"] or labels_found_for(edges)], *SEPARATORS)
    fit = fitted(edges, reading, "price-pareto", seed, community=community)
    gains, g = fit.forecast(new_nodes), fit.graph
    rows = sorted(zip(gains, g.node_labels(), g.in_degree().tolist(), gains.values(), strict=True), key=lambda r: -r[3])
    click.echo(fit, err=True)
    if output is None:
        _write(rows, sys.stdout, "\t")
        return
    with replacing(output) as (draft,), draft.open("w", encoding="utf-8", newline="") as file:
        _write(rows, file, SEPARATORS[Path(output).suffix.lower()])


def _write(rows: list[tuple[Any, ...]], file: TextIO, separator: str) -> None:
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow(["node", "community", "citations", "forecast"])
    writer.writerows([*map(spreadsheet_safe, row[:3]), f"{row[3]:.6g}"] for row in rows)
