"""Small files in the forms that people publish, each with its right result in `cases/expected.json`."""

import json
from datetime import date
from pathlib import Path

import pytest

import nx_citation_gen as ncg
from nx_citation_gen.basics.columns import values_of

CASES = Path(__file__).parent / "cases"
# Where either result would do, these are refused; the rest are read.
CAUSES = {
    "graphml_empty_target.graphml": "line 3: an edge lacks an id",
    "pubmed_style.cites.tab": "give columns",
    "adjacency_list.txt": "give columns",
    "matrix_bare.txt": "adjacency matrix",
    "records_export.csv": "unclear which",
    "wos_plain.txt": "Web of Science",
    "vos_network_oneline.json": "it is JSON",
    "missing_as_NA.csv": "line 3 lacks an id",
    "sets_edges.txt": "one community on each line",
    "ogb_edge.csv": "one column",
    "edge_index_rows.csv": "unclear which",
    "no_citing_column.csv": "lack the citing",
    "nbsp_in_id.csv": r"Moreau 2001 and Moreau.xa02001 may be one or two",
    "references_across_columns.csv": "join them in one",
    "sizes_in_comment.mtx": "must give the rows",
    "provenance.csv": "unclear which",
}
FACTS = {
    "nodes": len,
    "edges": lambda g: g.number_of_edges(),
    "communities": lambda g: len(g.truth.names),
    "memberships": lambda g: len(g.truth.memberships()[0]),
    "parents": lambda g: len(g.truth.level(1).names),
    "weight": lambda g: g.edge_data["weight"].sum(),
    "labels_in_file_order": lambda g: g.node_labels(),
    "times": lambda g: [str(time) if isinstance(time, date) else time for time in values_of(g.node_data["time"])],
}


@pytest.mark.parametrize("case", json.loads((CASES / "expected.json").read_text()), ids=lambda case: case["file"])
def test_each_case_gives_its_result(case):
    paths, options = [CASES / case[key] for key in ("file", "labels") if key in case], case.get("options", {})
    assert ("refuse" if case["file"] in CAUSES else "read") in case["result"]
    if case["file"] in CAUSES:
        with pytest.raises(ncg.ParameterError, match=CAUSES[case["file"]]):
            ncg.read_graph(*paths, **options)
        return
    G = (g := ncg.read_graph(*paths, **options)).to_networkx()
    assert {name: FACTS[name](g) for name in FACTS if name in case} == {
        name: case[name] for name in FACTS if name in case
    }
    assert "has_edge" not in case or G.has_edge(*case["has_edge"])
    assert "label_of" not in case or G.nodes[case["label_of"][0]]["community"] == case["label_of"][1]
