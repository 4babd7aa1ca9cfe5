from itertools import permutations

import numpy as np
import pytest
from sklearn import metrics

import nx_citation_gen as ncg
from nx_citation_gen.measures.scores import ami, ari, nmi

PEERS = {ami: metrics.adjusted_mutual_info_score, nmi: metrics.normalized_mutual_info_score}
PEERS[ari] = metrics.adjusted_rand_score


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("score", PEERS)
@pytest.mark.parametrize(("N", "clusters"), [(7, 3), (300, 2), (2000, 400), (30_000, 4)])
def test_scores_agree_with_scikit_learn(score, N, clusters):
    source = np.random.default_rng(N)
    one = (clusters * source.random(N) ** 3).astype(int)
    for noise in (0.1, 0.6, 1):
        other = np.where(source.random(N) < noise, source.integers(2 * clusters, size=N), one)
        assert score(one, other) == pytest.approx(PEERS[score](one, other), abs=1e-9)


@pytest.mark.parametrize("score", [ami, ari])
def test_adjusted_scores_average_zero_over_all_shuffles(score):
    shuffles = set(permutations([0, 0, 0, 1, 1, 2]))
    assert np.mean([score([0, 0, 0, 0, 1, 1], other) for other in shuffles]) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("score", PEERS)
def test_trivial_partitions(score):
    together, apart = np.zeros(5, int), np.arange(5)
    assert score(together, together + 1) == score(apart, apart[::-1]) == score(["a"], [3]) == 1
    assert score(together, apart) == pytest.approx(0, abs=1e-12)
    with pytest.raises(ncg.ParameterError, match="one length"):
        score(together, apart[1:])
