"""GraphML, GEXF, GML, Pajek and Matrix Market; and what no reader may accept."""
# ruff: noqa: F811 (the fixture `read` is imported)

import bz2
import gzip
import zipfile

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.io
from test_files import EDGES, contents, read  # noqa: F401

import nx_citation_gen as ncg

WRITERS = {"g.graphml": nx.write_graphml, "g.gexf": nx.write_gexf, "g.gml": nx.write_gml, "g.net": nx.write_pajek}
GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{}</graphml>'
NODES = '<node id="1"/><node id="2"/><node id="3"/>'
MTX = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph, nx.MultiDiGraph])
@pytest.mark.parametrize("renamed", [False, True])
def test_what_networkx_writes(tmp_path, name, kind, renamed):
    G = nx.relabel_nodes(kind(nx.gnm_random_graph(30, 80, seed=1, directed=True)), "é & {}".format)
    G.add_edges_from([("é & 1", "é & 1"), ("é & 1", "é & 2"), ("é & 1", "é & 2")])
    for place, node in enumerate(list(G)[1:]):
        G.nodes[node].update(topic=f"t {place % 3}", date=f"{1990 + place}-02")
    WRITERS[name](G, tmp_path / name)
    path = (tmp_path / name).rename(tmp_path / ("g.txt" if renamed else name))
    g = ncg.read_graph(path, label_column="topic", time_column="date")
    assert contents(g)[:2] == (list(G), [topic for _, topic in G.nodes(data="topic")])
    assert sorted(contents(g)[2]) == sorted(G.to_directed().edges())
    assert g.node_data["time"][:2].astype(str).tolist() == ["NaT", "1990-02-01"]


@pytest.mark.parametrize("name", ["g.graphml", "g.gml", "g.net"])
def test_what_igraph_writes(tmp_path, name):
    graph = igraph.Graph(4, [(0, 1), (0, 2), (2, 1), (2, 1)], directed=True, vertex_attrs={"community": [5, 6, 5, 7]})
    graph.write(str(tmp_path / name))
    g = ncg.read_graph(tmp_path / name)
    assert (len(g), list(zip(g.sources(), g.indices, strict=True))) == (4, graph.get_edgelist())
    assert name == "g.net" or repr(g.node_labels()) == "[5, 6, 5, 7]"


def test_what_scipy_writes(tmp_path):
    g = ncg.PricePareto(2, 3, 0.5).sample(50, 1)
    for matrix in (g.to_scipy(), g.to_scipy() + g.to_scipy().T):
        scipy.io.mmwrite(tmp_path / "g.mtx", matrix)
        assert (ncg.read_graph(tmp_path / "g.mtx").to_scipy() != matrix).nnz == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.net", "% note\r\n*Network x\r\n*vertices 3\r\n\r\n*ARCS\r\n 1\t2 1.5 c Red\r\n1 3\r\n3 2"),
        ("g.net", "*Vertices 3\n*Matrix\n0 1 1\n0 0 0\n0 1.5 0\n"),
        ("g.net", "*Vertices 3\n*Arcslist\n1 2 3\n2\n3 2\n*Edgeslist\n"),
        ("g.net", '*Vertices 3\n3 "only one" 0.1 0.2 0.5 ic Red\n*Arcs\n1 2\n1 3\n3 2\n'),
        ("g.mtx", MTX + "% note\n\n3 3 4\n1 2 1\n1 3 2.5\n2 1 0\n3 2 1e3"),
        (
            "g.gml",
            '# note\nCreator "x [" graph [ directed 1 node [ id "1" graphics [ x 1e-05 ] ] node [ id 2 ] node [ id 3 ]'
            "edge [ source 1 target 2 ] edge [ source 1 target 3 ] edge [ target 2 source 3 ] ]",
        ),
        (
            "g.graphml",
            GRAPHML.format(
                '<graph edgedefault="undirected"><edge source="1" target="2" directed="true"/><node id="1">'
                '<graph edgedefault="directed"><node id="2"/><node id="3"/><edge source="1" target="3"/></graph></node>'
                '<edge source="3" target="2" directed="true"/></graph>'
            ),
        ),
    ],
)
def test_other_forms(read, name, text):
    assert contents(read(text, name=name)) == ([1, 2, 3], [None] * 3, EDGES)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "g.graphml",
            GRAPHML.format(
                '<key id="k" for="node" attr.name="community" attr.type="int"><default>7</default></key>'
                '<key id="e" for="edge" attr.name="community"><default>x</default></key><key id="y" yfiles.type="n"/>'
                '<graph><node id="1"/><node id="2"><data key="k">8</data><data key="y"><a>b</a></data></node></graph>'
            ),
        ),
        (
            "g.gexf",
            '<gexf><graph><attributes class="node"><attribute id="0" title="Modularity Class" type="integer">'
            '<default>7</default></attribute></attributes><nodes><node id="1"/><node id="2"><attvalues>'
            '<attvalue for="0" value="8"/></attvalues></node></nodes></graph></gexf>',
        ),
        (
            "g.paj",
            "*Network x\n*Vertices 2\n*Arcs\n*Partition a.clu\n*Vertices 2\n7\n8\n*Vector b\n*Vertices 2\n.5\n1\n",
        ),
    ],
)
def test_defaults_and_partitions(read, name, text):
    assert contents(read(text, name=name))[:2] == ([1, 2], [7, 8])


