import csv
import gzip
from dataclasses import replace

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import nx_citation_gen as ncg
from nx_citation_gen.files import writable, writing
from nx_citation_gen.graph.intake import as_citation_graph

FORMATS = ["g.tsv", "g.csv", "G.CSV.GZ", "g.tsv.gz", "g[1]'.parquet", "g.graphml", "g.npz"]
EDGES = [(1, 2), (1, 3), (3, 2)]


def contents(g):
    names = g.node_names()
    return names.tolist(), g.node_labels(), list(zip(names[g.sources()], names[g.indices], strict=True))


@pytest.fixture
def g():
    return ncg.PricePareto([0.5, 0, 0.5], 0.8, 0.5).sample(200, 1)  # with isolated nodes and an empty community


@pytest.fixture
def read(tmp_path):
    def from_text(edges, labels=None, name="edges.txt", **options):
        (tmp_path / name).write_bytes(edges.encode())
        (tmp_path / "nodes.txt").write_bytes((labels or "").encode())
        return ncg.read_graph(tmp_path / name, labels and tmp_path / "nodes.txt", **options)

    return from_text


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("N", [0, 1, 200])
def test_generated_graphs_come_back_whole(tmp_path, monkeypatch, g, name, N):
    monkeypatch.setattr(writable, "CHUNK", 7)
    g = g.model.sample(N, 1, multigraph=name != "g.graphml")
    g.write(tmp_path / name)
    back = ncg.read_graph(tmp_path / name)
    assert contents(back) == contents(g)
    assert back.ids is None
    assert back.model == (g.model if name in ("g.graphml", "g.npz") else None)


def test_lfr_files_count_from_one(tmp_path, g):
    g.write(tmp_path / "network.dat")
    assert np.array_equal(np.loadtxt(tmp_path / "community.dat"), np.column_stack([range(1, 201), g.community + 1]))
    back = ncg.read_graph(tmp_path / "network.dat")
    assert np.array_equal(back.indptr, g.indptr)
    assert np.array_equal(back.indices, g.indices)


NAMES = st.text("ab07 ,;|\"'=+-@#%<&é\t\n", min_size=1, max_size=5).map(lambda text: text.strip() + "x")


@settings(max_examples=60)
@example(["# x", "% y", "[a]"], ["NA", "=x"], "g.csv")
@given(
    st.lists(NAMES, min_size=3, max_size=6, unique=True),
    st.lists(NAMES, min_size=2, max_size=2),
    st.sampled_from(FORMATS),
)
def test_any_text_comes_back(tmp_path_factory, ids, labels, name):
    G = nx.path_graph(ids[:-1], nx.DiGraph)
    G.add_node(ids[-1])
    g, path = as_citation_graph(G, dict(zip(ids[1:], labels, strict=False))), tmp_path_factory.mktemp("text") / name
    g.write(path)
    assert contents(ncg.read_graph(path)) == contents(g)


def test_names_cannot_become_formulas(tmp_path, g):
    replace(g, labels=("=1+1", "", "@SUM(A1)")).write(tmp_path / "g.csv")
    with open(tmp_path / "g.labels.csv") as file:
        assert {row["community"] for row in csv.DictReader(file)} == {"'=1+1", "'@SUM(A1)"}


def test_igraph_and_networkit_read_our_files(tmp_path, g):
    for name in ("g.tsv", "g.graphml", "network.dat"):
        g.write(tmp_path / name)
    edges, path = set(contents(g)[2]), lambda name: str(tmp_path / name)
    assert set(igraph.Graph.Read_Edgelist(path("g.tsv")).get_edgelist()) == edges
    graph = igraph.Graph.Read_GraphML(path("g.graphml"))
    assert (set(graph.get_edgelist()), graph.vs["community"]) == (edges, g.community.tolist())
    for name, first in [("g.tsv", 0), ("network.dat", 1)]:
        assert set(networkit.graphio.EdgeListReader("\t", first, directed=True).read(path(name)).iterEdges()) == edges
    assert set(networkit.readGraph(path("g.graphml"), networkit.Format.GraphML).iterEdges()) == edges


