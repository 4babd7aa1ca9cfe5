"""Tables of edges and of nodes, as programs and people write them."""
# ruff: noqa: F811 (the fixture `read` is imported)

import io
from datetime import date

import networkx as nx
import numpy as np
import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_files import EDGES, contents, read  # noqa: F401

import nx_citation_gen as ncg
from nx_citation_gen.graph.intake import as_citation_graph

TEXT_EDGES = [(f"W{source}", f"W{target}") for source, target in EDGES]


@pytest.mark.parametrize(
    "text",
    [
        ",source,target\n0,1,2\n1,1,3\n2,3,2\n",
        ",0,1\n0,1,2\n1,1,3\n2,3,2\n",
        "Unnamed: 0,a,b\n0,1,2\n1,1,3\n2,3,2\n",
        '"","V1","V2"\n"1",1,2\n"2",1,3\n"3",3,2\n',
        '"from" "to"\n"1" 1 2\n"2" 1 3\n"3" 3 2\n',
        '"V1" "V2"\n"1" 1 2\n"2" 1 3\n"3" 3 2\n',
        '"left" "right"\n"1" 1 2\n"2" 1 3\n"3" 3 2\n',
        "sep=;\nfrom;to;weight\n1;2;0,5\n1;3;0,5\n3;2;1,5\n",
        "1;2;0,5\n1;3;0,5\n3;2;1,5\n",
        "1 2 0,5\n1 3 0,5\n3 2 1,5\n",
        "Cited Patent No,Citing Patent No,Citing Year\n2,1,1999\n3,1,1999\n2,3,1998\n",
        "oci,citing,cited,creation,timespan\na,1,2,1999,P1Y\nb,1,3,1999,P1Y\nc,3,2,1998,P0Y\n",
        "origin,cited_thing,citing_thing\nwos,2,1\nwos,3,1\nwos,2,3\n",
        "left,right,weight\n1,2,5\n1,3,5\n3,2,5\n",
        "Cited Title,Citing Title\n2,1\n3,1\n2,3\n",
        "paper,is_cited_by\n2,1\n3,1\n2,3\n",
        "PaperId\tPaperReferenceId\tRank\n1\t2\t0\n1\t3\t1\n3\t2\t0\n",
        "paper,cited_by\n2,1\n3,1\n2,3\n",
        "Target,Source,Id\n2,1,0\n3,1,1\n2,3,2\n",
        "# cited citing\n2 1\n3 1\n2 3\n",
        "#target,source\n2,1\n3,1\n2,3\n",
        "# source, target, weight\n1,2,5\n1,3,5\n3,2,5\n",
        "#,citing,cited\n1,1,2\n2,1,3\n3,3,2\n",
        "patent_id,citation_sequence,citation_patent_id\n1,0,2\n1,1,3\n3,0,2\n",
        "uuid,patent_id,citation_id,date,name\na,1,2,,x\nb,1,3,,y\nc,3,2,,x\n",
        "u,v\n1,2\n1,3\n3,2\n",
        "node1,node2,weight\n1,2,7\n1,3,7\n3,2,7\n",
        "1,2,,\n1,3,,\n3,2\n,,,\n",
        "1 , 2\n1 , 3\n3 , 2\n",
        "      1       2\n      1       3\n      3       2\n",
        "1\t\t2\n1\t\t3\n3\t\t2\n",
        "1 2\n1\t3\n3 2\n",
        '1 2\n#1 9\n% a " quote\n1 3\n3 2\n',
        "#Nodes:3\n1 2\n1 3\n3 2\n",
        "1 2 {}\n1 3 {'a': 1}\n3 2 {}\n",
        "1,2,{'a': 1, 'b': 2}\n1,3,{}\n3,2,{}\n",
        "% asym\n1 2\n1 3 1 99\n3 2 1\n",
        "1 2 5 1999 0.5\n1 3 5 1999 0.1\n3 2 5 1998 0.2\n",
        "1 2 5\n1 3 5\n3 2 5\n",
        "Citation network of 2020\n1 2\n1 3\n3 2\n",
        "Citations\nExported 2024-01-01\n\nfrom\tto\n1\t2\n1\t3\n3\t2\n",
        'from,to,note\n1,2,"two\n# lines, ""quoted"""\n1,3,5" disk\n3,2\n',
        "# x\n" * 500 + "1 2\n1 3\n3 2\n",
    ],
)
def test_numeric_edges(read, text):
    assert contents(read(text))[2] == EDGES