def test_a_table_adds_times_to_a_graph_with_labels_of_its_own(read):
    text = 'graph [ node [ id 1 community "a" ] node [ id 2 community "b" ] ]'
    g = read(text, "id,year\n2,1999\n9,2000\n", "g.gml", time_column="year")
    assert contents(g)[:2] == ([1, 2], ["a", "b"])
    np.testing.assert_array_equal(g.node_data["time"], [np.nan, 1999])


def test_captions_in_another_encoding_stay_apart(tmp_path):
    (tmp_path / "g.net").write_bytes(b'*Vertices 2\n1 "M\xfcller"\n2 "M\xf6ller"\n*Arcs\n1 2\n')
    assert contents(ncg.read_graph(tmp_path / "g.net"))[2] == [(r"M\xfcller", r"M\xf6ller")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.net", "*Vertices 2\n*Arcs\n1 2\n\n1 3\n", "line 5 names a vertex"),
        ("g.net", "*Vertices 2\n*Arcs\n1 2\n1\n", "line 4 lacks an id"),
        ("g.net", "*Vertices 2\n*Arcslist\n1 2 x\n", "line 3 has text"),
        ("g.net", '*Vertices 2\n1 "a"\n2 "b"\n2 1\n', "line 4 is not a further one"),
        ("g.net", '*Vertices 2\n1 "a\n2 "b"\n', "line 2 has an unclosed quote"),
        ("g.net", "*Vertices 2\n*Arcs\n*Vertices 3\n", "second network"),
        ("g.net", "*Vertices 2\n*Arks\n1 2\n", "unknown"),
        ("g.net", "*Vertices 2000000000\n", "the limit is"),
        ("g.net", '*Vertices 3\n1 "a"\n', "cut short"),
        ("g.net", "*Vertices 2\n" + "*Arcs\n" * 1000, "1,000 sections"),
        ("g.txt", "# Nodes: 0\n\n", "no row of data"),
        ("g.net", "1 2\n", "line 1 comes before"),
        ("g.clu", "*Vertices 1\n1\n", "no edges"),
        ("g.mtx", MTX + "2 3 1\n1 1 1\n", "bipartite"),
        ("g.mtx", MTX + "2 2 2\n1 2 1\n", "announces 2 entries"),
        ("g.mtx", MTX + "2 2 1\n0 1 1\n", "line 3 is outside"),
        ("g.mtx", MTX + "2000000000 2000000000 0\n", "the limit is"),
        ("g.mtx", "%%MatrixMarket matrix array real general\n1 1\n0\n", "coordinate"),
        ("g.gml", "graph [ node [ id 1 ] node [ id 2 ]\nedge [ source 1 target 2 ]", "ends before"),
        ("g.gml", "graph [ node [ id 1 ]\nedge [ source 1 ] ]", "line 2: a node or edge needs one target"),
        ("g.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "not declared"),
        ("g.gml", "graph [ node [ id 1 ] ] edge [ source 1 target 1 ]", "bracket"),
        ("g.gml", "graph [ " + "a [ " * 1000, "nested more than 100"),
        ("g.graphml", GRAPHML.format("<graph>" + "<a>" * 1000), "nested more than 100"),
        ("g.graphml", GRAPHML.format("<graph/><graph/>"), "second graph"),
        ("g.graphml", GRAPHML.format(f"<graph>{NODES}<hyperedge/></graph>"), "hyperedge"),
        ("g.graphml", GRAPHML.format(f"<graph>\n{NODES}"), "damaged: .* line 2"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "aa">]><graphml/>', "entities"),
        ("g.graphml", "<gexf/>", "not <graphml>"),
        ("g.txt", '{"nodes": [], "links": []}', "it is JSON"),
        ("g.txt", "digraph G {\n1 -> 2\n}", "DOT"),
        ("g.csv", "<!DOCTYPE html><p>Not found</p>", "HTML"),
        ("g.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:1f\nsize 12\n", "Git LFS"),
        ("g.txt", "TY  - JOUR\nER  -\n", "bibliographic"),
        ("g.xlsx", "PK\x03\x04", "spreadsheet"),
        ("g.adjlist", "1 2\n2 3\n", "adjacency list"),
        ("g.txt", "\n" * 20_000 + "1 2\n", "first 10,000 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(read, name, text, cause):
    with pytest.raises(ncg.ParameterError, match=f"cannot read .*{name}: .*{cause}"):
        read(text, name=name)


def test_compressed_and_otherwise_encoded_text(tmp_path):
    (tmp_path / "g.txt.bz2").write_bytes(bz2.compress(b"1 2\n1 3\n3 2\n"))
    assert contents(ncg.read_graph(tmp_path / "g.txt.bz2"))[2] == EDGES
    for data, cause in [
        ("a,b\né,c\n".encode("cp1252"), "line 2 is not UTF-8"),
        ("1,2\n".encode("utf-16"), "UTF-16"),
        (gzip.compress(b"1,2\n"), "does not end in .gz"),
        (b"1,2\n" * 200 + b"3," + b"4" * 2**24 + b"\n", "over 4 MiB"),
    ]:
        (tmp_path / "g.csv").write_bytes(data)
        with pytest.raises(ncg.ParameterError, match=cause):
            ncg.read_graph(tmp_path / "g.csv")


def test_files_that_unpack_beyond_the_limit_are_refused(tmp_path):
    (tmp_path / "g.tsv.gz").write_bytes(gzip.compress(b"1\t2\n" * 2**20) * 1000)
    with zipfile.ZipFile(tmp_path / "g.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("about.npy", bytes(2**26))
    for name in ("g.tsv.gz", "g.npz"):
        with pytest.raises(ncg.ParameterError, match="over 200 times its size"):
            ncg.read_graph(tmp_path / name)


@pytest.mark.parametrize("name", ["g.tsv.gz", "g.parquet", "g.npz", "g.graphml.gz"])
def test_a_flipped_bit_or_a_cut_never_gives_another_graph(tmp_path, name):
    g, rng = ncg.PricePareto(3, 4, 0.5).sample(100, 1), np.random.default_rng(0)
    g.write(tmp_path / name)
    whole, refused = (tmp_path / name).read_bytes(), 0
    for trial, place in enumerate(rng.integers(1, len(whole), 150)):
        flipped = whole[:place] + bytes([whole[place] ^ 1 << trial % 8]) + whole[place + 1 :]
        (tmp_path / name).write_bytes(flipped if trial % 5 else whole[:place])
        try:
            assert contents(ncg.read_graph(tmp_path / name)) == contents(g)
        except ncg.ParameterError:
            refused += 1
    assert refused > 75


@pytest.mark.parametrize("name", WRITERS)
def test_weights_and_several_labels_come_from_every_format(tmp_path, name):
    G = nx.Graph([("a", "b", {"weight": 2.5}), ("b", "c", {"weight": 0.5})])
    nx.set_node_attributes(G, {"a": "x|y", "b": "y", "c": "None"}, "field")
    WRITERS[name](G, tmp_path / name)
    H = ncg.read_graph(tmp_path / name).to_networkx()
    assert set(H.edges(data="weight")) == set(G.to_directed().edges(data="weight"))
    assert dict(H.nodes(data="communities")) == {"a": ("x", "y"), "b": ("y",), "c": None}


def test_the_lists_that_networkx_writes_in_gml_are_a_cover(tmp_path):
    G = nx.empty_graph("abc", nx.DiGraph)
    nx.set_node_attributes(G, lists := {"a": ("x", "y"), "b": ("y",), "c": ()}, "communities")
    nx.write_gml(G, tmp_path / "g.gml")
    assert dict(ncg.read_graph(tmp_path / "g.gml").to_networkx().nodes(data="communities")) == lists


def test_a_gexf_node_has_its_first_time(read):
    spells = '<spells><spell timestamp="2002"/><spell timestamp="2009"/></spells>'
    nodes = f'<node id="1" timestamp="2001"/><node id="2">{spells}</node><node id="3" timestamps="&lt;[2003, 2009]>"/>'
    g = read(f"<gexf><graph>{nodes}</graph></gexf>", time_column="timestamp")
    assert g.node_data["time"].tolist() == [2001, 2002, 2003]


def test_a_table_may_name_nodes_as_igraph_does(read):
    text = "graph [ node [ id 0 name {} ] node [ id 1 name {} ] ]"
    assert read(text.format(7, 1), "id,field\n1,a\n7,b\n").node_labels() == ["b", "a"]
    assert read(text.format(7, 8), "id,field\n1,a\n0,b\n").node_labels() == ["b", "a"]
    with pytest.raises(ncg.ParameterError, match="both the nodes' ids and their names"):
        read(text.format(1, 0), "id,field\n1,a\n0,b\n")
