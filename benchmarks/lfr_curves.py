"""Detectors on our graphs and on those of the original LFR programs, at the settings of Lancichinetti and Fortunato.

python benchmarks/lfr_curves.py FOLDER docs/_static/lfr_curves.png

FOLDER holds the built programs as lfr_unweighted_undirected, lfr_weighted_undirected and lfr_hierarchical.
"""

import random
import subprocess
import sys
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import networkx as nx
import numpy as np
from cdlib.algorithms import slpa
from matplotlib.figure import Figure

import nx_citation_gen as ncg
from nx_citation_gen.cli.main import cli

N, SEEDS = 1000, range(1, 5)
COMMON = f"-N {N} -k 20 -maxk 50 -t1 2 -t2 1 -minc 20 -maxc 100"
SOURCES = "original programs", "lfr command", "topic space"


def leiden(G):
    graph = igraph.Graph(N, list(G.edges))
    weights = [weight for *_, weight in G.edges(data="weight", default=1)]
    return graph.community_leiden("modularity", weights, n_iterations=4).membership


def overlapping(G):
    """SLPA breaks ties by the order of the neighbours, which in these files follows the degrees."""
    edges = random.sample(list(G.edges), G.number_of_edges())
    return slpa(nx.Graph(edges), t=21, r=0.2).communities


# Each panel: its title, the flags with the swept value as {}, that value's name and range, the detector, and the score.
PANELS = [
    ("Mixing", "-mu {}", "mu", [0.4, 0.5, 0.6, 0.65, 0.7, 0.8], leiden, "ami"),
    ("Weights, mut = 0.5", "-mut 0.5 -muw {}", "muw", [0.2, 0.4, 0.5, 0.6, 0.7, 0.8], leiden, "ami"),
    (
        "Upper level, mu2 = 0.4",
        "-mu2 0.4 -minC 200 -maxC 400 -mu1 {}",
        "mu1",
        [0.05, 0.1, 0.2, 0.3, 0.4],
        leiden,
        "ami",
    ),
    ("Overlap, mu = 0.3", "-mu 0.3 -om 2 -on {}", "on", [0, 100, 200, 300, 400, 500], leiden, "onmi"),
    ("Overlap, mu = 0.3", "-mu 0.3 -om 2 -on {}", "on", [0, 100, 200, 300, 400, 500], overlapping, "onmi"),
    ("Memberships, on = 100", "-mu 0.3 -on 100 -om {}", "om", [2, 4, 6, 8], overlapping, "onmi"),
]


def read_files():
    """The graph in the current folder, and each node's communities at each level."""
    G, levels = nx.empty_graph(N), []
    for u, v, *weight in map(str.split, Path("network.dat").read_text().splitlines()):
        G.add_edge(int(u) - 1, int(v) - 1, weight=float(*weight or [1]))
    for path in sorted(Path().glob("community*.dat")):
        rows = map(str.split, path.read_text().splitlines())
        levels.append({int(node) - 1: [int(label) - 1 for label in labels] for node, *labels in rows})
    return G, levels


def graphs(programs, flags, seed):
    """A graph of each source, with its coarsest truth. Topic space gets the communities of the lfr command's."""
    words = f"{COMMON} {flags}".split()
    given = dict(zip(words[::2], map(float, words[1::2]), strict=True))
    kind = "hierarchical" if "-mu1" in given else f"{'' if '-muw' in given else 'un'}weighted_undirected"
    for original in True, False:
        with TemporaryDirectory() as folder, chdir(folder):
            if original:
                Path("time_seed.dat").write_text(str(seed))
                subprocess.run([programs / f"lfr_{kind}", *words], capture_output=True, timeout=120, check=True)
            else:
                cli(["lfr", *words, "--seed", str(seed)], standalone_mode=False)
            G, levels = read_files()
        yield G, levels[-1]
    sizes = np.bincount(np.concatenate(list(levels[0].values())))
    keywords = {"overlap": given.get("-on", 0) / N, "memberships": given.get("-om", 2), "mu_weight": given.get("-muw")}
    if "-mu1" in given:
        parents = {levels[0][node][0]: levels[1][node][0] for node in G}
        keywords["levels"] = [([parents[label] for label in sorted(parents)], given["-mu1"])]
    mu = sum(given.get(flag, 0) for flag in ("-mu", "-mut", "-mu1", "-mu2"))
    with suppress(ncg.ParameterError):  # with many memberships, the first communities are too small for the edges
        G = nx.topic_space_graph(N, sizes / sizes.sum(), 10, mu, seed=seed, **keywords)
        yield G.to_undirected(), ncg.cover(G, len(levels) - 1)


def main(programs, output):
    figure = Figure(figsize=(9, 5.8), layout="constrained")
    for axes, (title, flags, name, values, detector, score) in zip(figure.subplots(2, 3).flat, PANELS, strict=True):
        scores = np.full((len(values), len(SEEDS), len(SOURCES)), np.nan)
        for row, column in np.ndindex(scores.shape[:2]):
            random.seed(SEEDS[column])
            np.random.seed(SEEDS[column])
            for source, (G, truth) in enumerate(graphs(programs, flags.format(values[row]), SEEDS[column])):
                scores[row, column, source] = ncg.score(truth, detector(G), only=score)[score]
        means, errors = scores.mean(1).T, scores.std(1, ddof=1).T / len(SEEDS) ** 0.5
        title += ": Leiden" if detector is leiden else ": SLPA"
        print(title, name, values, means.round(2), sep="\n", flush=True)
        for source, mean, error, marker in zip(SOURCES, means, errors, "os^", strict=True):
            axes.errorbar(values, mean, error, marker=marker, markersize=4, label=source)
        axes.set_title(title, fontsize=10)
        axes.set(xlabel=name, ylabel=score.upper(), ylim=(-0.03, 1.03))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(output, dpi=90)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
