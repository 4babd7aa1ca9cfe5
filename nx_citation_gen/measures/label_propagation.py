"""Raghavan, Albert and Kumara's label propagation, for reports, which cannot afford igraph's.

That one visits every node in every round. Here a node is passed over while its label is the only commonest one and no
neighbour has changed. Its visit would change nothing, so the results have the same distribution.
"""

import numpy as np

from ..basics.parameters import Array
from ..native.draws import shuffled
from ..native.kernel import Kernel
from ..native.primitives import below, unsigned
from ..native.stream import branch
from ..native.types import Bools, Int32s
from .undirected import Undirected

MOST_ROUNDS = 10_000


def label_propagation(u: Undirected, key: int) -> Array:
    """In random order, each node takes a commonest label of its neighbours, until every node has one of those."""
    N = len(u.indptr) - 1
    label, (votes, commonest), active = np.arange(N, dtype=np.int32), np.zeros((2, N), np.int32), np.ones(N, bool)
    state, work = (u, label, active, votes, commonest), len(u.indices) / 4
    for number in range(MOST_ROUNDS):
        order = shuffled(np.arange(N, dtype=np.int32), branch(key, 2 * number))
        _visit.over(0, N, branch(key, 2 * number + 1), False, order, *state, work=work)
        if _visit.over(0, N, key, True, order, *state, work=work):
            break
    return np.unique(label, return_inverse=True)[1]


@Kernel
def _visit(
    start: int,
    stop: int,
    key: int,
    checking: bool,
    order: Int32s,
    u: Undirected,
    label: Int32s,
    active: Bools,
    votes: Int32s,
    commonest: Int32s,
) -> bool:
    """When `checking`, no label changes, and the result says whether each node has a commonest one."""
    for node in order[start:stop]:
        neighbours, most, ties = u.indices[u.indptr[node] : u.indptr[node + 1] if active[node] else 0], 0, 0
        for neighbour in neighbours:
            theirs = unsigned(label[unsigned(neighbour)])
            votes[theirs] += 1
            if votes[theirs] >= most:
                ties = ties + 1 if votes[theirs] == most else 1
                most, commonest[ties - 1] = votes[theirs], theirs
        content = votes[label[node]] == most
        chosen = label[node] if checking or not ties else commonest[below(branch(key, node), ties)]
        for neighbour in neighbours:
            votes[unsigned(label[unsigned(neighbour)])] = 0
            active[unsigned(neighbour)] |= chosen != label[node]
        if checking and not content:
            return False
        label[node], active[node] = chosen, ties > 1
    return True
