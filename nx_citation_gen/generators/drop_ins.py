"""The functions that take the arguments of NetworkX's LFR benchmark and stochastic block model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Sequence

    import networkx as nx

    from ..basics.parameters import PerCommunity


def lfr_citation_graph(
    n: int,
    tau1: float,
    tau2: float,
    mu: float,
    average_degree: float | None = None,
    min_degree: float | None = None,
    max_degree: float | None = None,
    min_community: float | None = None,
    max_community: float | None = None,
    tol: float = 1.0e-7,
    max_iters: int = 500,
    seed: Any = None,
    *,
    directed: bool = False,
    overlap: float = 0.0,
    memberships: int | Sequence[float] = 2,
    outliers: float = 0.0,
    levels: Any = None,
    mu_weight: float | None = None,
    beta: float = 1.5,
) -> nx.Graph:
    """Returns a citation network in place of `nx.LFR_benchmark_graph`, from the same arguments.

    It has the sizes, degrees and mixing of the LFR benchmark [1]_. Its nodes arrived one by one, and its hubs are old.

    Parameters
    ----------
    n : int
        The number of nodes.
    tau1, tau2 : float
        The exponents of the power laws of the degrees, from 1 to 20, and of the community sizes, from 0 to 20.
    mu : float
        The share of edges that join two communities, in the whole graph, at each community and at each node.
    average_degree : float, optional
    min_degree : float, optional
        Give exactly one of these two. With the power law, each settles the other.
    max_degree : float, optional
        No degree is higher. The power law ends sooner if the communities have no room for its hubs.
    min_community, max_community : float, optional
        Bounds on the sizes. By default they follow the lowest and the highest degree. Fractional bounds, here
        and on the degrees, are rounded inwards.
    tol : float
        Has no effect: the lowest degree is solved for exactly.
    max_iters : int, default 500
        Has no effect: a request is met for every seed, or for none.
    seed : integer, random_state, or None (default)
        The source of randomness. One seed gives one graph.
    directed : bool, default False
        Return the same graph as a `DiGraph` whose edges point back in time. Degrees count both directions.
    overlap, memberships, outliers, levels, mu_weight, beta : optional
        Overlapping communities, nodes in none, coarser levels and weights: see :doc:`/benchmark_kinds`. The bounds on
        the sizes count all members.

    Returns
    -------
    Graph or DiGraph
        Its nodes are 0 to ``n - 1``. Each has ``community``, the set of its first community's nodes (in a `DiGraph`,
        that community's number), and ``time``, its place in the order of arrival. ``G.graph["model"]`` holds the
        model as JSON.

    Raises
    ------
    ParameterError
        If a parameter breaks its rule. It is a `NetworkXError`.
    InfeasibleError
        If the request cannot be met. It is a `ParameterError` and an `nx.ExceededMaxIterations`.

    See Also
    --------
    LFR, sbm_citation_graph, community_price_pareto_graph

    References
    ----------
    .. [1] Lancichinetti, Fortunato and Radicchi, "Benchmark graphs for testing community detection algorithms",
       Physical Review E 78, 046110 (2008).

    Examples
    --------
    >>> G = nx.lfr_citation_graph(250, 3, 1.5, 0.1, average_degree=5, min_community=20, seed=10)
    >>> round(2 * G.number_of_edges() / len(G), 1), round(ncg.mixing(G), 2)
    (5.0, 0.1)
    """
    from ..drop_in.lfr import Request, lfr_graph

    bounds = (min_degree, max_degree), (min_community, max_community)
    keywords = (overlap, memberships, outliers, levels), (mu_weight, beta)
    return lfr_graph(Request.checked(n, tau1, tau2, mu, average_degree, *bounds, *keywords), seed, directed)


def sbm_citation_graph(
    sizes: Any,
    p: Any,
    nodelist: Any = None,
    seed: Any = None,
    directed: bool = False,
    selfloops: bool = False,
    sparse: bool = True,
    *,
    rho: PerCommunity = 0.5,
) -> nx.Graph:
    """Returns a citation network in place of `nx.stochastic_block_model`, from the same arguments.

    It solves for a Price-Pareto model in which each pair of blocks has the number of edges that the SBM expects,
    rounded at random, and grows it.

    Parameters
    ----------
    sizes : sequence of ints
        The sizes of the blocks.
    p : square array of floats
        The density of edges from the row's block to the column's. It must be symmetric unless `directed`.
    nodelist : sequence, optional
        The nodes' ids, block by block. By default they are 0, 1, ...
    seed : integer, random_state, or None (default)
        The source of randomness. One seed gives one graph.
    directed : bool, default False
        Return a `DiGraph`. Its edges point back in time, so no density can be above 0.5.
    selfloops : bool, default False
        Must be False: no paper cites itself.
    sparse : bool, default True
        Has no effect: one method serves all densities.
    rho : float, or one per block, default 0.5
        The share of preferential references. The lower it is, the more equal are the degrees.

    Returns
    -------
    Graph or DiGraph
        Each node has the integer ``block``, the same as ``community``, and ``time``, its place in the order of
        arrival. ``G.graph`` holds the blocks' sets as ``"partition"``, and the model as JSON in ``"model"``.

    Raises
    ------
    ParameterError
        If a parameter breaks its rule, or a density is too high for `directed`. It is a `NetworkXError`.

    See Also
    --------
    planted_partition_citation_graph, random_partition_citation_graph, lfr_citation_graph

    Examples
    --------
    >>> G = nx.sbm_citation_graph([30, 70], [[0.2, 0.01], [0.01, 0.2]], seed=1)
    >>> nx.cut_size(G, *G.graph["partition"])
    21
    """
    from ..drop_in.sbm import sbm_graph

    return sbm_graph(sizes, p, nodelist, seed, directed, selfloops, rho)


def random_partition_citation_graph(
    sizes: Any, p_in: float, p_out: float, seed: Any = None, directed: bool = False, *, rho: PerCommunity = 0.5
) -> nx.Graph:
    """Returns a citation network in place of `nx.random_partition_graph`, from the same arguments.

    It is :func:`sbm_citation_graph` with one density inside the blocks and one between them.

    Parameters
    ----------
    sizes : sequence of ints
        The sizes of the blocks.
    p_in, p_out : float
        The densities of edges inside a block, and between two blocks.
    seed, directed, rho : optional
        As in :func:`sbm_citation_graph`, which also describes the graph.

    See Also
    --------
    planted_partition_citation_graph, sbm_citation_graph

    Examples
    --------
    >>> G = nx.random_partition_citation_graph([30, 70], 0.2, 0.01, seed=1)
    >>> [len(block) for block in G.graph["partition"]]
    [30, 70]
    """
    from ..drop_in.sbm import partition_graph

    return partition_graph(sizes, p_in, p_out, seed, directed, rho)


def planted_partition_citation_graph(
    l: int,  # noqa: E741
    k: int,
    p_in: float,
    p_out: float,
    seed: Any = None,
    directed: bool = False,
    *,
    rho: PerCommunity = 0.5,
) -> nx.Graph:
    """Returns a citation network in place of `nx.planted_partition_graph`, from the same arguments.

    Parameters
    ----------
    l, k : int
        The number of blocks, and the size of each.
    p_in, p_out, seed, directed, rho
        As in :func:`random_partition_citation_graph`.

    See Also
    --------
    random_partition_citation_graph, sbm_citation_graph

    Examples
    --------
    >>> G = nx.planted_partition_citation_graph(4, 32, 12 / 31, 4 / 96, seed=1)  # Girvan and Newman's benchmark
    >>> round(2 * G.number_of_edges() / len(G))
    16
    """
    from ..basics.parameters import MAX_COMMUNITIES, whole_number

    sizes = [whole_number("k", k, 0)] * whole_number("l", l, 0, MAX_COMMUNITIES)
    return random_partition_citation_graph(sizes, p_in, p_out, seed, directed, rho=rho)
