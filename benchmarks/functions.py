"""Every function and command that has no peer, at two sizes: ten times the nodes should take ten times as long."""

import sys
from dataclasses import replace
from functools import partial

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from timing import best_of, costs, process

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto, TopicSpace, VigorDormancy
from nx_citation_gen.model.base import remembered_prediction

SMALL, LARGE = 10_000, 100_000


def with_years(g):
    return replace(g, node_data={**g.node_data, "time": 1970 + np.arange(len(g)) * 50 // len(g)})


def drawn(plot, *arguments):
    plot(*arguments)
    plt.gcf().canvas.draw()
    plt.close()


def function_calls(folder, N):
    sizes = ncg.power_law_sizes(N, 1.5, N // 100, N // 5, 1)
    model, topics = PricePareto(sizes, 7.5, 0.6, 0.25, 1, 30), TopicSpace(sizes, 7.5, 0.25, out_variance=30)
    g, dated = model.sample(N, 1), with_years(topics.sample(N, 1, latent=True))
    G, fit, dated_fit = g.to_networkx(), PricePareto.fit(g), PricePareto.fit(dated)

    def fresh(ask, **options):
        remembered_prediction.cache_clear()
        return ask(N, **options)

    yield "to_networkx, MultiDiGraph", partial(g.to_networkx, nx.MultiDiGraph)
    yield "to_scipy", g.to_scipy
    for function in (ncg.partition, ncg.mixing, ncg.as_lfr, ncg.as_sbm, ncg.expected_degree_sequence):
        yield f"{function.__name__}(DiGraph)", partial(function, G)
    yield "graph, continuing a DiGraph", partial(PricePareto(len(sizes), 10, 0.5).graph, 2 * N, initial_graph=G)
    for method in (model.gini, model.degree_distribution, model.expected_mixing, topics.gini):
        yield f"{type(method.__self__).__name__}.{method.__name__}", partial(fresh, method)
    yield "expected_degree_sequence, paper", partial(fresh, model.expected_degree_sequence, method="paper")
    for order in ("arrival", "rank"):
        yield f"TopicSpace: sequence by {order}", partial(fresh, topics.expected_degree_sequence, order=order)
    yield "lfr_citation_graph", partial(nx.lfr_citation_graph, N, 2.5, 1.2, 0.4, 15, None, 120, 30, 400, seed=1)
    yield "sbm_citation_graph", partial(nx.sbm_citation_graph, sizes, (0.1 + np.eye(len(sizes))) * 50 / N, seed=1)
    yield "fit(DiGraph)", partial(PricePareto.fit, G)
    yield "fit, Leiden's communities", partial(PricePareto.fit, g, "leiden")
    yield "fit, msle", partial(PricePareto.fit, g, method="msle")
    yield "fit with times, printed", lambda: str(PricePareto.fit(dated))
    yield "fit.intervals", fit.intervals
    yield "fit.forecast", partial(dated_fit.forecast, N // 5)
    yield "TopicSpace.fit", partial(TopicSpace.fit, dated)
    for method in ("likelihood", "scan"):
        yield f"VigorDormancy.fit, {method}", partial(VigorDormancy.fit, g, method)
    yield "compare", partial(ncg.compare, g, fit.replica(1))
    for function in (ncg.matched_sbm, ncg.matched_lfr, ncg.degree_corrected_sbm):
        yield function.__name__, partial(function, g)
    for plot, subject in [(ncg.plot_ring, dated), (ncg.plot_timeline, dated), (ncg.plot_ages, dated_fit)]:
        yield plot.__name__, partial(drawn, plot, subject)
    for ending in ("tsv", "csv.gz", "parquet", "graphml", "npz"):
        yield f"write .{ending}, with times", partial(with_years(g).write, folder / f"{N}.{ending}")
        yield f"read_graph .{ending}", partial(ncg.read_graph, folder / f"{N}.{ending}")


def command_calls(folder, N):
    with_years(TopicSpace(12, 7.5, 0.25, out_variance=30).sample(N, 1)).write(folder / f"{N}.tsv")
    for line in [
        "generate topic-space -N {} -p 12 -m 7.5 --mu 0.25 -o new.tsv",
        "fit {}.tsv",
        "fit {}.tsv --model topic-space",
        "forecast {}.tsv --new-nodes 2000",
        "compare {}.tsv",
        "sweep topic-space -N {} -p 12 -m 7.5 --grid mu=0.2,0.5 --seeds 2",
    ]:
        command = process(sys.executable, "-m", "nx_citation_gen", *line.format(N).split(), cwd=folder)
        yield line.format("N").partition(" -p")[0], command


def growth(calls, folder):
    small = [best_of(call, repeats=2)[0] for _, call in calls(folder, SMALL)]
    for (name, call), base in zip(calls(folder, LARGE), small, strict=True):
        costs(f"{name}: N = {LARGE:,} / {SMALL:,}", *best_of(call, repeats=1), base)


def functions(folder):
    growth(function_calls, folder)


def commands(folder):
    growth(command_calls, folder)
