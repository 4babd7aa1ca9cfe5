"""Small files in the forms that people publish, each with its right result in `cases/expected.json`."""

import json
from pathlib import Path

import pytest

import nx_citation_gen as ncg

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
    "overlap_edges.txt": "several labels",
    "sets_edges.txt": "one community on each line",
    "ogb_edge.csv": "one column",
}


@pytest.mark.parametrize("case", json.loads((CASES / "expected.json").read_text()), ids=lambda case: case["file"])
def test_each_case_gives_its_result(case):
    paths = [CASES / case[key] for key in ("file", "labels") if key in case]
    assert ("refuse" if case["file"] in CAUSES else "read") in case["result"]
    if case["file"] in CAUSES:
        with pytest.raises(ncg.ParameterError, match=CAUSES[case["file"]]):
            ncg.read_graph(*paths)
        return
    g = ncg.read_graph(*paths)
    assert (len(g), g.number_of_edges()) == (case["nodes"], case["edges"])
    assert len(g.labels) == case.get("communities", len(g.labels))
    assert "has_edge" not in case or g.to_networkx().has_edge(*case["has_edge"])