@pytest.mark.parametrize(
    "text",
    [
        "0,1\nW1,W2\nW1,W3\nW3,W2\n",
        "V1,V2\nW1,W2\nW1,W3\nW3,W2\n",
        "left right\nW1 W2\nW1 W3\nW3 W2\n",
        "W1|W2\nW1|W3\nW3|W2\n",
        "id,referenced_works\nW1,W2; W3\nW2,\nW3,W2\n",
        "id;references\nW1;W2,W3\nW2;NA\nW3;W2\n",
        "id\treferences\nW1\tW2 W3\nW3\tW2\n",
        'id,refs\nW1,"[""W2"", ""W3""]"\nW2,[]\nW3,"[""W2""]"\n',
        "id,referenced_works\nW1,\"['W2'\n 'W3']\"\nW2,[]\nW3,['W2']\n",
        'id,referenced_works\nW1,"c(""W2"", ""W3"")"\nW2,character(0)\nW3,W2\n',
        'id,referenced_works\nW1,"{W2,W3}"\nW2,{}\nW3,{W2}\n',
        "paper,cites\nW1,\"['W2', 'W3']\"\nW3,['W2']\n",
        "doi,id,source,cited_by_count,referenced_works_count,referenced_works\nx,W1,J,0,2,W2|W3\ny,W3,J,1,1,W2\n",
    ],
)
def test_text_edges_and_reference_lists(read, text):
    assert contents(read(text))[2] == TEXT_EDGES


@pytest.mark.parametrize(
    "edges",
    [
        [("#a", "#b"), ("#b", "c"), ("c", "#a")],
        [("#3", "1"), ("1", "2"), ("2", "#3")],
        [("#a", "b"), ("b", "c")],
        [("to", "from"), ("from", "here"), ("here", "to")],
        [("a", "b"), ("from", "to"), ("b", "c")],
        [("node1", "node2"), ("node3", "node4")],
        [("paper1", "paper2")],
        [("W2", "W1"), ("W100", "W200")],
        [("hep-th/9901001", "hep-th/9801001"), ("0704.0001", "0704.0002")],
        [("10.1002/(SICI)1:6<3::AID>3.0.CO;2-X", "10.1/a"), ("10.1/a", "10.1/b"), ("10.1/b", "10.1/c")],
        [("0x1F", "+5"), ("-0", "5")],
        [("99999999999999999999", "1"), ("1", "2")],
    ],
)
@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_no_row_of_data_is_taken_for_anything_else(read, edges, separator):
    assert sorted(contents(read("".join(separator.join(edge) + "\n" for edge in edges)))[2]) == sorted(edges)


def test_a_header_may_show_only_in_the_weights(read):
    assert contents(read("left,right,weight\nann,bob,0.5\n"))[2] == [("ann", "bob")]


def test_named_columns_win_over_reverse(read):
    g = read("cited,citing\n2,1\n3,1\n2,3\n", reverse=True, name="x.cites")
    assert contents(g)[2] == EDGES
    assert "reverse was not applied" in g.notes[0]
    assert contents(read("left,right\n2,1\n3,1\n2,3\n", reverse=True))[2] == EDGES


