"""
Price-Pareto: theory against graphs
===================================

Equation 7 and the Lomax distribution beside the default theory and generated graphs.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import nx_citation_gen as ncg


def mean_by_arrival(model, multigraph):
    graphs = (model.sample(30_000, seed, multigraph=multigraph) for seed in range(40))
    return np.mean([g.in_degree()[g.community == 1] for g in graphs], axis=0)


_, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
model = ncg.PricePareto([15_000, 15_000], 40, [0.3, 0.75])
ranks = np.unique(np.geomspace(1, 14_900, 50).astype(int))
left.loglog(ranks, mean_by_arrival(model, False)[ranks - 1], "k.", label="mean of 40 graphs")
ncg.plot_expected_sequence(model, 30_000, [1], ax=left, label="default", color="C0")
ncg.plot_expected_sequence(model, 30_000, [1], method="paper", ax=left, label="equation 7", color="C1", linestyle="--")
left.set(title="m = 40, rho = (0.3, 0.75)", ylim=(0.5, None))

model, k = ncg.PricePareto([0.3, 0.3, 0.4], 2, 0.45), np.arange(0, 16)
right.plot(k, np.mean(model.sample(300_000, 1).in_degree()[:, None] <= k, axis=0), "k.", label="one graph")
right.plot(k, model.degree_distribution(300_000).cdf(k), label="default")
right.plot(k, model.degree_distribution(300_000, method="paper").cdf(k), "--", label="Lomax")
right.set(title="m = 2, rho = 0.45", xlabel="in-degree k", ylabel="share of nodes with at most k")
right.legend(frameon=False, fontsize="small")
plt.show()

# %%
# Mean in-degree divided by the prediction, for members 1, 2-10, 11-50, up to 10%, and up to 50%.

for m, rho, kind in [(40, [0.3, 0.75], nx.MultiDiGraph), (40, [0.3, 0.75], nx.DiGraph), (10, [0.9, 0.95], nx.DiGraph)]:
    model, bins = ncg.PricePareto([15_000, 15_000], m, rho), [0, 1, 10, 50, 1500, 7500]
    observed = np.add.reduceat(mean_by_arrival(model, kind is nx.MultiDiGraph), bins)
    for method in ("paper", "finite"):
        predicted = np.add.reduceat(model.expected_degree_sequence(30_000, 1, method=method, create_using=kind), bins)
        print(m, rho, kind.__name__, method, (observed / predicted)[:-1].round(2))

# %%
# The distribution of the degrees, its Gini index, and rho as estimated from the model's own graph.

for rho in (0.2, 0.45, 0.7):
    model = ncg.PricePareto([0.3, 0.3, 0.4], 2, rho)
    g = model.sample(300_000, 1)
    below = np.bincount(g.in_degree()).cumsum() / len(g)
    for method, estimator, shift in [("paper", "gini", 0.5), ("finite", "calibrated", 0)]:  # Lomax is rounded
        distance = abs(model.degree_distribution(len(g), method=method).cdf(np.arange(len(below)) + shift) - below)
        row = ncg.PricePareto.fit(g, method=estimator).table()[-1]
        gini = f"Gini {model.gini(len(g), method=method):.3f} (sampled {row['gini']:.3f})"
        print(f"rho {rho}, {method}: KS {distance.max():.3f}, {gini}, fitted rho {row['rho']:.2f}")
