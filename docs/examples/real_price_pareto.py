"""
Price-Pareto paper: Figures 2-4, 6 and 7
========================================

Run it as ``python real_price_pareto.py cora.cites [LABELS]``. On Cora it draws Figures 3, 4 and 7; the paper's DBLP
authors would give Figures 2 and 6. **Without a file, as on this page, it uses a generated network of Cora's size.**
Each figure has the seven largest communities, and then the whole network.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import nx_citation_gen as ncg

if sys.argv[1:]:
    g = ncg.read_graph(*sys.argv[1:])
else:
    g = ncg.TopicSpace([818, 426, 418, 351, 298, 217, 180], 2, 0.2, out_variance=2).sample(2708, seed=1)


def at_least(degrees):
    values, counts = np.unique(degrees, return_counts=True)
    return values, counts[::-1].cumsum()[::-1] / len(degrees)


def figure(title, fits, with_3dsi=False):
    first = next(iter(fits.values()))
    graph, N = first.graph, len(first.graph)
    whole, axes = plt.subplots(2, 4, figsize=(10, 5), layout="constrained", sharex=True, sharey=True)
    largest = np.argsort(-np.bincount(graph.community))[:7].tolist()
    for ax, index in zip(axes.flat, [*largest, None], strict=False):
        degree = graph.in_degree() if index is None else graph.in_degree()[graph.community == index]
        ax.loglog(*at_least(degree), "k.", markersize=4, label="observed")
        for (name, fit), dashes in zip(fits.items(), ["-", "--", ":"], strict=False):
            ax.loglog(*at_least(fit.model.expected_degree_sequence(N, index, "rank", "paper")), dashes, label=name)
        name = "whole network" if index is None else first.labels[index]
        ax.set_title(name if isinstance(name, str) else f"community {name}", fontsize="small")
    if with_3dsi:  # as in the paper, its parameters are the communities' means
        m, rho = (first.model.each(name) @ first.model.p for name in ("m", "rho"))
        ax.loglog(*at_least(ncg.price_pareto_expected_degree_sequence(N, m, rho, method="paper")), "--", label="3DSI")
    ax.set_xlim(left=0.8)
    whole.legend(*ax.get_legend_handles_labels(), loc="outside right upper", frameon=False)
    whole.suptitle(title)
    whole.supxlabel("in-degree k")
    whole.supylabel("share of nodes with at least k")


# %%
# Figures 2 and 3: the given labels
# ---------------------------------
# Equation 19 estimates ``rho``. The last panel adds the 3DSI model, which has one community.

by_gini = {"equation 19": ncg.PricePareto.fit(g, method="gini")}
figure("Given labels", by_gini, with_3dsi=True)

# %%
# Figure 4: detected communities
# ------------------------------
# The paper starts Leiden from a random membership, and we start with each node on its own, so the communities differ.

figure("Leiden's communities", {"equation 19": ncg.PricePareto.fit(g, "leiden", "gini")}, with_3dsi=True)

# %%
# Figures 6 and 7: numerical fits
# -------------------------------
# As in the paper, the curves with and without decay nearly coincide. On Cora, ``method="msle"`` finds other values than
# Table 3, at a lower loss (0.0405 against 0.0447): ``rho`` is 0.744 in Theory, where the table has 0.405.

numerical = {f"msle, decay={decay}": ncg.PricePareto.fit(g, method="msle", decay=decay) for decay in (False, True)}
figure("Numerical fits", by_gini | numerical)
plt.show()
