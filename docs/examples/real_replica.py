"""
A real graph beside its replica
===============================

Run it as ``python real_replica.py cora.cites [LABELS]``. It draws the largest component of the graph, of a
topic-space replica, and of a degree-corrected SBM, each laid out by the same force-directed method. On Cora:

.. image:: /_static/replica.png
   :alt: Cora, a replica, and a degree-corrected SBM

Single replicas vary. With the seeds 0 to 19, their transitivity runs from 0.07 to 0.13, and its mean is 0.10.
"""

# sphinx_gallery_thumbnail_path = "_static/replica.png"

import random
import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection

import nx_citation_gen as ncg

fit = ncg.TopicSpace.fit(ncg.read_graph(*sys.argv[1:]))
graphs = {
    "real": fit.graph,
    "topic-space replica": fit.replica(1),
    "degree-corrected SBM": ncg.degree_corrected_sbm(fit.graph, seed=1),
}
_, axes = plt.subplots(1, 3, figsize=(12, 4.3), layout="constrained")
for ax, (title, g) in zip(axes, graphs.items(), strict=True):
    graph = g.to_igraph().as_undirected()
    graph.vs["colour"] = g.community.tolist()
    giant = graph.components().giant()
    random.seed(1)
    points = np.array(giant.layout_fruchterman_reingold(niter=1500, grid=False).coords)
    ax.add_collection(LineCollection(points[giant.get_edgelist()], colors="0.5", linewidths=0.25, alpha=0.5, zorder=1))
    ax.scatter(*points.T, 2 + np.array(giant.degree()) / 1.5, giant.vs["colour"], cmap="tab10", vmax=9, linewidths=0)
    ax.set(title=f"{title}: transitivity {graph.transitivity_undirected():.2f}", aspect="equal", adjustable="datalim")
    ax.set_axis_off()
plt.show()
