"""Two checks of replicas that no fit sees: igraph's detectors at several resolutions, and a classifier."""

import random

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from nx_citation_gen.measures.communities import first_label_score
from nx_citation_gen.truth.contingency import contingency
from nx_citation_gen.truth.mixing import leaving_edges

RESOLUTIONS = 0.3, 1, 3, 10, 30


def score_errors(real, replicas):
    """How far each score's mean on the replicas is from its mean on the real graph, averaged over the settings."""
    random.seed(0)
    runs = [(_scores(real), _scores(replica)) for replica in replicas]
    differences = {name: [np.subtract(one[name], other[name]) for one, other in runs] for name in runs[0][0]}
    return {name: abs(np.mean(each, axis=0)).mean() for name, each in differences.items()}


def _scores(g):
    G, levels = g.to_igraph().as_undirected(), g.truth.levels
    leiden = [np.array(G.community_leiden("modularity", resolution=value).membership) for value in RESOLUTIONS]
    found = [*leiden[:4], np.array(G.community_infomap(trials=1).membership)]
    f1 = np.array([_f1(contingency(level, one)) for level in levels for one in found])
    nmi = [first_label_score("nmi", level, one) for level in levels for one in leiden]
    return {"nmi": nmi, "f1": f1[:, 0], "weighted_f1": f1[:, 1]}


def _f1(table):
    """The F1 of `ncg.score`, and the same with each community weighted by its size."""
    cells, sides = 2 * table.shared / (table.true_sizes[table.rows] + table.found_sizes[table.columns]), []
    for community, sizes in (table.rows, table.true_sizes), (table.columns, table.found_sizes):
        best = np.zeros(len(sizes))
        np.maximum.at(best, community, cells)
        sides.append([best.mean(), np.average(best, weights=sizes)])
    return np.mean(sides, axis=0)


def telling_apart(one, other):
    """The cross-validated AUC with which boosted trees tell the nodes of two graphs apart; 0.5 is chance."""
    features, graph = np.concatenate([_features(one), _features(other)]), np.repeat([0, 1], [len(one), len(other)])
    trees = HistGradientBoostingClassifier(max_iter=60, early_stopping=False, random_state=0)
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    return cross_val_score(trees, features, graph, cv=folds, scoring="roc_auc").mean()


def _features(g):
    G, citing, cited = g.to_igraph().as_undirected(), g.sources(), g.indices
    log_degree, leaves = np.log1p(g.in_degree() + g.out_degree()), leaving_edges(g.truth, g.indptr, g.indices)

    def mean(nodes, values):
        return np.bincount(nodes, values, len(g)) / np.bincount(nodes, minlength=len(g)).clip(min=1)

    local = G.transitivity_local_undirected(mode="zero"), G.coreness()
    neighbours = mean(citing, log_degree[cited]), mean(cited, log_degree[citing])
    leaving = mean(np.append(citing, cited), np.tile(leaves, 2))
    return np.column_stack([g.in_degree(), g.out_degree(), *local, leaving, *neighbours])
