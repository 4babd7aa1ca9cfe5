"""
Price-Pareto paper: Figures 1 and 5
===================================

The published sequences for three communities in 30,000 nodes. The captions give no parameters, so these are
our own: as in the paper, m, rho and p vary in turn, and then q.
"""

import matplotlib.pyplot as plt

import nx_citation_gen as ncg

_, axes = plt.subplots(1, 3, figsize=(10, 3.4), layout="constrained", sharey=True)
for ax, change in zip(axes, [{"m": [2, 10, 40]}, {"rho": [0.1, 0.5, 0.9]}, {"p": [0.05, 0.25, 0.7]}], strict=True):
    model = ncg.PricePareto(**{"p": 3, "m": 10, "rho": 0.5} | change)
    ncg.plot_expected_sequence(model, 30_000, method="paper", ax=ax)
    ax.set_title(", ".join(f"{name} = {values}" for name, values in change.items()))
plt.show()

# %%
# Figure 5: with decay the formula gives a node's remaining weight, or mass, which old nodes lose again.
# Values below 0.01 are not drawn.

_, axes = plt.subplots(1, 3, figsize=(10, 3.4), layout="constrained", sharey=True)
for ax, q in zip(axes, [0.99999, 0.9999, 0.999], strict=True):
    ncg.plot_expected_sequence(ncg.PricePareto(3, 10, [0.1, 0.5, 0.9], q=q), 30_000, method="paper", ax=ax)
    ax.set(title=f"q = {q}", ylabel="decayed mass")
plt.show()