def test_an_undirected_file_that_lists_both_ways_is_not_doubled(read):
    assert contents(read("# Undirected graph\n1 2\n2 1\n2 2\n"))[2] == [(1, 2), (2, 1), (2, 2)]
    assert contents(read("# Note: undirected edges were removed\n1 2\n"))[2] == [(1, 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("% bip unweighted\n1 1\n2 1\n", "bipartite"),
        ("#VALUE!\t2\n3\t4\n", "line 1 lacks an id"),
        ("from,to\nid,id\n1,2\n3,4\n", "second header"),
        ("(1, 2)\n(2, 3)\n", "not ids of one kind"),
        ("1: 2\n2: 3\n", "not ids of one kind"),
        ("1,Physics\n2,Law\n", "not ids of one kind"),
        ("a\tb|c\nb\tc\n", "one id or several"),
        ("1,2\nNA,NA\n3,4\n", "line 2 lacks an id"),
        ("# a\n\n1,2\n\n# b\n3,\\N\n", "line 6 lacks an id"),
        ("from,to\n1,2\n#N/A,3\n", "line 3 lacks an id"),
        ('from,to,note\n1,2,"a\nb"\nNULL,3,c\n', "line 4 lacks an id"),
        ("from,to,weight\n1,2,3\n,,3\n", "line 3 lacks an id"),
        ('1,2\n3,"4\n5,6\n', "line 2 has an unclosed quote"),
        ('a,b\nc,"d\ne,f\ng,"h\n', "line 2 has an unclosed quote"),
        ("from,to\n1,2\nfrom,to\n3,4\n", "line 3 repeats the header"),
        ("1,2\n3,4\nfrom,to\n5,6\n", "has data above it"),
        ("left,right\n1,2\nann,3\n4,bob\n5,6\n", "header=True or header=False"),
        ("ann,bob\n" + "1,2\n" * 200 + "cat,dan\n", "header=True or header=False"),
        ("from,to\n1e+05,2\n100001,2\n", "shortened"),
        ("1.23457E+11,2\n3,2\n", "shortened"),
        ("0,W1,W2\n1,W1,W3\n2,W3,W2\n", "give columns"),
        ("0,1,2\n1,1,3\n2,3,2\n3,4,1\n", "give columns"),
        ("3 1 2\n4 1 3\n5 2 4\n6 1 5\n", "give columns"),
        ("a cites b\nb cites c\n", "give columns"),
        ("1,1,3,4,4,5\n2,3,2,1,2,1\n", "give columns"),
        ("0 2.5 0\n0 0 1.5\n3 0 0\n", "adjacency matrix"),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,0,0,0\n", "give columns"),
        ("citing_doi,citing_pmid,cited_doi,cited_pmid\na,1,b,2\n", "give columns"),
        ("Title,Source title,Cited by,DOI\nA,J,3,10.1/a\n", "give columns"),
        ('DOI,Title,References\n10.1/a,A,"Smith J., Things (1999); Lee K., More (2001)"\n', "are not ids"),
        ("id,community\n1,2\n", "table of nodes"),
        ("paper,cites\nW1,W2|W3\n", "one id or several"),
        ("id,references\nW1,\"['W2', ...]\"\n", "line 2 has a list that was cut short"),
        ("1,2\n3,\x004\n", "zero byte"),
        ("title,cited_title,source\nA,B,wos\n", "unclear which"),
        ("citing,cited,cited2\n1,2,3\n", "must be joined in one"),
        ("cited,score\nA1,5\nA2,7\n", "not ids of one kind"),
        ("doi,cited_by\n10.1/a,3\n10.1/b,5\n", "not ids of one kind"),
        ("pmid,year,cited_by\n1,1999,2 3\n", r"columns=\('cited_by', 'pmid'\)"),
        ("Alpha\tcites\tBeta\nGamma\textends\tBeta\n", "unclear which"),
        ("citing,cited\n\u00e9,a\ne\u0301,a\n", r"\\xe9 and e\\u0301 may be one or two"),
        ("citing,cited\nW1,https://openalex.org/W2\nW2,W3\n", "one or two"),
    ],
)
def test_unclear_or_damaged_edges_are_refused(read, text, cause):
    with pytest.raises(ncg.ParameterError, match=cause):
        read(text)


