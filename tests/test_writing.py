"""What a written graph keeps, and that its labels stay with its edges."""

from dataclasses import replace
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest
from test_files import FORMATS, contents

import nx_citation_gen as ncg
from nx_citation_gen.basics.columns import values_of
from nx_citation_gen.truth.truth import Truth

STORED = Path(__file__).parent / "stored" / "d7617f3"
OLD, NEW = (ncg.PricePareto(3, 3, 0.5).sample(40, seed) for seed in (1, 2))


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("name", FORMATS)
def test_node_columns_and_names_come_back(tmp_path, name):
    columns = {
        "time": np.array(["1999-02-03", "NaT", "1600-01-01"], "M8[D]"),
        "seen": np.array(["1999-02-03T04:05:06", "NaT", "2000-01-01"], "M8[ns]"),
        "year": np.array([1999, np.nan, 2001]),
        "place": np.array([0.1, 1e-300, np.inf]),
        "id": np.array([2**62 + 1, -1, 0]),
        "big": np.array([2**62 + 1, None, 0], object),
        "open": np.array([True, False, True]),
        '=a "b", c': np.array(["NA", None, "=x,\n <y> "], object),
    }
    arrays = {"indptr": [0, 0, 1, 2], "indices": [0, 1], "community": [1, -1, 0]}
    g = ncg.CitationGraph(**arrays, labels=("law", "art"), node_data=columns)
    g.write(tmp_path / name)
    back = ncg.read_graph(tmp_path / name, time_column="time")
    assert contents(back) == contents(g)
    assert {key: values_of(back.node_data[key]) for key in back.node_data} == {
        key: values_of(column) for key, column in columns.items()
    }
    assert name not in ("g.graphml", "g.npz") or back.labels == g.labels


@pytest.mark.parametrize("name", FORMATS)
def test_no_other_column_becomes_the_labels(tmp_path, name):
    g = ncg.CitationGraph(indptr=[0, 0, 1], indices=[0], community=[-1, -1], node_data={"field": ["a", "b"]})
    g.write(tmp_path / name)
    back = ncg.read_graph(tmp_path / name)
    assert (back.node_labels(), back.node_data["field"].tolist()) == ([None, None], ["a", "b"])
    assert ncg.read_graph(tmp_path / name, label_column="field").node_labels() == ["a", "b"]


@pytest.mark.parametrize("name", ["g.graphml", "g.npz"])
def test_only_an_unchanged_graph_gets_its_model_back(tmp_path, name):
    NEW.write(tmp_path / name)
    OLD.write(tmp_path / "other.csv")
    assert ncg.read_graph(tmp_path / name).model == NEW.model
    assert ncg.read_graph(tmp_path / name, reverse=True).model is None
    relabelled = ncg.read_graph(tmp_path / name, tmp_path / "other.labels.csv")
    assert (relabelled.model, relabelled.node_labels()) == (None, OLD.node_labels())


@pytest.mark.parametrize("name", ["graph.tsv", "table.csv.gz", "columns.parquet", "graph.graphml", "network.dat"])
def test_the_files_of_the_first_release_open_whole(name):
    whole, g = ncg.read_graph(STORED / "graph.npz"), ncg.read_graph(STORED / name)
    assert (len(whole), whole.model) == (60, ncg.load_model(STORED / "price_pareto.json"))
    assert (g.indptr.tolist(), g.indices.tolist()) == (whole.indptr.tolist(), whole.indices.tolist())
    assert g.community.tolist() == whole.community.tolist()
    assert g.model == (whole.model if name == "graph.graphml" else None)


def test_the_models_and_the_sweep_of_the_second_release_open_whole(tmp_path):
    folder = STORED.with_name("48aa920")
    model = ncg.load_model(folder / "price_pareto.json")
    assert (model.p, model.q, model.max_degree, model.densification) == ((20, 40), (0.99, 1), 12, 1.1)
    (path := tmp_path / "sweep.csv").write_bytes(stored := (folder / "sweep.csv").read_bytes())
    table = ncg.sweep(ncg.PricePareto(3, 5, 0.5), 200, {"mu": [0.1, 0.3]}, 2, baselines=["sbm"], output=path)
    assert (len(table), path.read_bytes()) == (8, stored)


def test_reading_says_which_labels_it_picked_up(tmp_path):
    (folder := tmp_path / "mu=0.3").mkdir()
    NEW.write(folder / "network.dat")
    g = ncg.read_graph(folder / "network.dat")
    assert g.notes == (f"Labels read from {folder / 'community.dat'}.",)
    assert g.node_labels() == (NEW.community + 1).tolist()
    assert ncg.read_graph(folder / "network.dat", folder / "community.dat").notes == ()


