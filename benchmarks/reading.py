"""Reading files, side by side with NetworkX."""

from functools import partial

import networkx as nx
import numpy as np
from timing import best_of, faster

import nx_citation_gen as ncg


def reading(folder, N=200_000):
    model = ncg.PricePareto(20, 10, 0.5)
    g = model.sample(N, 1)
    order = np.random.default_rng(1).permutation(g.number_of_edges())
    for title, line, rows, delimiter in [
        ("numbers", "{}\t{}\n", slice(None), None),
        ("shuffled text ids", "W{} W{}\n", order, None),
        ("shuffled, quoted DOIs", '"10.1000/{}","10.1000/{}"\n', order, ","),
    ]:
        path = folder / "edges.txt"
        path.write_text("".join(map(line.format, g.sources()[rows].tolist(), g.indices[rows].tolist())))
        (peer,) = best_of(partial(nx.read_edgelist, path, delimiter=delimiter, create_using=nx.DiGraph), repeats=1)
        (ours,) = best_of(partial(ncg.read_graph, path), repeats=3)
        faster(f"read_graph, {len(order):,} lines, {title} / nx.read_edgelist", ours, peer, 15)
    path.write_text("".join(map("{}\t{}\t0.25\n".format, g.sources().tolist(), g.indices.tolist())))
    (peer,) = best_of(partial(nx.read_weighted_edgelist, path, create_using=nx.DiGraph), repeats=1)
    (ours,) = best_of(partial(ncg.read_graph, path), repeats=3)
    faster(f"read_graph, {len(order):,} lines with weights / nx.read_weighted_edgelist", ours, peer, 15)
    model.sample(N // 50, 1).write(path := folder / "g.graphml")
    times = best_of(partial(ncg.read_graph, path), partial(nx.read_graphml, path), repeats=2)
    faster(f"read_graph, GraphML with {N // 50:,} nodes / nx.read_graphml", *times, 3)
