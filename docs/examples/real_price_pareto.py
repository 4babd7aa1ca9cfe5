"""
Price-Pareto paper: Figures 2 to 4, on real data
================================================

Run it as ``python real_price_pareto.py cora.cites [LABELS]``. The top row has the given labels and the bottom
row Leiden's; the left column is the paper's fit, and the right one the default.
"""

import sys

import matplotlib.pyplot as plt

import nx_citation_gen as ncg

g = ncg.read_graph(*sys.argv[1:])
_, rows = plt.subplots(2, 2, figsize=(11, 8), layout="constrained", sharex=True, sharey=True)
for (left, right), community in zip(rows, ["community", "leiden"], strict=True):
    ncg.plot_survival(ncg.PricePareto.fit(g, community, "gini"), method="paper", ax=left).set_title(
        "equation 19, Lomax"
    )
    ncg.plot_survival(ncg.PricePareto.fit(g, community), ax=right).set_title("calibrated")
plt.show()
