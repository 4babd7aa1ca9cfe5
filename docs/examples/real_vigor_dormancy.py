"""
Vigor-dormancy paper: Figure 5, on real data
============================================

Run it as ``python real_vigor_dormancy.py cit-HepTh.txt.gz``.
"""

import sys

import matplotlib.pyplot as plt

import nx_citation_gen as ncg

g = ncg.read_graph(sys.argv[1])
_, axes = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained", sharey=True)
for ax, method in zip(axes, ["scan", "likelihood"], strict=True):
    fit = ncg.VigorDormancy.fit(g, method)
    print(fit)
    ncg.plot_survival(fit, [], ax=ax).set_title(f"{method}: alpha = {fit.model.alpha[0]:.1f}")
plt.show()
