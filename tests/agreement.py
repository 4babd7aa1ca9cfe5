"""How far the default theory is from the mean of fresh graphs, as shares of the documented bounds."""

from itertools import pairwise

import networkx as nx
import numpy as np

import nx_citation_gen as ncg


def gini(degrees):
    n = len(degrees)
    return np.sort(degrees) @ np.arange(1 - n, n, 2) / max((n - 1) * degrees.sum(), 1)


def misses(model, N, runs, multigraph=False, initial_graph=None):
    """For the whole graph and its first and last communities. Above 1 means out of bounds.

    `runs` is a number of graphs to generate, or the communities and in-degrees of other graphs.
    Three standard errors of the graphs' own mean are allowed on top of each bound. By rank, degrees are
    whole numbers, often all 0, so means below 1 are held to the bound in absolute terms.
    """
    options = {"initial_graph": initial_graph, "create_using": nx.MultiDiGraph if multigraph else None}
    later_bound = 0.06 if isinstance(model, ncg.PricePareto) else 0.12
    samples = runs
    if isinstance(runs, int):
        graphs = (model.sample(N, seed, initial_graph=initial_graph, multigraph=multigraph) for seed in range(runs))
        samples = [(g.community, g.in_degree().astype(np.int32)) for g in graphs]
    worst = {}

    def record(name, predicted, values, bound, relative=True, floor=0.01):
        values = np.array(values, float)
        error = abs(predicted - values.mean()) - 3 * values.std() / np.sqrt(len(values))
        worst[name] = max(worst.get(name, 0), error / (bound * (max(values.mean(), floor) if relative else 1)))

    count = len(model.communities)
    for community in [None, 0, count - 1] if count > 1 else [None]:
        degrees = [k if community is None else k[labels == community] for labels, k in samples]
        by_rank = [np.sort(k)[::-1] for k in degrees]
        for order, observed in [("arrival", degrees), ("rank", by_rank)]:
            sequence = model.expected_degree_sequence(N, community, order, **options)
            n = len(sequence)
            assert np.isfinite(sequence).all()
            assert (sequence >= 0).all()
            if community is None:
                assert n == N
                record("sum", sequence.sum(), [k.sum() for k in degrees], 0.01)
            if order == "arrival" and not multigraph and initial_graph is None:
                assert (sequence <= N - 1 - np.arange(n)).all()
            edges = sorted({min(edge, n) for edge in (0, 1, 10, 50, max(50, n // 10), max(50, n // 2), n)})
            for low, high in pairwise(edges):
                parts = [k[low:high] for k in observed if len(k) > low]
                predicted = np.mean([sequence[low : low + len(part)].mean() for part in parts])
                name, bound = ("head", 0.2) if low < 50 else ("later", later_bound)
                record(
                    f"{order} {name}",
                    predicted,
                    [part.mean() for part in parts],
                    bound,
                    floor=1 if order == "rank" else 0.01,
                )
        ginis = [gini(k) for k in degrees if len(k)]
        record("gini", model.gini(N, community, **options), ginis, 0.01, relative=False)
        if N >= 100_000:
            cdf = np.bincount(np.concatenate(degrees)).cumsum() / sum(map(len, degrees))
            distance = abs(model.degree_distribution(N, community, **options).cdf(np.arange(len(cdf))) - cdf).max()
            worst["ks"] = max(worst.get("ks", 0), (distance - 1.63 / np.sqrt(sum(map(len, degrees)))) / 0.012)
    return worst
