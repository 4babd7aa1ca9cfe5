"""
Accuracy against mixing
=======================

The test of Lancichinetti and Fortunato (2009): 1,000 nodes of mean degree 20, in communities of 20 to 100. It runs on
LFR graphs, on our drop-in for them, and on topic space, whose communities have subjects within them.
"""

import matplotlib.pyplot as plt
import networkx as nx

import nx_citation_gen as ncg

SIZES = ncg.power_law_sizes(1000, 1, 20, 100, seed=0)


def lfr(N, mu, seed):
    """NetworKit's generator, whose mixing is up to 0.025 above the one asked for."""
    import networkit

    networkit.setNumberOfThreads(1)  # so that the seed fixes the graph
    networkit.setSeed(seed, False)
    generator = networkit.generators.LFRGenerator(N)
    generator.generatePowerlawDegreeSequence(20, 50, -2)
    generator.generatePowerlawCommunitySizeSequence(20, 100, -1)
    generator.setMu(mu)
    G = nx.Graph(generator.generate().iterEdges())
    nx.set_node_attributes(G, dict(enumerate(generator.getPartition().getVector())), "community")
    return G


def drop_in(N, mu, seed):
    limits = {"average_degree": 20, "max_degree": 50, "min_community": 20, "max_community": 100}
    return nx.lfr_citation_graph(N, 2, 1, mu, **limits, seed=seed)


generators = {"LFR": lfr, "drop-in": drop_in, "topic space": ncg.TopicSpace(SIZES, 10, 0)}
grid = {"mu": [0.1, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
table = ncg.sweep(generators, 1000, grid, seeds=3, detectors=["leiden", "label-propagation"])

figure, axes = plt.subplots(1, 2, figsize=(8, 3.4), sharey=True, layout="constrained")
for ax, (detector, rows) in zip(axes, table.groupby("detector", sort=False), strict=True):
    ncg.plot_sweep(rows, ax=ax).set_title(detector)
    ax.legend(ax.lines, generators, frameon=False, loc="lower left")
plt.show()
