"""Print how close replicas come to the real networks, as Markdown: `python replicas.py DATA_FOLDER [NAME ...]`."""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
from replica_scores import score_errors, telling_apart

import nx_citation_gen as ncg
from nx_citation_gen.measures.degrees import ks_distance
from nx_citation_gen.reports.catalogue import GROUP_OF, PUBLISHED_GROUPS

NETWORKS = {
    "Cora": ["cora/cora.cites"],
    "CiteSeer": ["citeseer/citeseer.cites"],
    "Cora-ML": ["cora_ml/edges.tsv.gz", "cora_ml/labels.tsv.gz"],
    "PubMed": ["pubmed/edges.tsv.gz", "pubmed/nodes.tsv.gz"],
    "Supreme Court": ["supreme_court/edges.tsv.gz", "supreme_court/nodes.tsv.gz"],
    "Hep-th": ["hep_th/edges.tsv.gz"],
    "EU court": ["eu_court/edges.tsv.gz", "eu_court/nodes.tsv.gz"],
    "Two levels": ["supreme_court/edges.tsv.gz", "supreme_court/issues.tsv.gz"],
}
LABELS = {"EU court": "subjects", "Two levels": ["issue", "area"]}
HELD_OUT = ["louvain", "infomap", "label-propagation", "greedy"]
# What the fit counts, or aims at wholly or in part.
AIMED_AT = ["degrees", "modularity", "conductance", "density_between", "density_within", "mean_path_length"]
AIMED_AT += ["leiden_modularity", "transitivity", "local_clustering", "depth"]


def figures(real, runs):
    community = "community" if real.labels != () else None
    fit = ncg.TopicSpace.fit(real, community)
    report = ncg.realism(real, {"topic": fit, "pareto": ncg.PricePareto.fit(real, community)}, runs)
    values, ratio, won = report.values, report.median_ratio(), report.won()
    measures = [name for name in report.ratios["topic"] if GROUP_OF[name] in PUBLISHED_GROUPS]
    ami = report.ami_error(HELD_OUT) if community else {}
    replicas = [fit.replica(seed) for seed in range(runs)]
    errors = {name: f"{error:.3f}" for name, error in score_errors(fit.graph, replicas).items()} if community else {}
    ks = [
        np.mean([ks_distance(degree(fit.graph), degree(replica)) for replica in replicas])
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
        "NMI error over five resolutions": errors.get("nmi", ""),
        "F1 error over four resolutions and Infomap": errors.get("weighted_f1", ""),
        "the same, not weighted by size": errors.get("f1", ""),
        "AUC, real against a replica": f"{np.mean([telling_apart(fit.graph, one) for one in replicas]):.2f}",
        "the same, between two replicas": f"{np.mean([telling_apart(*two) for two in pairwise(replicas)]):.2f}",
        "Lost": ", ".join(f"`{name}`" for name in measures if name not in won["topic"]),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(NETWORKS))
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    names, columns = options.names, []
    for name in names:
        real = ncg.read_graph(*(options.folder / file for file in NETWORKS[name]), label_column=LABELS.get(name))
        columns.append(figures(real, options.runs))
    print("| | " + " | ".join(names) + " |\n|---" + "|--:" * len(names) + "|")
    for row in columns[0]:
        print(f"| {row} | " + " | ".join(column[row] for column in columns) + " |")
