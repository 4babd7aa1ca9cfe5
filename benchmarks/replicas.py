"""Print how close replicas come to the real networks, as Markdown: `python replicas.py DATA_FOLDER [NAME ...]`."""

import sys
from pathlib import Path

import numpy as np

import nx_citation_gen as ncg
from nx_citation_gen.measures.degrees import ks_distance

NETWORKS = {
    "Cora": ["cora/cora.cites"],
    "CiteSeer": ["citeseer/citeseer.cites"],
    "Cora-ML": ["cora_ml/edges.tsv.gz", "cora_ml/labels.tsv.gz"],
    "PubMed": ["pubmed/edges.tsv.gz", "pubmed/nodes.tsv.gz"],
    "Supreme Court": ["supreme_court/edges.tsv.gz", "supreme_court/nodes.tsv.gz"],
    "Hep-th": ["hep_th/edges.tsv.gz"],
}
RUNS = 10
HELD_OUT = ["louvain", "infomap", "label-propagation", "greedy"]
# What the fit counts, or aims at wholly or in part.
AIMED_AT = ["degrees", "modularity", "conductance", "density_between", "density_within", "mean_path_length"]
AIMED_AT += ["leiden_modularity", "transitivity", "local_clustering", "depth"]


def figures(real):
    community = "community" if real.labels != () else None
    fit = ncg.TopicSpace.fit(real, community)
    report = ncg.realism(real, {"topic": fit, "pareto": ncg.PricePareto.fit(real, community)}, RUNS)
    values, ratio, won = report.values, report.median_ratio(), report.won()
    measures = [name for name in report.ratios["topic"] if not name.startswith("ami")]
    ami = report.ami_error(HELD_OUT) if community else {}
    ks = [
        np.mean([ks_distance(degree(fit.graph), degree(fit.replica(seed))) for seed in range(RUNS)])
        for degree in (ncg.CitationGraph.in_degree, ncg.CitationGraph.out_degree)
    ]
    return {
        "Median error over the DC-SBM's": f"{ratio['topic']:.2f}",
        "the same, on the measures not aimed at": f"{report.median_ratio(skip=AIMED_AT)['topic']:.2f}",
        "the same, for Price-Pareto on all": f"{ratio['pareto']:.2f}",
        "Measures won": f"{len(won['topic'])} of {len(measures)}",
        "AMI error of the four other detectors": f"{ami['topic']:.3f}" if ami else "",
        "the same, for the DC-SBM": f"{ami['baseline']:.3f}" if ami else "",
        "Leiden's modularity": f"{values['topic']['leiden_modularity'] - values['real']['leiden_modularity']:+.3f}",
        "Transitivity": f"{values['topic']['transitivity'] / values['real']['transitivity'] - 1:+.0%}",
        "KS distance, in-degrees": f"{ks[0]:.3f}",
        "KS distance, out-degrees": f"{ks[1]:.3f}",
        "Lost": ", ".join(f"`{name}`" for name in measures if name not in won["topic"]),
    }


if __name__ == "__main__":
    names = sys.argv[2:] or list(NETWORKS)
    columns = [figures(ncg.read_graph(*(Path(sys.argv[1], file) for file in NETWORKS[name]))) for name in names]
    print("| | " + " | ".join(names) + " |\n|---" + "|--:" * len(names) + "|")
    for row in columns[0]:
        print(f"| {row} | " + " | ".join(column[row] for column in columns) + " |")
