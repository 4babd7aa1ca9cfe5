"""
Vigor-dormancy paper: Figures 1 to 4
====================================

Figure 1: the normalisation factor settles within a few hundred steps. A node's references are the vigorous nodes of
its time, so the factor can be read from the graph.
"""

import math

import matplotlib.pyplot as plt
import numpy as np

import nx_citation_gen as ncg
from nx_citation_gen.vigor_dormancy import paper

m, alpha, steps, factors = 20, 22, 2000, []
for seed in range(50):
    cited = ncg.VigorDormancy(m, m + 1, alpha).sample(m + 1 + steps, seed).indices
    order = np.argsort(cited, kind="stable")
    degree = np.empty(len(cited))
    degree[order] = np.arange(len(cited)) - np.searchsorted(cited[order], cited[order])  # just before each citation
    factors.append(1 / np.sum(1 / (alpha + degree.reshape(steps, m)), axis=1))
_, ax = plt.subplots(figsize=(5, 3.2), layout="constrained")
ax.plot(np.mean(factors, axis=0))
ax.set(xlabel="step", ylabel="normalisation factor, gamma - 1")
plt.show()

# %%
# Figures 2, 3 and 4: total degrees in 100,000 nodes, with equations 9, 12 and 16. The paper does not give k_c,
# the degree at which the exponential distribution turns into the power law. Here it is m.

panels = {
    "alpha = m + 2": (lambda m: m + 2, paper.power_law_density),
    "alpha infinite": (lambda m: math.inf, lambda k, m, alpha: paper.exponential_density(k, m)),
    "alpha = 200": (lambda m: 200, lambda k, m, alpha: paper.crossover_density(k, m, alpha, m)),
}
_, axes = plt.subplots(1, 3, figsize=(10, 3.4), layout="constrained", sharey=True)
for ax, (title, (alpha_of, density)) in zip(axes, panels.items(), strict=True):
    for m in (10, 20, 40):
        degree = ncg.VigorDormancy(m, m + 1, alpha_of(m)).sample(100_000, 1).in_degree()
        edges = np.unique(np.geomspace(m, m + degree.max() + 1, 30).astype(int)) - m
        k, share = (edges[:-1] + edges[1:] - 1) / 2, np.histogram(degree, edges, density=True)[0]
        (dots,) = ax.semilogy(k + m, share, "o", markersize=3, label=f"m = {m}")
        ax.semilogy(k + m, density(k, m, alpha_of(m)), color=dots.get_color(), linewidth=1)
    ax.set(title=title, xlabel="total degree", xscale="linear" if "infinite" in title else "log", ylim=(1e-8, 0.3))
axes[0].set_ylabel("share of nodes")
axes[0].legend(frameon=False)
plt.show()
