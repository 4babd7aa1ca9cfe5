import math
import pickle

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
import scipy.stats
from agreement import gini
from checks import (
    assert_follows,
    assert_same_means,
    assert_simple_and_acyclic,
    checksum_of,
    grown,
    sample_both_ways,
    summary,
)
from hypothesis import given
from hypothesis import strategies as st
from reference import outcome_of
from reference_topic_space import topic_space

import nx_citation_gen as ncg
from nx_citation_gen import TopicSpace
from nx_citation_gen.basics import memory
from nx_citation_gen.measures.detectors import DETECTORS

CYCLE = [[0, 3, 1], [0, 0, 1], [1, 1, 0]]


def flows_of(g):
    return scipy.sparse.coo_array(
        (np.ones(len(g.indices)), (g.community[g.sources()], g.community[g.indices]))
    ).toarray()


def local_summary(community, lists, place):
    """The usual statistics, and those of nearness and of copying."""
    gaps = [abs(place[v] - place[x]) for v, cited in enumerate(lists) for x in cited]
    gaps = np.minimum(gaps, np.subtract(1, gaps))
    closed = sum(len(set(cited) & set(lists[x])) for cited in lists for x in cited)
    one_sided = sum(len({community[x] for x in cited}) == 1 for cited in lists)
    return [*summary((community, lists)), gaps.sum(), np.sum(gaps < 0.03), closed, one_sided]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"width": 0.3, "tail": 0, "copying": 0.9},
        {"copying": 1, "copy_tries": 1},
        {"flows": CYCLE, "copying": 1, "copy_tries": 32},
        {"tail": 2.5, "ageing": 6, "fitness": 0, "copying": 0},
        {"mu": 0.75, "stray": 0, "fitness": 5, "ageing": 0},
        {"mu": 0, "width": 40},
        {"flows": CYCLE, "stray": 1, "width": 1},
    ],
    ids=str,
)
def test_agrees_with_the_naive_simulator(options):
    sizes, case = [24, 48, 72], {"m": 4, "mu": 0.25} | options
    naive = [local_summary(*topic_space(seed, sizes, **case)) for seed in range(300)]
    graphs = (TopicSpace(sizes, **case, adopted=0).sample(144, seed, latent=True) for seed in range(1000))
    assert_same_means(naive, [local_summary(*outcome_of(g), g.node_data["place"]) for g in graphs])


def test_the_third_paper_has_its_exact_probabilities():
    # Of four references due, the last two papers share three. The second paper took half of the first one's slots.
    model = TopicSpace(1, 1, 0, fitness=0, ageing=0, copying=0, adopted=0)
    lists = [outcome_of(model.sample(4, seed))[1] for seed in range(6000)]
    assert {sum(map(len, outcome)) for outcome in lists} == {4}
    assert_follows([outcome[2] for outcome in lists], {(0,): 1 / 4, (1,): 1 / 4, (0, 1): 1 / 2})


@pytest.mark.parametrize("ageing", [0, 0.6, 4])
def test_attention_follows_the_law_of_ageing(ageing):
    # With weights (x / v) ** a, the mean of x / v is (1 + a) / (2 + a).
    graphs = (TopicSpace(1, 1, 0, ageing=ageing, fitness=1).sample(20_000, seed) for seed in range(30))
    assert_same_means([[np.mean((g.indices / g.sources())[10_000:])] for g in graphs], [(1 + ageing) / (2 + ageing)])


def test_citations_are_in_proportion_to_appeal():
    runs = []
    for seed in range(30):
        g = TopicSpace(1, 1, 0, fitness=1, width=20).sample(20_000, seed, latent=True)
        appeal, degree = g.node_data["appeal"][5000:10_000], g.in_degree()[5000:10_000]
        runs.append([degree[appeal > 1].sum() / degree.sum() - appeal[appeal > 1].sum() / appeal.sum()])
    assert_same_means(runs, [0])


def shares_by_distance_appeal_and_age(distance, appeal, age, width):
    cell = np.digitize(distance / width, [0.5, 2, 8]) * 4 + (appeal > 1.2) * 2 + (age > 0.6)
    return np.bincount(cell, minlength=16) / len(cell)