def test_options_settle_what_is_unclear(read):
    assert contents(read("0,W1,W2\n1,W1,W3\n2,W3,W2\n", columns=(1, 2)))[2] == TEXT_EDGES
    assert contents(read("paper,cites\nW1,W2|W3\nW3,W2\n", columns=("paper", "cites")))[2] == TEXT_EDGES
    assert contents(read("1 2 5\n1 3\n3 2 5 6\n", columns=(0, 1)))[2] == EDGES
    assert read("left,right\n1,2\nann,3\n4,bob\n", header=False).number_of_edges() == 4
    assert read("left,right\n1,2\nann,3\n4,bob\n", header=True).number_of_edges() == 3


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ('1,a\n2,NA\n3,"NA"\n', ["a", None, "NA"]),
        ("1 a\n2\n3 b\n", ["a", None, "b"]),
        ("1\t5 \n2\t\n3\t7 \n", [5, None, 7]),
        (",0\n1,a\n2,b\n3,a\n", ["a", "b", "a"]),
        (",topic\n1,a\n2,b\n3,a\n", ["a", "b", "a"]),
        (",paper_id,topic\n0,1,a\n1,2,b\n2,3,a\n", ["a", "b", "a"]),
        ("Id,Label,timeset,modularity_class\n1,x,,4\n2,y,,5\n3,z,,4\n", [4, 5, 4]),
        ("id,label\n1,a\n2,b\n3,a\n", ["a", "b", "a"]),
        ("id,title,year,topic\n1,x,1999,a\n2,y,2000,b\n3,z,,a\n", ["a", "b", "a"]),
        ("id,community\n1,community\n2,id\n3,a\n1,community\n", ["community", "id", "a"]),
        ('id,field\n1,"Law, Politics"\n2,Law\n3,Applied Law\n', ["Law, Politics", "Law", "Applied Law"]),
        ("node,date\n1,1999-01\n2,1999-02\n3,1999-03\n", [None] * 3),
        ("1,One,a\n2,Two,b\n3,Three,a\n", ["a", "b", "a"]),
        ("1 0 1 a\n2 1 1 b\n3 0 0 a\n", ["a", "b", "a"]),
        ("*Vertices 3\n4\n5\n4\n", [4, 5, 4]),
    ],
)
def test_labels(read, text, labels):
    assert contents(read("1,2\n1,3\n3,2\n", text)) == ([1, 2, 3], labels, EDGES)


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("1,a\n2,a\n3,b\n2,b\n2,a\n3,\n", "a", "b"),
        ("id,community\n1,a\n2,a; b\n3,b\n", "a", "b"),
        ('id,field\n1,"a, c;d"\n2,"a, c;d|b"\n3,b\n', "a, c;d", "b"),
        ("id,field\n1,R&D\n2,R&D;Caf&eacute; &amp; bar\n3,Caf&eacute; &amp; bar\n", "R&D", "Caf&eacute; &amp; bar"),
        ("id,community\n1,4\n2,4 5\n3,5\n", 4, 5),
        ("1 4\n2 4 5\n3 5\n", 4, 5),
        ("1\t4 \n2\t4 5 \n3\t5 \n", 4, 5),
        ("# note\r\n1\t4 \r\n2\t4 5 \r\n3\t5 \r\n", 4, 5),
        ('"1","4 "\n"2","4 5 "\n"3","5 "\n', 4, 5),
        ("1\t[4]\n2\t[4, 5]\n3\t[5]\n", 4, 5),
        ('id,communities\n1,"(4,)"\n2,"(4, 5)"\n3,"(5,)"\n', 4, 5),
        ("id,topics\n1,\"['a, c']\"\n2,\"['a, c' 'b']\"\n3,['b']\n", "a, c", "b"),
        ('id,topics\n1,é\n2,"c(""\\u00e9"", ""b"")"\n3,b\n', "é", "b"),
    ],
)
def test_several_labels_for_a_node_are_a_cover(read, text, one, other):
    G = read("1,2\n1,3\n3,2\n", text).to_networkx()
    assert dict(G.nodes(data="communities")) == {1: (one,), 2: (one, other), 3: (other,)}


@pytest.mark.parametrize(
    "text",
    [
        "1 1 2\n2 1 3\n3 2 3\n",
        "1 a\n2 a b\n3 b\n",
        "1 a b\n2 a b\n3 b c\n",
        "id,community\n1,cs.AI\n2,cs.AI cs.LG\n3,cs.LG\n",
    ],
)
def test_what_may_be_one_label_or_several_is_refused(read, text):
    with pytest.raises(ncg.ParameterError, match="put bars between"):
        read("1,2\n1,3\n3,2\n", text)


