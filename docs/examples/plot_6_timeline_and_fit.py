"""
A graph in time order, and its fit
==================================

Old nodes, on the left, collect the most citations.
"""

import matplotlib.pyplot as plt
import networkx as nx

import nx_citation_gen as ncg

G = nx.community_price_pareto_graph(400, [0.2, 0.3, 0.5], 3, 0.6, seed=1, mu=0.08)
ncg.plot_timeline(G, ax=plt.subplots(figsize=(8, 3), layout="constrained")[1])
plt.show()

# %%
# Dots are the graph's degrees, and lines those of the fitted model.

fit = ncg.PricePareto.fit(ncg.PricePareto(3, [3, 6, 12], [0.2, 0.5, 0.7], mu=0.1).sample(10_000, seed=1))
print(fit)
ncg.plot_survival(fit, ax=plt.subplots(figsize=(6, 3.6), layout="constrained")[1])
plt.show()
