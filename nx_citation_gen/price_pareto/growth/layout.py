"""Lay out the arrays for one graph and run the kernel on them."""

import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import ranks_within
from ...native.stream import branch
from ...sampling.community_choice import make_size_table
from ...sampling.lengths import draw_lengths
from ..parameters import Parameters
from .ageing import make_ageing
from .budgets import LEAVING, STAYING, accidental_shares, make_budgets, restore_mixing
from .cap import make_cap
from .kernel import grow, replay
from .plan import Rules, make_plan
from .pools import SPAN_BITS, make_pools
from .quotas import FlowQuotas, make_quotas
from .redraw import make_cited

SHORT_LIST = 500  # room for reference lists of this length costs nothing
AMPLE_ROOM = 20_000  # nor do so many entries in the urns
WEIGHT_UNIT = 7200  # the mean of the densifying weights, large enough that rounding them does no harm
NO_BUDGETS = np.empty((0, 4), np.int64), np.empty((0, 2))


def grow_edges(
    model: Parameters, community: Array, sizes: Array, key: int, initial: CitationGraph, simple: bool
) -> tuple[Array, Array]:
    """CSR arrays for nodes of known communities, the first of which are `initial`."""
    N, k, given, given_edges = len(community), len(sizes), len(initial), initial.number_of_edges()
    # Should the urns or a reference list outgrow their likely room, start again with as much as any graph can use.
    # The graph does not depend on the layout.
    for generous in (False, True):
        indptr, rules, quotas, new_edges = _prepare(model, community, sizes, key, initial, simple, generous)
        edges, budgets = given_edges + new_edges, rules.budgets.copy()
        indices = np.empty(edges, np.int32)
        indptr[: given + 1], indices[:given_edges] = initial.indptr, initial.indices
        pools = make_pools(sizes, _urn_room(model, sizes, edges), int((4.1 if generous else 0.5) * (edges + k)))
        ageing = make_ageing(np.tile(model.each("q"), 2), np.tile(sizes, 2), len(pools.entries)) if model.ages else None
        cap = None if model.max_degree is None else make_cap(model.max_degree, N, k, initial)
        state = community, indptr, indices, pools, ageing, cap
        if given and not replay.over(0, given, simple, *state, work=(given_edges + given) / 3):
            continue
        scratch = make_size_table(k), make_plan(pools.size[:k].copy(), rules.longest), make_cited(rules.longest, 2 * k)
        if grow.over(given, N, branch(key, 1), rules, quotas, *state, *scratch, work=new_edges + N + k):
            break
    else:
        raise RuntimeError("the urns outgrew the room for any graph; please report this, with the model and seed")
    del pools, ageing, state  # their memory is freed before more is needed
    indices = indices[: indptr[-1]]
    if model.exact_mixing:
        return restore_mixing(model.leaving_share, budgets - rules.budgets, community, given, indptr, indices)
    return indptr, indices


def _wanted_lengths(model: Parameters, community: Array, key: int, given: int) -> Array:
    """After a leading 0, the number of references that each node sets out to make."""
    lengths = np.zeros(len(community) + 1, np.int64)
    steps = 0  # of the search for one out-degree
    if model.out_variance is not None:
        steps = np.minimum(model.each("m"), 9 * model.each("out_variance") ** 0.5).max()
    arrays = model.length_distributions, community, lengths[1:]
    draw_lengths.over(given, len(community), branch(key, 0), *arrays, work=len(community) * (1 + steps / 10) / 4)
    return lengths


def _prepare(
    model: Parameters, community: Array, sizes: Array, key: int, initial: CitationGraph, simple: bool, generous: bool
) -> tuple[Array, Rules, FlowQuotas | None, int]:
    """What each node wants, after a leading 0; the rules; the quotas of `flows`; and a bound on the new edges."""
    N, given, rho = len(community), len(initial), model.each("rho")
    if not model.exact_mixing:
        wanted = _wanted_lengths(model, community, key, given)
        edges, longest = _most_edges(wanted[1:], given, simple)
        anywhere = not model.ages and model.max_degree is None
        # With nothing accidental, a community's first m members are the only ones that ever get a citation.
        winners_take_all = simple and not given and model.max_degree is None and model._purely_preferential
        return wanted, Rules(rho, False, *NO_BUDGETS, anywhere, winners_take_all, simple, longest), None, edges

    given_sizes = np.bincount(initial.community, minlength=len(sizes))
    if model.out_variance is None:
        wanted, weight, usual = np.ones(N + 1, np.int64), sizes - given_sizes, model.each("m").max()
    else:
        wanted = _wanted_lengths(model, community, key, given)
        weight, usual = np.bincount(community, wanted[1:], len(sizes)), wanted.max()
    asked = (sizes - given_sizes) * model.each("m")
    if model.densifies:
        wanted[1:] *= _densifying_weights(model.each("densification"), community, sizes)
        weight = np.bincount(community[given:], wanted[given + 1 :], len(sizes))
    budgets = make_budgets(asked, model.leaving_share, sizes, given_sizes, weight, simple, branch(key, 2))
    quotas = None if model.flows is None else make_quotas(model.flows, budgets, branch(key, 3))
    references = budgets[:, STAYING] + budgets[:, LEAVING]
    longest = int(min(references.max(), N if simple else np.inf, np.inf if generous else max(3 * usual, SHORT_LIST)))
    rules = Rules(rho, True, budgets, accidental_shares(rho, model.leaving_share), False, False, simple, longest)
    return wanted, rules, quotas, int(references.sum())


def _densifying_weights(exponent: Array, community: Array, sizes: Array) -> Array:
    """Whole weights whose sum over a community's first r members grows as r to the power `exponent`."""
    rank, size, power = ranks_within(community, len(sizes)), sizes[community], exponent[community]
    return np.rint(WEIGHT_UNIT * size * (((rank + 1) / size) ** power - (rank / size) ** power)).astype(np.int64)


def _most_edges(wanted: Array, given: int, simple: bool) -> tuple[int, int]:
    """Bounds on the number of new edges and on the largest out-degree."""
    edges, longest = int(np.add.reduce(wanted)), int(np.maximum.reduce(wanted, initial=0))
    if simple and longest > SHORT_LIST:  # a node cites no more nodes than came before it
        longest = min(longest, len(wanted))
        edges -= int(np.maximum(wanted[given:longest] - np.arange(given, longest), 0).sum())
    return edges, longest


def _urn_room(model: Parameters, sizes: Array, edges: int) -> Array | int:
    """The citations that each community should receive, with a margin for chance."""
    if edges * len(sizes) < AMPLE_ROOM:
        return edges + (edges >> SPAN_BITS) + 1
    expected = sizes * sum(model.citation_rates)
    expected *= edges / max(expected.sum(), 1)
    return 1.01 * expected + 4 * np.sqrt(expected * (edges / max(sizes.sum(), 1)))