def test_several_label_columns_are_levels(read):
    g = read("1,2\n", "id,area,community,issue\n1,x,9,a\n2,x,9,b|c\n3,y,9,d\n", label_column=["issue", 1])
    assert (ncg.cover(g), ncg.partition(g, level=1), g.node_data) == ([{1}, {2}, {2}, {3}], [{1, 2}, {3}], {})


def test_published_covers_and_levels(data):
    g = ncg.read_graph(data / "eu_court/edges.tsv.gz", data / "eu_court/nodes.tsv.gz", time_column="year")
    rows = pandas.read_csv(data / "eu_court/nodes.tsv.gz", sep="\t")
    members = (
        rows.assign(subjects=rows.subjects.str.strip().str.split(r" *[|] *"))
        .explode("subjects")
        .groupby("subjects")
        .id.agg(set)
    )
    assert dict(zip(g.labels, ncg.cover(g), strict=True)) == members.to_dict()
    files = data / "supreme_court/edges.tsv.gz", data / "supreme_court/issues.tsv.gz"
    g = ncg.read_graph(*files, label_column=["issue", "area"])
    assert [len(ncg.partition(g, level=level)) for level in (0, 1)] == [261, 13]


@pytest.mark.parametrize(
    ("text", "column", "times"),
    [
        ("id,community,Year\n1,a,1999\n2,b,NA\n", "year", np.array([1999, np.nan, np.nan])),
        ("node\tdate\n1\t1999-02\n2\t\n3\t1998-01\n", "date", np.array(["1999-02", "NaT", "1998-01"], "M8[D]")),
        ("id,a,b,when\n1,x,y,1999-02-03\n", "when", np.array(["1999-02-03", "NaT", "NaT"], "M8[D]")),
        ("id,day\n1,19990203\n2,0\n", "day", np.array(["1999-02-03", "NaT", "NaT"], "M8[D]")),
        ("1 1999\n2 1990\n3 1995\n", 1, np.array([1999, 1990, 1995], np.int64)),
        ("1 1999 a\n2 1990 b\n3 1995 a\n", 1, np.array([1999, 1990, 1995], np.int64)),
    ],
)
def test_times(read, text, column, times):
    g = read("1,2\n1,3\n3,2\n", text, time_column=column)
    np.testing.assert_array_equal(g.node_data["time"], times, strict=True)
    assert set(g.labels) <= {"a", "b"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,date\n1,01/02/2024\n", "year first .* '01/02/2024'"),
        ("id,year\n1,1999\n", r"no attribute 'date', only \['year'\]"),
        ("id,date\n1,1999\n1,2000\n", "several times"),
        (None, "give labels"),
    ],
)
def test_unclear_times_are_refused(read, text, cause):
    with pytest.raises(ncg.ParameterError, match=cause):
        read("1,2\n", text, time_column="date")


def test_other_columns_are_kept_unless_they_are_features(read):
    g = read("1,2\n", "id,class,code,score,open\n1,a,007,0.5,TRUE\n2,b,8,1,FALSE\n")
    assert {name: column.tolist() for name, column in g.node_data.items()} == {
        "code": ["007", "8"],
        "score": [0.5, 1],
        "open": [True, False],
    }
    words = ",".join(f"w{word}" for word in range(40))
    assert list(read("1,2\n", f"id,{words},year,class\n1,{'0,' * 40}1999,a\n").node_data) == ["year"]


def test_a_table_of_papers_holds_its_own_labels_and_times(tmp_path):
    papers = {
        "id": ["W1", "W2", "W3", "W4"],
        "topic": pa.array(["a", "b", None, "a"]).dictionary_encode(),
        "published": [date(2001, 2, 3), None, date(1999, 1, 1), None],
        "authors": [["x", "y"], [], None, ["z"]],
        "referenced_works": [["W2", "W3"], [], ["W2"], None],
    }
    pq.write_table(pa.table(papers), tmp_path / "works.parquet")
    pa.table(papers).to_pandas().to_csv(tmp_path / "works.csv")
    for name in ("works.parquet", "works.csv"):
        g = ncg.read_graph(tmp_path / name, label_column="topic", time_column="published")
        assert contents(g) == (papers["id"], ["a", "b", None, "a"], TEXT_EDGES)
        assert g.node_data["time"].tolist() == papers["published"]


