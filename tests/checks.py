"""Statistical assertions. With fixed seeds they are repeatable; a right sampler fails one in about 10,000."""

import zlib
from collections import Counter

import numpy as np
from interpreter import interpreted
from reference import outcome_of
from scipy import stats

from nx_citation_gen.model.process import realise
from nx_citation_gen.native.stream import key_from

FALSE_ALARM = 1e-4


def assert_follows(outcomes, probabilities):
    """Chi-squared test, with the rare outcomes pooled."""
    seen = Counter(outcomes)
    total = seen.total()
    assert set(seen) <= set(probabilities), "an impossible outcome was drawn"
    cells, expected, observed = [], 0.0, 0
    for outcome in sorted(probabilities, key=probabilities.get):
        expected, observed = expected + total * probabilities[outcome], observed + seen[outcome]
        if expected >= 10:
            cells.append((expected, observed))
            expected, observed = 0.0, 0
    assert len(cells) > 1
    assert stats.chi2.sf(sum((o - e) ** 2 / e for e, o in cells), len(cells) - 1) > FALSE_ALARM


def assert_same_means(runs, other):
    """Each column's mean over the runs agrees with other runs, or with exact values, within sampling error."""
    runs, other = np.array(runs, float), np.array(other, float)
    variance = runs.var(0, ddof=1) / len(runs)
    if other.ndim == runs.ndim:
        pooled = np.concatenate([runs - runs.mean(0), other - other.mean(0)]).var(0, ddof=2)
        variance, other = pooled * (1 / len(runs) + 1 / len(other)), other.mean(0)
    limit = stats.t.isf(FALSE_ALARM / (2 * np.size(other)), len(runs) - 1)
    np.testing.assert_array_less(abs(runs.mean(0) - other), limit * np.sqrt(variance) + 1e-9)


def assert_simple_and_acyclic(g):
    sources = g.sources().astype(np.int64)
    assert (g.indices >= 0).all()
    assert (g.indices < sources).all()
    assert np.diff(np.sort(sources * len(g) + g.indices)).all()


def checksum_of(g):
    return zlib.crc32(str([array.tolist() for array in (g.community, g.indptr, g.indices)]).encode())


def grown(model, N, seed, **options):
    """The process's own graph, which `sample` would refuse, or draw again, if it lacked room for its edges."""
    return model._sample(N, key_from(seed), **options, grow=realise)


def sample_both_ways(model, N, seed, **options):
    """Interpreted, which checks every index and division, and built. They must agree."""
    with interpreted():
        checked = grown(model, N, seed, **options)
    g = grown(model, N, seed, **options)
    assert outcome_of(g) == outcome_of(checked)
    return g


def summary(outcome):
    """Statistics of a graph that react to every rule of the two processes."""
    community, lists = np.array(outcome[0]), outcome[1]
    sources = np.repeat(np.arange(len(lists)), [len(cited) for cited in lists])
    targets = np.array([target for cited in lists for target in cited])
    degree, leaves = np.bincount(targets, minlength=len(lists)), community[sources] != community[targets]
    return [
        *(part.sum() for part in np.split(degree, [1, 5, 15, len(lists) // 2])),
        *(np.sum(degree == 0), np.sum(degree**2), np.sum(sources - targets), np.sum(np.bincount(sources) ** 2)),
        *(leaves.sum(), degree[targets[leaves]].sum(), degree[community == 0].sum()),
    ]