@pytest.mark.parametrize("name", ["g.tsv", "g.csv.gz", "g.parquet", "network.dat"])
def test_our_own_pair_is_replaced_as_a_whole(tmp_path, name):
    OLD.write(tmp_path / name)
    NEW.write(tmp_path / name)
    assert ncg.read_graph(tmp_path / name).community.tolist() == NEW.community.tolist()
    OLD.write(tmp_path / name, tmp_path / "truth.tsv")
    assert files_in(tmp_path).keys() == {name, "truth.tsv"}


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("network.dat", {"community.dat": b"1\t1\n2\t1\n"}),
        ("network.dat", {"community.dat": b"1\t1 \n2\t1 \n", "network.dat": b"1\t2\n"}),
        ("g.tsv", {"g.labels.tsv": b"paper\ttopic\n1\ta\n", "g.tsv": b"1\t2\n"}),
        ("mine.csv", {"mine.labels.csv": b"id,community,title\n0,1,On graphs\n", "mine.csv": b"0,1\n"}),
        ("mine.csv", {"mine.labels.csv": b"id,community\n0,Physics\n", "mine.csv": b"0,1\n"}),
        ("mine.csv", {"mine.labels.csv": b"id,community\nW17,1\n", "mine.csv": b"0,1\n"}),
        ("mine.csv", {"mine.labels.csv": b"id,community\n0,1\n1,1,checked\n", "mine.csv": b"0,1\n"}),
        (
            "network.dat",
            {"community.dat": b"".join(b"%d\t1\n" % v for v in range(1, 2000)) + b"2000\t1 x\n", "network.dat": b""},
        ),
    ],
)
def test_a_users_labels_are_replaced_only_when_named(tmp_path, name, own):
    for file, data in own.items():
        (tmp_path / file).write_bytes(data)
    for labels in (None, tmp_path / "truth.tsv"):
        with pytest.raises(ncg.ParameterError, match="may be a file of your own"):
            NEW.write(tmp_path / name, labels)
    assert files_in(tmp_path) == own
    NEW.write(tmp_path / name, tmp_path / next(iter(own)))
    assert ncg.read_graph(tmp_path / name).community.tolist() == NEW.community.tolist()


@pytest.mark.parametrize("name", ["g.csv", "g.parquet"])
def test_names_and_columns_make_way_only_for_a_graph_that_has_them_too(tmp_path, name):
    about = {"ids": ["=a", "b\nc", "d"], "labels": ["art", "law, civil"], "node_data": {"-title": ["x", "y", None]}}
    named = ncg.CitationGraph(indptr=[0, 0, 1, 2], indices=[0, 0], community=[0, 1, -1], **about)
    for g in (OLD, named, named):
        g.write(tmp_path / name)
    with pytest.raises(ncg.ParameterError, match="may be a file of your own"):
        NEW.write(tmp_path / name)


