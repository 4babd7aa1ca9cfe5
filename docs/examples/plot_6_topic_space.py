"""
Topic space: the ring
=====================

Each community has an arc, and older papers lie nearer to the centre. Dots of another colour within an arc are strays.
"""

import matplotlib.pyplot as plt
import networkx as nx

import nx_citation_gen as ncg

_, axes = plt.subplots(1, 2, figsize=(9, 4.7), layout="constrained")
for ax, options in zip(axes, [{}, {"width": 1, "tail": 0.3, "stray": 0.3}], strict=True):
    ncg.plot_ring(nx.topic_space_graph(900, 6, 4, 0.15, seed=1, latent=True, **options), ax=ax)
    ax.set_title(", ".join(f"{name} = {value}" for name, value in options.items()) or "the defaults")
plt.show()
