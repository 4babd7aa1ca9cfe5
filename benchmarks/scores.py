"""The scores of covers, side by side with NetworKit, and Omega on the covers that are hardest for it."""

from functools import partial

import networkit
import numpy as np
from timing import best_of, faster, report

import nx_citation_gen as ncg

N = 50_000


def covers(count, memberships, overlap, noise=0.3):
    """True and found sets. The share `overlap` of the nodes has several communities, and `noise` is found at random."""
    source = np.random.default_rng(1)
    true, other = source.integers(count, size=(2, N, memberships))
    found = np.where(source.random((N, 1)) < noise, other, true)
    lengths = np.where(source.random(N) < overlap, memberships, 1).tolist()
    sides = [[set() for _ in range(count)] for _ in range(2)]
    for sets, labels in zip(sides, (true, found), strict=True):
        for node, (row, length) in enumerate(zip(labels.tolist(), lengths, strict=True)):
            for label in row[:length]:
                sets[label].add(node)
    return sides


def networkit_onmi(true, found):
    converted = networkit.Cover(N), networkit.Cover(N)
    for cover, sets in zip(converted, (true, found), strict=True):
        cover.setUpperBound(len(sets))
        for label, members in enumerate(sets):
            for node in members:
                cover.addToSubset(label, node)
    return 1 - networkit.community.OverlappingNMIDistance().getDissimilarity(networkit.Graph(N), *converted)


def cases():
    yield "1,000 communities, no overlap", covers(1000, 1, 0)
    yield "1,000 communities, 10% in two", covers(1000, 2, 0.1)
    yield "1,000 communities, half in eight", covers(1000, 8, 0.5)
    yield "10 communities, all in two", covers(10, 2, 1)
    yield "50 communities, all in three", covers(50, 3, 1)
    yield "100,000 communities, all in four", covers(100_000, 4, 1)
    true, found = covers(1000, 3, 1)
    yield "all in three, and one of nearly all", (true, [*found, set(range(10, N))])


def scores(folder):
    for title, sides in cases():
        onmi, omega, every = (partial(ncg.score, *sides, only=only) for only in ("onmi", "omega", None))
        ours, peer, of_omega, of_all = best_of(onmi, partial(networkit_onmi, *sides), omega, every, repeats=3)
        faster(f"onmi, {title} / NetworKit", ours, peer, 1)
        report(f"omega, {title}", f"all seven in {of_all:.3f} s", of_omega, "s", at_most=1)