@pytest.mark.parametrize("failing", range(4))
def test_no_failed_move_gives_a_wrong_pair(tmp_path, monkeypatch, failing):
    OLD.write(tmp_path / "g.tsv")
    before, moves = files_in(tmp_path), []

    def move(source, target, real=Path.replace):
        if (tmp_path / "g.tsv").exists():  # as a killed process would leave it
            assert contents(ncg.read_graph(tmp_path / "g.tsv")) == contents(OLD)
        moves.append(target)
        if len(moves) == failing + 1:
            raise OSError("no room")
        return real(source, target)

    monkeypatch.setattr(Path, "rename", move)
    monkeypatch.setattr(Path, "replace", move)
    with pytest.raises(OSError, match="no room"):
        NEW.write(tmp_path / "g.tsv")
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("name", [".", "", "folder.tsv"])
def test_a_folder_is_no_destination(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder.tsv").mkdir()
    with pytest.raises(ncg.ParameterError, match="not a regular file"):
        NEW.write(name)


@pytest.mark.parametrize(("ids", "cause"), [([1, "1"], "read the same as text"), (["a", "b\x01"], "control")])
def test_ids_that_graphml_cannot_hold(tmp_path, ids, cause):
    with pytest.raises(ncg.ParameterError, match=cause):
        replace(NEW.model.sample(2, 1), ids=ids).write(tmp_path / "g.graphml")
    assert not files_in(tmp_path)


@pytest.mark.parametrize("name", ["graph.tsv", "columns.parquet", "graph.graphml", "dated.csv"])
def test_the_files_of_the_second_release_open_whole(name):
    folder = STORED.with_name("48aa920")
    whole, g = ncg.read_graph(folder / ("dated.npz" if "dated" in name else "graph.npz")), ncg.read_graph(folder / name)
    assert whole.model is not None
    assert whole.model == ncg.load_model(folder / "topic_space.json") or "dated" in name
    assert (contents(g), g.model) == (contents(whole), whole.model if name == "graph.graphml" else None)
    assert ("time" in whole.node_data) == ("dated" in name)
    for column, values in whole.node_data.items():
        assert values_of(g.node_data[column]) == values_of(values)


COVER = Truth.from_memberships(3, np.array([0, 1, 1, 2]), np.array([0, 2, 0, 1]))
RICH = ncg.CitationGraph(
    indptr=[0, 0, 1, 3], indices=[0, 0, 1], truth=COVER.with_level([0, 0, 1]), edge_data={"weight": [0.5, 2.0, 1e-7]}
)


def test_lfr_files_hold_weights_overlap_and_two_levels(tmp_path):
    edges = {"network.dat": b"2\t1\t0.5\n3\t1\t2\n3\t2\t1e-7\n"}
    first, second = b"1\t1\n2\t3 1\n3\t2\n", b"1\t1\n2\t2 1\n3\t1\n"
    for _ in range(2):  # neither form leaves the other's files behind
        RICH.write(tmp_path / "network.dat")
        assert files_in(tmp_path) == edges | {"community_first_level.dat": first, "community_second_level.dat": second}
        replace(RICH, truth=COVER).write(tmp_path / "network.dat")
        assert files_in(tmp_path) == edges | {"community.dat": first}
    with pytest.raises(ncg.ParameterError, match="at most two levels"):
        replace(RICH, truth=RICH.truth.with_level([0, 0])).write(tmp_path / "network.dat")
    (tmp_path / "community_first_level.dat").write_bytes(b"1\t1 \n")
    with pytest.raises(ncg.ParameterError, match="may be a file of your own"):
        NEW.write(tmp_path / "network.dat")


@pytest.mark.parametrize("name", ["g.tsv", "g.csv.gz", "g.parquet"])
def test_our_own_overlap_outliers_and_levels_make_way_for_a_plain_graph(tmp_path, name):
    truth = Truth.from_memberships(3, np.array([1, 1, 2]), np.array([2, 0, 1]), outliers=True).with_level([0, 0, 1])
    replace(RICH, truth=truth).write(tmp_path / name)
    NEW.write(tmp_path / name)
    assert contents(ncg.read_graph(tmp_path / name)) == contents(NEW)


@pytest.mark.parametrize("name", [*FORMATS, "network.dat"])
def test_weights_overlap_and_levels_come_back(tmp_path, name):
    RICH.write(tmp_path / name)
    g = ncg.read_graph(tmp_path / name)
    assert g.edge_data["weight"].tolist() == [0.5, 2, 1e-7]
    for ours, theirs in zip(RICH.truth.levels, g.truth.levels, strict=True):
        np.testing.assert_array_equal(ours.memberships(), theirs.memberships())
    if name == "g.tsv":
        assert nx.read_weighted_edgelist(tmp_path / name).size("weight") == 2.5000001
    if name == "network.dat":
        (tmp_path / "community.dat").write_text("1\t1\n")
        with pytest.raises(ncg.ParameterError, match="give the right one as labels"):
            ncg.read_graph(tmp_path / name)


@pytest.mark.parametrize("name", ["g.csv", "g.parquet", "g.graphml"])
@pytest.mark.parametrize("labels", [("{a, b}", "a;b"), (1, "a"), ("None", "1 2"), ("a", "a a"), (0.5, 2.0)])
def test_ids_and_labels_that_look_like_something_else_come_back(tmp_path, name, labels):
    g = ncg.CitationGraph(
        indptr=[0, 0, 1, 3], indices=[0, 0, 1], community=[0, 1, -1], ids=["W1|W2", "1e+05", "[7]"], labels=labels
    )
    g.write(tmp_path / name)
    back = ncg.read_graph(tmp_path / name)
    assert (contents(back), back.truth.plain, back.node_data) == (contents(g), True, {})
    if name == "g.graphml":
        assert igraph.Graph.Read_GraphML(str(tmp_path / name)).ecount() == 3
    with pytest.raises(ncg.ParameterError, match="is empty"):
        replace(g, ids=["", "a", "b"]).write(tmp_path / f"other_{name}")


def test_a_folder_that_denies_drafts_is_tried_once(tmp_path, monkeypatch):
    def deny(*arguments):
        tries.append(arguments)
        raise PermissionError(13, "Access is denied")

    tries = []
    monkeypatch.setattr(Path, "mkdir", deny)
    with pytest.raises(ncg.ParameterError, match="Access is denied"):
        NEW.write(tmp_path / "g.tsv")
    assert len(tries) == 1
