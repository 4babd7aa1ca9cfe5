"""
Vigor-dormancy paper: Figure 5, on real data
============================================

Run it as ``python real_vigor_dormancy.py cit-HepTh.txt.gz``. It fits the model by the paper's scan and by maximum
likelihood, and draws the real in-degrees beside those of each fit. On Hep-th:

.. image:: /_static/hep_th.png
   :alt: The in-degrees of Hep-th, and those of the two fits
"""

# sphinx_gallery_thumbnail_path = "_static/hep_th.png"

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