def test_parquet_from_a_data_frame(tmp_path):
    pandas.DataFrame({"cited": [2.0, 3.0, 2.0], "citing": [1, 1, 3]}, index=[5, 9, 7]).to_parquet(
        tmp_path / "e.parquet"
    )
    nodes = pandas.DataFrame({"topic": [4.0, None, 5.0]}, index=[1, 2, 3][::-1])
    nodes.iloc[[0, 2, 1]].to_parquet(tmp_path / "n.parquet")
    g = ncg.read_graph(tmp_path / "e.parquet", tmp_path / "n.parquet")
    assert (contents(g)[:2], sorted(contents(g)[2])) == (([3, 1, 2], [4, 5, None]), EDGES)


@pytest.mark.parametrize("seed", range(6))
def test_large_tables_agree_with_networkx(read, seed):
    rng = np.random.default_rng(seed)
    form = ["{}", "W{}", "{}000000007"][seed % 3]
    text = "".join(f"{form.format(u)} {form.format(v)}\n" for u, v in rng.integers(1, 900, (3000, 2)))
    G = nx.read_edgelist(io.BytesIO(text.encode()), create_using=nx.MultiDiGraph, nodetype=str if "W" in form else int)
    assert sorted(contents(read(text))[2]) == sorted(G.edges())


@pytest.mark.parametrize(("edges", "labels"), [("1,2\n", "01,a\n2,b\n"), ("10.1/a,10.1/b\n", "10.1/A,a\n10.1/b,b\n")])
def test_ids_spelt_differently_in_the_two_tables_are_refused(read, edges, labels):
    with pytest.raises(ncg.ParameterError, match="one or two"):
        read(edges, labels)


def test_a_table_of_many_blocks_keeps_its_rows_and_lines(read):
    rows = [f'"W{row}","W{row // 2}"' + ',"a note of\ntwo lines"' * (row % 999 > 0) for row in range(150_000)]
    text = "from,to,note\n" + "\n".join(rows) + "\n"
    assert contents(read(text))[2] == [(f"W{row}", f"W{row // 2}") for row in range(150_000)]
    line = text.count("\n") + 1
    for fault in ("W1,NA", "W1,W2,a,b", 'W1,"W2\nW3,W4'):
        with pytest.raises(ncg.ParameterError, match=f"line {line} "):
            read(text + fault)


def test_captions_are_no_labels_and_marks_within_ids_split_nothing(read):
    g = read("1,2\n", "Id,Label\n" + "".join(f"{node},Title {node}\n" for node in range(12)))
    assert (g.labels, g.node_data["Label"][3]) == ((), "Title 3")
    text = "paper\treferences\nLee, 2001\tKim, 1999\nKim, 1999\tLi, 1990\n"
    assert contents(read(text))[2] == [("Lee, 2001", "Kim, 1999"), ("Kim, 1999", "Li, 1990")]


def test_one_number_in_two_kinds_of_digit_is_refused(tmp_path):
    path, wide = tmp_path / "edges.csv", "\uff11\uff11"
    path.write_text(f"citing,cited\n{wide},10\n12,10\n", encoding="utf-8")
    assert ncg.read_graph(path).ids.tolist() == [wide, "12", "10"]
    path.write_text(f"citing,cited\n{wide},10\n12,11\n", encoding="utf-8")
    with pytest.raises(ncg.ParameterError, match=f"11 and {wide} may be one or two"):
        ncg.read_graph(path)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Cited,Citing,Weight\n2,3,4\n2,1,0.5\n", {}),
        ("from;to;value\n3;2;4\n1;2;0,5\n", {}),
        ("from,to,weight,n\n3,2,9,4\n1,2,9,0.5\n", {"weight_column": "n"}),
        ("3 2 4\n1 2 0.5\n", {}),
        ("% asym posweighted\n3 2 4 1999\n1 2 .5 1998\n", {}),
        ("3 2 {'weight': 4, 'a': 1}\n1 2 {'a': 1, 'weight': np.float64(0.5)}\n", {}),
        ("*Vertices 3\n*Arcs\n3 2 4 c Red\n1 2 0.5\n", {}),
        ("*Vertices 3\n*Matrix\n0 0.5 0\n0 0 0\n0 4 0\n", {}),
        ("%%MatrixMarket matrix coordinate real general\n3 3 3\n3 2 4\n2 1 0\n1 2 0.5\n", {}),
    ],
)
def test_weights(read, text, options):
    assert list(read(text, **options).to_networkx().edges(data="weight")) == [(1, 2, 0.5), (3, 2, 4)]


