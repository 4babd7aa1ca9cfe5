"""
Accuracy against mixing
=======================

Leiden on our graphs, and on an SBM and an LFR graph of the same size, mean degree and mixing.
"""

import matplotlib.pyplot as plt

import nx_citation_gen as ncg

grid = {"mu": [0.1, 0.3, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8]}
table = ncg.sweep(ncg.PricePareto(20, 10, 0.5), 2000, grid, seeds=3, baselines=["sbm", "lfr"])
ncg.plot_sweep(table, ax=plt.subplots(figsize=(6, 3.6), layout="constrained")[1])
plt.show()