@pytest.mark.parametrize(
    ("width", "tail", "fitness", "ageing"), [(20, 0, 0, 0), (8, 1, 0, 0.6), (40, 0.4, 1, 2), (10, 2, 1.2, 0.6)]
)
def test_distance_appeal_and_age_act_together_as_the_manual_says(width, tail, fitness, ageing):
    """No slots here: a paper is drawn by appeal and age, and lies a step away, give or take its own spread."""
    N, draws, rng = 20_000, 10**6, np.random.default_rng(1)
    u = (np.arange(N) + 0.5) / N
    appeals = (u / (1 - u)) ** (fitness / 4)
    appeal = rng.choice(appeals / appeals.mean(), draws, p=appeals / appeals.sum())
    age, shown = rng.power(1 + ageing, draws), rng.integers(N // 2, N, draws) / (1 + ageing)
    step = width * (scipy.stats.genpareto(tail).rvs(draws, rng))
    step = np.where(step > shown / 2, rng.random(draws) * shown, step)
    # Its slots were spread when fewer papers were on show, so by now they span more.
    gap = (step + appeal * (1 + width) / age * rng.uniform(-0.5, 0.5, draws)) % shown
    expected = shares_by_distance_appeal_and_age(np.minimum(gap, shown - gap), appeal, age, width)

    model, runs = TopicSpace(1, 1, 0, width=width, tail=tail, fitness=fitness, ageing=ageing, adopted=0), []
    for seed in range(20):
        g = model.sample(N, seed, latent=True)
        citing, cited = (ends[g.sources() >= N // 2] for ends in (g.sources(), g.indices))
        gap = abs(g.node_data["place"][citing] - g.node_data["place"][cited])
        distance = np.minimum(gap, 1 - gap) * citing / (1 + ageing)
        runs.append(shares_by_distance_appeal_and_age(distance, g.node_data["appeal"][cited], cited / citing, width))
    assert_same_means(np.array(runs)[:, expected > 0.002], expected[expected > 0.002])


def test_ageing_holds_where_the_shelf_shows_no_member_of_a_community():
    # With so many communities, some have no paper on show, and their references are the last resort.
    g = TopicSpace(400, 1, 0, ageing=30, adopted=0).sample(40_000, 1)
    relative_age = 1 - (g.indices / g.sources())[20_000:]
    assert relative_age.mean() < 2 / (2 + 30)  # the shelf gives 1 / (2 + ageing); a uniform last resort gives 0.08


def age(g):
    return np.mean(1 - g.indices / g.sources())


def transitivity(g):
    return g.to_igraph().transitivity_undirected()


def path_length(g):
    return np.mean(np.ma.masked_invalid(g.to_igraph().distances(range(0, len(g), 100), mode="all")))


def modularity(g):
    return g.to_igraph().as_undirected().modularity(DETECTORS["leiden"].detect(g, 0)[0].tolist())


def detection(g):
    return ncg.score(g, DETECTORS["leiden"].detect(g, 0)[0])["ami"]


def length_correlation(name):
    return lambda g: np.corrcoef(g.out_degree(), np.arange(len(g)) if name == "time" else g.node_data[name])[0, 1]


@pytest.mark.parametrize(
    ("name", "lower", "higher", "statistic"),
    [
        ("width", 10, 1, transitivity),
        ("width", 10, 1, modularity),
        ("tail", 4, 0, path_length),
        ("tail", 2, 0.3, modularity),
        ("copying", 0.1, 0.7, transitivity),
        ("copying", 0.1, 0.7, age),
        ("ageing", 3, 0.3, age),
        ("ageing", 1000, 3, age),
        ("fitness", 0.5, 3, lambda g: gini(g.in_degree())),
        ("stray", 1, 0.1, detection),
        ("out_variance", 10, 60, lambda g: g.out_degree().var()),
        ("adopted", 1, 0.3, lambda g: np.sum(g.in_degree() + g.out_degree() == 0)),
        ("length_by_time", -1, 1, length_correlation("time")),
        ("length_by_appeal", -1, 1, length_correlation("appeal")),
        ("length_by_place", 0, 3, lambda g: np.corrcoef(g.out_degree()[[g.sources(), g.indices]])[0, 1]),
    ],
)
def test_each_parameter_moves_its_statistic(name, lower, higher, statistic):
    models = (TopicSpace(8, 6, 0.3, out_variance=30).with_parameters(**{name: value}) for value in (lower, higher))
    low, high = ([statistic(model.sample(3000, seed, latent=True)) for seed in range(5)] for model in models)
    assert max(low) < min(high)  # by chance once in 252


@pytest.mark.parametrize("mu", [0, 0.02, 0.3, 0.9, 1])
@pytest.mark.parametrize(
    "options", [{}, {"out_variance": 150, "stray": 0}, {"stray": 1, "copying": 0.99, "reciprocity": 0.3}], ids=str
)
@pytest.mark.parametrize(("N", "p"), [(1000, 10), (30_000, [0.01, 0.09, 0.9])], ids=str)
def test_mean_degree_and_mixing_are_exact_to_one_edge_per_community(N, p, options, mu):
    g = TopicSpace(p, 10, mu, **options).sample(N, 1)
    references = np.bincount(g.community, g.out_degree())
    assert references.tolist() == (10 * np.bincount(g.community)).tolist()
    assert abs(references - flows_of(g).diagonal() - mu * references).max() < 1


def test_a_hundred_thousand_communities_without_room_keep_the_mixing():
    g = grown(TopicSpace(100_000, 10, 0.3), 400_000, 1)
    assert_simple_and_acyclic(g)
    assert abs(ncg.mixing(g) - 0.3) * g.number_of_edges() <= 1


@pytest.mark.parametrize("form", [list, np.array, scipy.sparse.csr_array])
@pytest.mark.parametrize("options", [{}, {"reciprocity": 0.2, "out_variance": 60, "stray": 0}], ids=str)
def test_flows_give_the_mixing_and_every_pair(form, options):
    flows = [[6, 3, 1], [0, 9, 1], [1, 1, 2]]
    found = flows_of(TopicSpace([300, 500, 1200], 8, None, flows=form(flows), **options).sample(2000, 1))
    expected = flows / np.sum(flows, 1, keepdims=True) * [[2400], [4000], [9600]]
    assert found.tolist() == expected.tolist()


def test_sparse_flows_stay_sparse():
    count = 200_000  # a dense array would take 320 GB
    ring = scipy.sparse.coo_array((np.ones(count), (np.arange(count), (np.arange(count) + 1) % count)))
    g = grown(TopicSpace(count, 2, 0.5, flows=ring), 600_000, 1)
    assert set((g.community[g.indices] - g.community[g.sources()]) % count) == {0, 1}


def test_lengths_follow_their_histogram_tilted_to_each_mean():
    g = TopicSpace([10_000, 10_000], [2.0, 3.5], 0.2, lengths=[3, 0, 4, 0, 1, 0, 0, 0, 1]).sample(20_000, 1)
    for community, m in enumerate([2, 3.5]):
        lengths = g.out_degree()[g.community == community]
        shares = np.bincount(lengths)[[0, 2, 4, 8]] / 10_000
        assert (lengths.mean(), shares.sum()) == (
            m,
            pytest.approx(1, abs=0.05),
        )  # the rest make up for the first papers
        powers = np.diff(np.log(shares / [3, 4, 1, 1])) / np.diff(np.log1p([0, 2, 4, 8]))
        assert np.ptp(powers) < 0.15


def test_a_graphs_own_histogram_comes_back_without_being_made_up_twice():
    g = TopicSpace(1, 10, 0).sample(500, 1)
    counts = np.bincount(g.out_degree())
    assert np.bincount(TopicSpace(1, 10, 0, lengths=counts).sample(500, 2).out_degree()).tolist() == counts.tolist()


@pytest.mark.parametrize("share", [0.02, 0.3, 0.8])
def test_reciprocity_is_the_share_of_mutual_edges(share):
    G = nx.topic_space_graph(2000, 5, 8, 0.3, 1, reciprocity=share)
    assert (G.number_of_edges(), nx.number_of_selfloops(G)) == (16_000, 0)
    assert nx.reciprocity(G) == pytest.approx(share, abs=2 / 16_000)


def test_adoption_leaves_the_share_asked_for():
    lone = [
        np.sum(g.in_degree() + g.out_degree() == 0)
        for adopted in (0, 0.5, 1)
        for g in [TopicSpace(4, 3, 0.2, lengths=[7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3], adopted=adopted).sample(5000, 1)]
    ]
    assert lone[0] > 1000
    assert lone[1:] == pytest.approx([lone[0] / 2, 0], abs=0.01 * lone[0])  # the very last have no one to adopt them


LARGE = st.floats(0, 5) | st.floats(0, 1e9)


@given(
    N=st.integers(0, 120),
    weights=st.lists(st.integers(0, 20), min_size=1, max_size=5).filter(any),
    m=st.floats(0, 6) | st.floats(0, 200),
    shares=st.tuples(*[st.floats(0, 1)] * 5),
    shape=st.tuples(st.floats(0, 1e9, exclude_min=True), LARGE, LARGE, LARGE),
    spread=st.none() | st.floats(0.25, 1000),
    by=st.tuples(*[st.just(0) | st.floats(-1000, 1000)] * 3),
    routed=st.booleans(),
    seed=st.integers(),
)
def test_any_valid_parameters_give_a_simple_graph(N, weights, m, shares, shape, spread, by, routed, seed):
    (mu, copying, stray, adopted, reciprocity), (width, tail, ageing, fitness) = shares, shape
    present = np.flatnonzero(weights)
    flows = scipy.sparse.coo_array((present + 1, (present, np.roll(present, 1))), [len(weights)] * 2)
    mu, p, spread = mu * (len(present) > 1), np.divide(weights, sum(weights)), spread if m else None
    model = TopicSpace(
        p, m, mu, width, tail, copying, ageing, fitness, stray, flows if routed else None, spread, None, adopted, 0, *by
    )
    g = sample_both_ways(model, N, seed)
    assert_simple_and_acyclic(g)
    assert abs(ncg.mixing(g) - mu) * g.number_of_edges() < 1 + 1e-6
    h = sample_both_ways(model.with_parameters(reciprocity=reciprocity), N, seed)
    assert ncg.CitationGraph(indptr=h.indptr, indices=h.indices, community=h.community).simple
    assert (h.number_of_edges(), ncg.mixing(h)) == (g.number_of_edges(), ncg.mixing(g))


@pytest.mark.parametrize(
    "model",
    [
        TopicSpace([0.99, 0.01], 12, 0.9, copying=1, width=1e-9),
        TopicSpace(30, 25, 0.5, fitness=1e9, ageing=1e9, out_variance=3000),
        TopicSpace([1, 2, 197], 150, 1, tail=1e9, flows=CYCLE),
    ],
)
def test_hard_cases_work_for_a_thousand_seeds(model):
    for seed in range(1000):
        assert_simple_and_acyclic(grown(model, 200, seed))


def test_papers_cite_all_that_they_can():
    assert grown(TopicSpace(1, 1e9, 0), 1500, 1).out_degree().tolist() == list(range(1500))


PINNED = [
    (TopicSpace(5, 10, 0.3), 3990217623),
    (
        TopicSpace(3, 2.5, 0.4, flows=CYCLE, lengths=[5, 1, 2, 3, 0, 0, 2], reciprocity=0.1, length_by_place=1),
        3174702191,
    ),
]


@pytest.mark.parametrize(("model", "checksum"), PINNED)
def test_one_seed_gives_one_graph_interpreted_or_built_in_any_chunks(model, checksum, any_way):
    assert checksum_of(model.sample(600, 1)) == checksum


@pytest.mark.parametrize("model", [model for model, _ in PINNED])
def test_it_has_all_that_the_other_models_have(model, tmp_path, python):
    g, G = model.sample(300, 1, latent=True), nx.topic_space_graph(300, seed=1, **model.parameters, latent=True)
    assert list(G.edges) == list(zip(g.sources(), g.indices, strict=True))
    assert [place for _, place in G.nodes(data="place")] == g.node_data["place"].tolist()
    assert ncg.expected_degree_sequence(G).sum() == pytest.approx(G.number_of_edges())
    assert model.expected_degree_sequence(300).sum() == pytest.approx(G.number_of_edges(), rel=0.01)
    model.save(tmp_path / "model.json")
    assert len({model, pickle.loads(pickle.dumps(model)), ncg.load_model(tmp_path / "model.json")}) == 1
    python("-m", "nx_citation_gen", "generate", "model.json", "-N", "300", "--seed", "1", "-o", "g.npz")
    assert outcome_of(ncg.read_graph(tmp_path / "g.npz")) == outcome_of(g)
    assert ncg.sweep(model, 300, {"mu": [0.1]}, 1)["mixing"].item() == pytest.approx(0.1, abs=0.02)
    assert len(ncg.plot_ring(G).collections[1].get_offsets()) == 300


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"width": 0}, "width must be above 0"),
        ({"tail": -1}, "tail must be between 0"),
        ({"copying": 1.5}, "copying must be between 0 and 1; got 1.5"),
        ({"fitness": math.nan}, "fitness must be.*nan"),
        ({"stray": [0.5, 0.5]}, "stray must be a number"),
        ({"mu": None}, "mu must be.*unless flows"),
        ({"p": 1}, "one community"),
        ({"flows": np.ones((3, 3))}, "flows must be a 2 by 2"),
        ({"flows": [[1, -1], [1, 1]]}, r"flows\[0, 1\] must be"),
        ({"flows": np.eye(2)}, "flows must say where"),
        ({"lengths": [1, 1]}, "m must be from 0 to 1"),
        ({"lengths": [0, 0]}, "lengths must be a histogram"),
        ({"lengths": [1] * 9, "out_variance": 3}, "out_variance must be None"),
        ({"N": 10**9}, "GiB"),
    ],
)
def test_bad_parameters(monkeypatch, change, message):
    monkeypatch.setattr(memory, "available", lambda: 4 * 2**30)
    with pytest.raises(ncg.ParameterError, match=message):
        nx.topic_space_graph(**{"N": 100, "p": 2, "m": 3, "mu": 0.2} | change)


def test_ring_gives_the_order_of_the_arcs():
    g = TopicSpace(4, 3, 0.2, stray=0, ring=[2, 0, 3, 1]).sample(400, 1, latent=True)
    assert list(dict.fromkeys(g.community[np.argsort(g.node_data["place"])])) == [2, 0, 3, 1]
    for ring in [0, 1, 2], [0, 1, 1, 3], [0, 1, 2, 4], [0, 1, 2.5, 3]:
        with pytest.raises(ncg.ParameterError, match="ring"):
            TopicSpace(4, 3, 0.2, ring=ring)
