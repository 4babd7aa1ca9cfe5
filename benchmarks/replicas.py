"""Print how close replicas come to Cora, CiteSeer and Cora-ML, as Markdown: `python replicas.py DATA_FOLDER`."""

import sys
from pathlib import Path

import pandas

import nx_citation_gen as ncg

NETWORKS = {
    "Cora": ["cora/cora.cites"],
    "CiteSeer": ["citeseer/citeseer.cites"],
    "Cora-ML": ["cora_ml/edges.tsv.gz", "cora_ml/labels.tsv.gz"],
}


def measures(real):
    fits = {"Default": ncg.PricePareto.fit(real), "Eq. 19": ncg.PricePareto.fit(real, method="gini")}
    for seed in range(10):
        graphs = {name: fit.replica(seed) for name, fit in fits.items()}
        yield pandas.DataFrame(
            ncg.compare(real, graphs | {"DC-SBM": ncg.degree_corrected_sbm(real, seed=seed)}, seed=seed)
        )


for name, files in NETWORKS.items():
    table = sum(measures(ncg.read_graph(*(Path(sys.argv[1], file) for file in files)))).drop("nodes") / 10
    print(f"| {name} | Real | " + " | ".join(table.columns[1:]) + " |\n|---" + "|--:" * len(table.columns) + "|")
    for measure, row in table.iterrows():
        print(f"| `{measure}` | " + " | ".join(f"{value:.3f}" for value in row) + " |")
    print()