def test_an_interrupted_write_harms_nothing(tmp_path, monkeypatch, g):
    g.write(tmp_path / "g.tsv")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(writing, "write_labels", interrupt)
    for name in ("g.tsv", "new.tsv"):
        with pytest.raises(KeyboardInterrupt):
            g.model.sample(50, 2).write(tmp_path / name)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "cause"), [("g.xlsx", "ending"), ("no/g.tsv", "does not exist"), ("g.npz.gz", "ending")]
)
def test_bad_destinations(tmp_path, g, name, cause):
    with pytest.raises(ncg.ParameterError, match=cause):
        g.write(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "1\t2\n1\t3\n3\t2",
        "1,2\r\n1,3\n3,2\r",
        "\ufeffSOURCE;Target\r\n1;2\r\n\r\n1;3\r\n3;2\r\n",
        "My citations\n\nciting,cited\n1,2\n1,3\n3,2\n",
        "My citations,\n,\npaper,reference\n1,2\n,\n1,3\n3,2\n",
        "weight|cited|citing\n5|2|1\n5|3|1\n5|2|3\n",
        '"from", "to"\n"1", "2"\n"1", "3"\n"3", "2"\n',
        "# Directed graph\n# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId\n1\t2\n1\t3\n3\t2\n",
        "% asym unweighted\n% 3 3 3\n1 2 1 99\n1 3 1 99\n3 2 1 99\n",
        "source target\n 1  2\n1   3 \n\n# the rest\n3 2\n",
        "id1,id2\n1,2\n   \n1,3\n3,2\n",
        "% Smith, Jones, and others; 2001\n1 2\n1 3\n3 2\n",
        "1\t2 \n1\t3 \n3\t2 \n",
    ],
)
def test_edge_tables_as_people_save_them(read, text):
    assert contents(read(text)) == ([1, 2, 3], [None] * 3, EDGES)


def test_ids_stay_as_written(read):
    g = read('citing,cited\n007,7\n"Smith, 2001",10.1000/a#b\n"NA",1.0\n')
    assert contents(g)[2] == [("007", "7"), ("Smith, 2001", "10.1000/a#b"), ("NA", "1.0")]
    assert contents(read("smith\t2\n1\t2\n"))[2] == [("smith", "2"), ("1", "2")]
    assert contents(read("-5\t90000000000\n"))[2] == [(-5, 90_000_000_000)]


def test_columns_direction_and_header_can_be_chosen(read):
    text = "year,ref,paper\n1999,2,1\n1999,3,1\n2000,2,3\n"
    assert contents(read(text, columns=("Paper", "ref")))[2] == contents(read(text, columns=(2, 1)))[2] == EDGES
    assert contents(read("2 1\n3 1\n2 3\n", reverse=True))[2] == EDGES
    assert contents(read("left,right\nann,bob\n", header=True))[2] == [("ann", "bob")]


@pytest.mark.parametrize("reverse", [False, True])
def test_linqs_files_are_never_read_backwards(read, tmp_path, reverse):
    features = "\t".join("01" * 716 + "0")
    (tmp_path / "x.content").write_text("".join(f"{node}\t{features}\t{label}\n" for node, label in ["1a", "2b", "3a"]))
    assert contents(read("2\t1\n3\t1\n2\t3\n", name="x.cites", reverse=reverse)) == ([1, 2, 3], ["a", "b", "a"], EDGES)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("3,b c\n1,a\n4,a\n", {}),
        ("Id,Label,topic\n3,Three,b c\n1,One,a\n4,Four,a\n", {}),
        ("Labels of 2020\nCLASS;Node\nb c;3\na;1\na;4\n", {}),
        ("id,x,y\n3,b c,0\n1,a,0\n4,a,0\n", {"label_column": "x"}),
    ],
)
def test_label_tables(read, text, options):
    assert contents(read("1,2\n1,3\n", text, **options))[:2] == ([3, 1, 4, 2], ["b c", "a", "a", None])


