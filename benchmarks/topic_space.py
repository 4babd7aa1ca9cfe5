"""The topic-space generator beside the fastest clustered ones, and its fit."""

from functools import partial

import igraph
import networkx as nx
from peers import networkit_lfr
from timing import DATA, best_of, costs, faster, peak_bytes, report, seconds

import nx_citation_gen as ncg
from nx_citation_gen import TopicSpace

MODEL = TopicSpace(20, 10, 0.3)


def topic_space(folder):
    def forest_fire():
        return igraph.Graph.Forest_Fire(100_000, 0.35, 0.9, 1, directed=True)

    fire_edges, lfr_edges = forest_fire().ecount(), networkit_lfr().numberOfEdges()
    sizes = 10**5, 10**6
    fire, lfr, *times = best_of(forest_fire, networkit_lfr, *(partial(MODEL.sample, N, 1) for N in sizes))
    for N, taken in zip(sizes, times, strict=True):
        faster(f"sample, N = {N:,} / Forest Fire, per million edges", taken / N * 1e5, fire / fire_edges * 1e6, 4)
        faster(f"sample, N = {N:,} / NetworKit LFR, per million edges", taken / N * 1e5, lfr / lfr_edges * 1e6, 20)
    calls = partial(nx.topic_space_graph, 10**5, 20, 10, 0.3, 1), partial(nx.powerlaw_cluster_graph, 10**5, 10, 0.45, 1)
    faster("DiGraph, N = 100,000 / nx.powerlaw_cluster_graph", *best_of(*calls, repeats=3), 3)
    peak = peak_bytes("import nx_citation_gen as ncg; ncg.TopicSpace(20, 10, 0.3).sample(10**7, 1)")
    report("Peak memory of the process, 10^8 edges", "", peak / 1e8, "bytes/edge", at_most=24)

    adopting = MODEL.with_parameters(m=0.5, out_variance=10)  # most papers are isolated
    times = best_of(*(partial(adopting.sample, N, 1) for N in sizes[::-1]), repeats=3)
    costs("sample with m = 0.5, N = 1,000,000 / 100,000", *times, 15)
    for order, target in [("rank", None), ("arrival", 6)]:
        (taken,) = best_of(partial(MODEL.expected_degree_sequence, 10**5, order=order), repeats=1)
        report(f"Sequence by {order}, N = 100,000", "", taken, "s", at_most=target)

    unusual = [{"copying": 1}, {"fitness": 100}, {"ageing": 1000}, {"width": 1e-6, "tail": 0}, {"stray": 0, "mu": 0.9}]
    unusual += [{"p": 1, "mu": 0}, {"p": 10_000}, {"m": 1}, {"m": 200}, {"out_variance": 200}, {"reciprocity": 0.1}]
    for change in unusual:
        model = MODEL.with_parameters(**change)
        sample = partial(model.sample, int(3e6 / model.m), 1)
        (taken,) = best_of(sample, repeats=2)
        report(f"sample, {change}", seconds(taken), 1e9 * taken / sample().number_of_edges(), "ns/edge")


def topic_space_fits(folder):
    cases = [("10^7 edges", TopicSpace(50, 10, 0.25, width=2, out_variance=60).sample(10**6, 1), "community", 60)]
    if DATA.is_dir():
        cases.insert(0, ("Cora", ncg.read_graph(DATA / "cora/cora.cites"), "community", 2))
        cases.insert(1, ("Hep-th", ncg.read_graph(DATA / "hep_th/edges.tsv.gz"), None, 5))
        court = ncg.read_graph(DATA / "eu_court/edges.tsv.gz", DATA / "eu_court/nodes.tsv.gz", label_column="subjects")
        cases.insert(2, ("EU court, with its 192 overlapping subjects", court, "community", 8))
    for name, g, community, target in cases:
        (taken,) = best_of(partial(TopicSpace.fit, g, community), repeats=3 if target < 10 else 1)
        report(f"TopicSpace.fit, {name}", "", taken, "s", at_most=target)
