"""The `compare` command."""

from typing import Any

import click

import nx_citation_gen as ncg

from ..basics.parameters import whole_number
from ..basics.threads import cores
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..native.stream import key_from
from .models import MODELS
from .options import COMMUNITIES, community_option, reading_options
from .outputs import figure_for, save_figure


@click.command()
@click.argument("edges")
@community_option
@reading_options
@click.option("--runs", type=int, default=5, show_default=True, help="How many replicas each model makes.")
@click.option("--skip", multiple=True, metavar="NAME", help="A measure or a group, such as ami. Repeatable.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--plot", metavar="FILE", help="Draw each model's errors over the baseline's, as .png, .pdf or .svg.")
def compare(
    edges: str, community: str | None, runs: int, skip: tuple[str, ...], seed: int, plot: str | None, **reading: Any
) -> None:
    """Fit every model to the graph in EDGES, and print how realistic its replicas are.

    \b
    Examples:
      nx-citation-gen compare cora.cites --plot realism.png
      nx-citation-gen compare edges.csv --community leiden --runs 10
      nx-citation-gen compare hep-th.txt.gz --skip detected
    """
    from ..basics.workers import start_early
    from ..model.fitting.observed import observe
    from ..reports.catalogue import chosen
    from ..reports.realism import MOST_RUNS

    # Whatever can be refused is refused before the fits.
    whole_number("--runs", runs, 1, MOST_RUNS)
    chosen((), skip)
    figure = figure_for(plot, [edges, reading["labels"]])
    start_early(min(cores(), runs), chosen)
    g = ncg.read_graph(edges, **reading)
    labels = COMMUNITIES[community or ("none" if g.labels == () else "labels")]
    fits = _fits(observe(g, labels, key_from(seed), simple=True, whole_truth=True)[0], seed)
    report = ncg.realism(g, fits, runs, seed, community=labels, skip=skip)
    click.echo(report)
    if plot:
        ncg.plot_realism(report, figure)
        save_figure(figure, plot)


def _fits(g: CitationGraph, seed: int) -> dict[str, Any]:
    """Of every model that can be fitted to the graph and can then make a replica."""
    fits = {}
    for name, model in MODELS.items():
        if estimator := getattr(model, "fit", None):
            try:
                fit = estimator(g, seed=seed)
                fit.replica(seed)
                fits[name] = fit
            except Exception as error:  # anyone can register a model, and it can fail in any way
                click.echo(f"Left out {name}, which could not be fitted: {error}", err=True)
    if not fits:
        raise ParameterError("no model could be fitted")
    return fits