@pytest.mark.parametrize(
    "text",
    [
        "% sym\n1 2\n",
        "# The graph is undirected.\n1 2\n",
        "from,to,directed\n1,2,FALSE\n",
        "Source,Target,Type\n1,2,Undirected\n",
    ],
)
def test_undirected_tables_are_held_both_ways(read, text):
    assert contents(read(text))[2] == [(1, 2), (2, 1)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "empty"),
        (["", None, "g.net"], "empty"),
        (["1,2\n3,\n"], "line 2 lacks an id"),
        (["1 2\n3\n4 5\n"], "line 2 lacks an id"),
        (["1,2\nSmith, 2001,4\n5,6\n"], "line 2 has more than 2 columns"),
        (["1,2.0\n2,3.0\n"], "2 and 2.0"),
        (["1\n2\n"], "lacks an id"),
        (["a,b,c\n1,2,3\n"], "unclear which"),
        (["1,2\n", "id,x,y\n1,a,b\n"], "unclear which"),
        (["1,2\n", "7,a\n8,b\n"], "none of its ids"),
        (["not a zip", None, "g.npz"], "cannot read"),
        (["<graphml", None, "g.graphml"], "cannot read"),
        (["1,2\n", None, "g.parquet"], "cannot read"),
    ],
)
def test_unclear_files_name_the_cause(read, arguments, cause):
    with pytest.raises(ncg.ParameterError, match=cause):
        read(*arguments)


def test_a_cut_gzip_file_is_refused(tmp_path):
    packed = gzip.compress("".join(f"{node}\t{node * 7919 % 10007}\n" for node in range(50_000)).encode())
    (tmp_path / "g.tsv.gz").write_bytes(packed[: len(packed) // 2])
    with pytest.raises(ncg.ParameterError, match="cannot read"):
        ncg.read_graph(tmp_path / "g.tsv.gz")


@pytest.mark.parametrize(
    ("name", "write"), [("g.gml", nx.write_gml), ("g.net", nx.write_pajek), ("g.graphml.gz", nx.write_graphml)]
)
def test_graph_formats(tmp_path, name, write):
    G = nx.DiGraph(EDGES)
    nx.set_node_attributes(G, {1: "a", 2: "b", 3: "a"}, "field")
    write(G, str(tmp_path / name))
    assert contents(ncg.read_graph(tmp_path / name, label_column="field")) == ([1, 2, 3], ["a", "b", "a"], EDGES)
    assert contents(ncg.read_graph(tmp_path / name, reverse=True))[2] == [(2, 1), (2, 3), (3, 1)]
    with pytest.raises(ncg.ParameterError, match="no attribute 'topic'"):
        ncg.read_graph(tmp_path / name, label_column="topic")


@pytest.mark.parametrize(
    ("files", "options", "size"),
    [
        (["cora/cora.cites"], {}, (2708, 5429, 7)),
        (["citeseer/citeseer.cites"], {}, (3327, 4732, 6)),
        (["formats/p2p-Gnutella08.txt"], {}, (6301, 20_777, 0)),
        (["formats/political-books-edges.csv", "formats/political-books-nodes.csv"], {}, (105, 441, 3)),
        (["formats/network.dat"], {}, (500, 2742, 5)),
        (["formats/s230_graph.graphml"], {"label_column": "court"}, (63, 320, 12)),
    ],
)
def test_published_files(data, files, options, size):
    g = ncg.read_graph(*(data / file for file in files), **options)
    assert (len(g), g.number_of_edges(), len(g.labels)) == size


@pytest.mark.parametrize(
    ("files", "column", "size"),
    [
        (["hep_th/edges.tsv.gz", "hep_th/dates.tsv.gz"], "date", (27_770, 352_807, 0)),
        (["pubmed/edges.tsv.gz", "pubmed/nodes.tsv.gz"], "year", (19_717, 44_335, 3)),
        (["supreme_court/edges.tsv.gz", "supreme_court/nodes.tsv.gz"], "year", (7400, 74_457, 13)),
    ],
)
def test_published_files_with_times(data, files, column, size):
    g = ncg.read_graph(*(data / file for file in files), time_column=column)
    nodes = pandas.read_csv(data / files[1], sep="\t", index_col=0, parse_dates=["date"] * (column == "date"))
    assert (len(g), g.number_of_edges(), len(g.labels)) == size
    np.testing.assert_array_equal(g.node_data["time"], nodes[column][g.ids].to_numpy())


def test_a_first_row_that_counts_the_nodes_and_edges_is_not_taken_for_an_edge(tmp_path):
    (path := tmp_path / "g.txt").write_text("5 4\n1 0\n2 0\n3 1\n4 1\n")
    with pytest.raises(ncg.ParameterError, match="may count the nodes and edges"):
        ncg.read_graph(path)
    assert [ncg.read_graph(path, header=header).number_of_edges() for header in (True, False)] == [4, 5]
