"""The realism report against NetworkX, and its growth."""

import sys
from functools import partial
from pathlib import Path

import networkx as nx
from timing import DATA, best_of, costs, faster

import nx_citation_gen as ncg
from nx_citation_gen.graph.intake import as_citation_graph
from nx_citation_gen.measures.order import back_edges

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from networkx_measures import measures  # the tests check that it gives our values


def measure_once(G, **options):
    return ncg.realism(G, {}, runs=1, baseline=False, **options)


def against_networkx(G, repeats=3):
    """Both start from a DiGraph and use every source. NetworkX has no Infomap, and its Louvain stands in for Leiden."""
    g = as_citation_graph(G)
    back, nodes = back_edges(g), g.node_names()
    back = list(zip(nodes[g.sources()[back]], nodes[g.indices[back]], strict=True))

    def louvain():
        U = nx.Graph(G)
        for resolution in (1, 2):
            parts = nx.community.louvain_communities(U, resolution=resolution, seed=1)
            nx.community.modularity(U, parts, resolution=resolution)

    measure_once(G)  # imports what the measures need
    plain, detecting, ours_plain, ours_all = best_of(
        lambda: measures(G, back),
        louvain,
        lambda: measure_once(G, skip=["detected", "ami"]),
        lambda: measure_once(G, skip="ami"),
        repeats=repeats,
    )
    faster("realism: the 20 measures without detectors / NetworkX", ours_plain, plain, 20)
    faster("realism: all 26 measures / NetworkX's 24", ours_all, plain + detecting, 20)


def growth(small=30_000):
    """Ten times the nodes, with and without the detectors."""
    graphs = [ncg.PricePareto(20, 5, 0.5, mu=0.3).sample(N, 1) for N in (small, 10 * small)]
    for title, skip in [("no detectors", ["detected", "ami"]), ("everything", [])]:
        base, tenfold = best_of(*(partial(measure_once, g, skip=skip) for g in graphs), repeats=1)
        costs(f"realism, {title}: N = {10 * small:,} / N = {small:,}", tenfold, base, 15)


def realism(folder):
    if DATA.is_dir():
        against_networkx(ncg.read_graph(DATA / "cora/cora.cites").to_networkx())
    growth()
