"""
Evaluating a new detector
=========================

A detector of your own against three known ones, on two citation models and on one with weights and overlap.
Any function of a graph can stand in for ``mine``.
"""

import networkx as nx

import nx_citation_gen as ncg


def mine(G, seed):
    return nx.community.louvain_communities(G, resolution=3, seed=seed)


models = {
    "Price-Pareto": ncg.PricePareto(10, 8, 0.5),
    "topic space": ncg.TopicSpace(10, 8, 0),
    "overlap and weights": ncg.TopicSpace(10, 8, 0.1, overlap=0.2, mu_weight=0.2),
}
table = ncg.sweep(models, 600, {"mu": [0.1, 0.25, 0.4, 0.55, 0.7]}, 4, [mine, "leiden", "infomap", "label-propagation"])
ncg.plot_sweep(table)
print(ncg.summarize(table).loc["all"].droplevel("mu").to_latex(float_format="%.2f", escape=True))