def test_columns_that_may_not_be_weights_are_left_out_with_a_note(read):
    for text, note in [("1 2 1999\n3 2 1998\n", "weight_column"), ("from,to,weight\n1,2,high\n", "'high'")]:
        assert not (g := read(text)).edge_data
        assert note in g.notes[0]
    for column, cause in [("weight", "must be numbers"), ("to", "holds ids"), ("n", "no column 'n'")]:
        with pytest.raises(ncg.ParameterError, match=cause):
            read("from,to,weight\n1,2,high\n", weight_column=column)


def test_times_on_the_edges_go_to_their_papers(read):
    text = "citing,cited,creation,citing_year,cited_year\n1,2,2003,2003,2001\n1,3,2003,2003,\n3,2,2002,2002,2001\n"
    for column, times in [("creation", [2003, np.nan, 2002]), ("cited_year", [2003, 2001, 2002])]:
        np.testing.assert_array_equal(read(text, time_column=column).node_data["time"], times)
    with pytest.raises(ncg.ParameterError, match="several times"):
        read("citing,cited,year\n1,2,2001\n1,3,2002\n", time_column="year")


def test_parquet_keeps_lists_periods_and_a_consecutive_index(tmp_path):
    (tmp_path / "e.csv").write_text("1,2\n")
    months = pandas.PeriodIndex(["2001-05", None], freq="M")
    nodes = pandas.DataFrame({"month": months, "field": [["a;b", "c"], ["c"]], "quarter": months.asfreq("Q")})
    nodes.set_index(pandas.RangeIndex(1, 3)).to_parquet(tmp_path / "e.parquet")
    g = ncg.read_graph(tmp_path / "e.csv", tmp_path / "e.parquet", time_column="month")
    assert (g.labels, ncg.cover(g), g.node_data["time"].tolist()) == (
        ("a;b", "c"),
        [{1}, {1, 2}],
        [date(2001, 5, 1), None],
    )
    with pytest.raises(ncg.ParameterError, match="got 'period"):
        ncg.read_graph(tmp_path / "e.csv", tmp_path / "e.parquet", time_column="quarter")


def test_a_data_frame_has_its_columns_found_as_a_file_does():
    g = as_citation_graph(pandas.DataFrame({"pmid": [2, 3], "cited_by": [[1, 3], [1]]}))
    assert contents(g)[2] == EDGES
    assert as_citation_graph(pandas.DataFrame({"To": [1], "From": [2], "Weight": [5]})).edge_data["weight"] == [5]


def test_a_header_of_ordinary_words_is_not_taken_for_an_edge(tmp_path):
    edges = "Roe,Griswold\nCasey,Roe\nDobbs,Roe\n"
    (path := tmp_path / "cases.csv").write_text("Plaintiff,Precedent\n" + edges)
    with pytest.raises(ncg.ParameterError, match="may be a header or data"):
        ncg.read_graph(path)
    assert [ncg.read_graph(path, header=header).number_of_edges() for header in (True, False)] == [3, 4]
    path.write_text(edges + "Miranda,Escobedo\n")
    assert ncg.read_graph(path).number_of_edges() == 4


def test_years_with_decimals_are_no_weights(tmp_path):
    (path := tmp_path / "edges.txt").write_text("1 0 2001.5\n2 0 2002.25\n2 1 2002\n")
    g = ncg.read_graph(path)
    assert not g.edge_data
    assert "left out" in g.notes[0]
