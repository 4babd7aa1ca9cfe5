"""
Vigor-dormancy: theory against graphs
=====================================

The paper's distributions beside the default theory, at the parameters of its Table 1.
"""

import matplotlib.pyplot as plt
import numpy as np

import nx_citation_gen as ncg
from nx_citation_gen.vigor_dormancy import paper

TABLE_1 = {"PNAS": (23_572, 2, 3145, 24), "Hep-th": (27_770, 13, 631, 13), "Patents": (3_774_768, 5, 470_978, 12.5)}

_, axes = plt.subplots(1, 3, figsize=(10, 3.4), layout="constrained", sharey=True)
for ax, (name, (N, m, m0, alpha)) in zip(axes, TABLE_1.items(), strict=True):
    model = ncg.VigorDormancy(m, m0, alpha)
    counts = np.bincount(np.concatenate([model.sample(N, seed).in_degree() for seed in range(1 + 10**6 // N)]))
    k, observed = np.arange(len(counts)), counts[::-1].cumsum()[::-1] / counts.sum()
    shown = np.unique(np.geomspace(1, np.argmax(observed < 1e-4), 30).astype(int))
    ax.loglog(shown, observed[shown], "k.", label="graphs")
    for label, style, survival in [
        ("default", "-", model.degree_distribution(N).sf(k - 1)),
        ("equation 7", ":", paper.stationary_survival(k, m, alpha)),
        ("equation 8", "--", paper.power_law_survival(k, m, alpha)),
    ]:
        ax.loglog(shown, survival[shown], style, label=label)
        print(f"{name}, {label}: KS {abs(survival - observed).max():.3f}")
    ax.set(title=name, xlabel="in-degree k", ylim=(5e-5, 1.5))
axes[0].set_ylabel("share of nodes with at least k")
axes[0].legend(frameon=False, fontsize="small")
plt.show()

# %%
# How well Leiden finds the fields.

table = ncg.sweep(ncg.VigorDormancy(13, 14, 13), 10_000, {"p": [2, 8], "mu": [0, 0.3]}, seeds=3)
print(table.groupby(["p", "mu"])["ami"].mean().round(2))
