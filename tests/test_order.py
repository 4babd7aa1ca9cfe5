"""Neither the order of a reference list nor a node's id may tell more about the communities than the graph does."""

import io
from itertools import permutations

import numpy as np
import pytest
from checks import FALSE_ALARM, assert_follows, assert_same_means
from scipy import stats

import nx_citation_gen as ncg
from nx_citation_gen.files.table_writing import write_edges
from nx_citation_gen.native.draws import shuffle_rows

MODELS = [
    ncg.PricePareto(8, 6, 0.5),
    ncg.PricePareto(8, 6, 0.5, 0.7, max_degree=40),
    ncg.PricePareto(2, 6, 0.9, flows=[[1, 2], [2, 1]], q=0.99),
    ncg.VigorDormancy(6, 10, 8, p=8, mu=0.5),
    ncg.TopicSpace(8, 6, 0.7),
    ncg.TopicSpace(8, 6, 0.7, reciprocity=0.3),
]


def written_edges(g):
    write_edges(g, file := io.BytesIO(), ".tsv")
    return np.loadtxt(io.BytesIO(file.getvalue()), int)


def position_bias(edges, community):
    """How much more often each of a node's first and last two references stays in its community than the others do."""
    source, target = np.transpose(edges)
    lengths = np.bincount(source)
    stays = (community[source] == community[target]).astype(float)
    excess = stays - np.bincount(source, stays)[source] / lengths[source]
    first = (lengths.cumsum() - lengths)[lengths >= 4]
    return excess[
        np.column_stack([first, first + 1, first + lengths[lengths >= 4] - 2, first + lengths[lengths >= 4] - 1])
    ]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize(
    "edges_of", [lambda g: list(g.to_networkx().edges), lambda g: g.to_igraph().get_edgelist(), written_edges]
)
def test_the_place_of_a_reference_in_its_list_tells_nothing(model, edges_of):
    g = model.sample(6000, 1)
    assert_same_means(position_bias(edges_of(g), g.community), [0] * 4)


@pytest.mark.parametrize("length", [4, 30])
def test_every_order_is_equally_likely(length):
    rows = np.tile(np.arange(length, dtype=np.int32), (6000, 1))
    shuffle_rows(np.arange(6001, dtype=np.int64) * length, rows.ravel(), 1)
    assert (np.sort(rows) == np.arange(length)).all()
    places = np.argsort(rows)[:, np.linspace(0, length - 1, 4).astype(int)]
    assert_follows(map(tuple, np.argsort(places).tolist()), dict.fromkeys(permutations(range(4)), 1 / 24))
    assert_follows(rows[:, -1].tolist(), dict.fromkeys(range(length), 1 / length))


def test_an_initial_graph_keeps_its_order():
    initial = MODELS[0].sample(200, 1)
    g = MODELS[0].sample(300, 2, initial_graph=initial)
    assert g.indices[: initial.number_of_edges()].tolist() == initial.indices.tolist()


@pytest.mark.parametrize(
    "model", [ncg.VigorDormancy(30, 200, 8, p=4, mu=0.5), ncg.PricePareto([200] * 4, 2, 0.5, 0.5)], ids=repr
)
def test_ids_tell_nothing(model):
    community = model.sample(800, 1).community
    for one, other in (np.arange(800) // 50, community), (community[:-1], community[1:]):
        assert stats.chi2_contingency(stats.contingency.crosstab(one, other).count).pvalue > FALSE_ALARM
    assert (model.sample(800, 2).community != community).mean() > 0.5


def test_the_lfr_baseline_has_no_telling_order():
    G = ncg.matched_lfr(ncg.PricePareto(10, 6, 0.5, 0.5).sample(2000, 1), 1)
    community = np.array([min(G.nodes[v]["community"]) for v in range(2000)])
    assert_same_means(position_bias([(v, w) for v in range(2000) for w in G[v]], community), [0] * 4)
