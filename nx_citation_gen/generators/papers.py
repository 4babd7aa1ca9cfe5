"""The functions of the two published models."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .forwarding import expected_degrees_of, graph_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    import networkx as nx

    from ..basics.parameters import Array, PerCommunity


def community_price_pareto_graph(
    N: int,
    p: PerCommunity,
    m: PerCommunity,
    rho: PerCommunity,
    seed: Any = None,
    *,
    mu: PerCommunity | None = None,
    q: PerCommunity = 1.0,
    out_variance: PerCommunity | None = None,
    flows: Any = None,
    max_degree: int | None = None,
    densification: PerCommunity = 1.0,
    initial_graph: Any = None,
    create_using: Any = None,
    overlap: float = 0.0,
    memberships: int | Sequence[float] = 2,
    outliers: float = 0.0,
    levels: Any = None,
    mu_weight: float | None = None,
    beta: float = 1.5,
) -> nx.Graph:
    """Returns a citation network grown by the Price-Pareto model with communities.

    Each node joins community `i` with probability ``p[i]`` and cites ``m[i]`` older nodes. A share
    ``1 - rho[i]`` of its references is accidental: uniform over all older nodes. The rest is preferential:
    within its community, in proportion to in-degree [1]_. A node cites fewer while too few targets exist.

    Parameters
    ----------
    N : int
        The number of nodes. They are numbered from 0 in order of arrival.
    p : int or sequence of numbers
        A number of equally likely communities, their probabilities, or their exact sizes, which sum to `N`.
    m : float, or one per community
        The mean number of references of a node. It may be fractional.
    rho : float, or one per community
        The share of preferential references, from 0 to 1.
    seed : integer, random_state, or None (default)
        The source of randomness. One seed gives one graph.
    mu : float, or one per community, optional
        The share of references that leave the community. By default it is ``(1 - rho[i]) * (1 - p[i])``.
        With it, later members make up the references that early ones could not make, and a request that has no
        room for 95% of its edges is refused.
    q : float, or one per community, default 1
        Ageing: all weights in a community shrink by this factor, in (0, 1], at each arrival in it.
    out_variance : float, or one per community, optional
        The variance of the number of references. By default it is the least that `m` allows.
    flows : k by k array, dense or sparse, optional
        Off the diagonal, row `i` says in what proportions the references that leave community `i` go to the
        others. By default they go by size. With ``mu=None`` the diagonal gives the mixing too.
    max_degree : int, optional
        The most references and citations that one node may have, together. A node that has them is passed over.
    densification : float, or one per community, default 1
        With `mu` or `flows`: a community's references grow as its members to this power, in (0, 2]. Above 1,
        later reference lists are longer. Their mean stays `m`.
    initial_graph : directed graph, optional
        A graph with a ``community`` on each node, to be grown to `N` nodes. It is copied, not changed.
    create_using : graph class or instance, default DiGraph
        `Graph` gives the same edges undirected. A multigraph allows repeated citations.
    overlap : float, default 0
        The share of the nodes that are in several communities. This and the next three need `mu` or `flows`.
        See :doc:`/benchmark_kinds`.
    memberships : int or sequence of floats, default 2
        Their number of communities, or the probabilities of 2, 3, ... communities.
    outliers : float, default 0
        The share of the nodes that are in no community.
    levels : list of (groups, mu), optional
        Coarser levels, from fine to coarse. `groups` is their number, or the parent of each community of the level
        below, and `mu` is the share of the edges whose ends share no group.
    mu_weight : float, optional
        Give the edges a ``weight``, with this share of the total on those that leave their communities.
    beta : float, default 1.5
        With weights, a node's strength is its degree to this power.

    Returns
    -------
    DiGraph
        Edges point from the citing node to the cited one. Each node has an integer ``community``.

    Raises
    ------
    ParameterError
        If a parameter breaks its rule or the graph cannot fit in memory. It is both a `NetworkXError` and
        a `ValueError`.

    See Also
    --------
    PricePareto, price_pareto_graph, topic_space_graph, community_price_pareto_expected_degree_sequence

    References
    ----------
    .. [1] Brzozowski, Gagolewski, Siudem and Żogała-Siudem, "The Price-Pareto growth model of networks with
       community structure", arXiv:2510.13392.

    Examples
    --------
    >>> G = nx.community_price_pareto_graph(1000, [0.2, 0.3, 0.5], [5, 10, 8], [0.3, 0.6, 0.8], seed=1)
    >>> G.out_degree(999) == [5, 10, 8][G.nodes[999]["community"]]
    True
    >>> G = nx.community_price_pareto_graph(1000, 20, 10, 0.5, seed=1, mu=0.3)
    >>> round(ncg.mixing(G), 2)
    0.3
    """
    return graph_of("PricePareto", **locals())


def price_pareto_graph(
    N: int,
    m: float,
    rho: float,
    seed: Any = None,
    *,
    q: float = 1.0,
    out_variance: float | None = None,
    initial_graph: Any = None,
    create_using: Any = None,
    mu_weight: float | None = None,
    beta: float = 1.5,
) -> nx.Graph:
    """Returns a citation network grown by the Price-Pareto model with one community: the 3DSI model.

    Each node cites `m` older nodes: a share `rho` in proportion to in-degree, the rest uniformly [1]_.

    Parameters
    ----------
    N : int
        The number of nodes.
    m : float
        The mean number of references of a node.
    rho : float
        The share of preferential references, from 0 to 1.
    seed : integer, random_state, or None (default)
        The source of randomness.
    q, out_variance, initial_graph, create_using : optional
        As in :func:`community_price_pareto_graph`. The initial graph needs no labels.
    mu_weight, beta : optional
        Likewise. With one community, `mu_weight` can only be 0.

    Returns
    -------
    DiGraph
        Edges point from the citing node to the cited one. Each node has ``community`` 0.

    Raises
    ------
    ParameterError
        If a parameter breaks its rule or the graph cannot fit in memory.

    See Also
    --------
    community_price_pareto_graph, price_pareto_expected_degree_sequence

    References
    ----------
    .. [1] Brzozowski, Gagolewski, Siudem and Żogała-Siudem, arXiv:2510.13392, section 2.1.

    Examples
    --------
    >>> G = nx.price_pareto_graph(100, 3, 0.5, seed=1)
    >>> G.number_of_edges()  # the first three nodes find 0, 1 and 2 targets
    294
    """
    return graph_of("PricePareto", p=1, **locals())


def vigor_dormancy_graph(
    N: int,
    m: PerCommunity,
    m0: PerCommunity,
    alpha: PerCommunity,
    seed: Any = None,
    *,
    p: PerCommunity | None = None,
    mu: PerCommunity = 0.0,
    create_using: Any = None,
    mu_weight: float | None = None,
    beta: float = 1.5,
) -> nx.Graph:
    """Returns a citation network grown by the vigorousness-dormancy model.

    Growth starts from `m0` isolated nodes, `m` of them vigorous. Each newcomer cites all vigorous nodes and
    becomes vigorous, one dormant node wakes, and two of the ``m + 2`` become dormant, chosen in proportion
    to ``1 / (alpha + in-degree)`` [1]_.

    Parameters
    ----------
    N : int
        The number of nodes, the initial ones included: at least their number, or else 0 or 1.
    m : int, or one per field
        The number of vigorous nodes, and so of references.
    m0 : int, or one per field
        The number of initial nodes of each field, above `m`.
    alpha : float, or one per field
        Positive. ``m + 2`` gives a power law with exponent 3, and ``math.inf`` an exponential distribution.
    seed : integer, random_state, or None (default)
        The source of randomness. One seed gives one graph.
    p : int or sequence of numbers, optional
        A number of equally likely fields, their probabilities, or their exact sizes, initial nodes included.
        By default there is one field, as in the paper.
    mu : float, or one per field, default 0
        The share of references that go to vigorous nodes of other fields.
    create_using : graph class or instance, default DiGraph
        `Graph` gives the same edges undirected.
    mu_weight : float, optional
        Give the edges a ``weight``, with this share of the total on those that leave their communities.
    beta : float, default 1.5
        With weights, a node's strength is its degree to this power.

    Returns
    -------
    DiGraph
        With one field it has ``m * (N - m0)`` edges. Each node's integer ``community`` is its field.

    Raises
    ------
    ParameterError
        If a parameter breaks its rule or the graph cannot fit in memory.

    See Also
    --------
    VigorDormancy, vigor_dormancy_expected_degree_sequence

    Notes
    -----
    These graphs are chains in time. Modularity prefers time slices to fields unless
    ``1 - mu - 1 / fields`` exceeds about 0.5.

    References
    ----------
    .. [1] Wang, Zhang, Yang and Xu, "Modeling citation networks based on vigorousness and dormancy",
       Modern Physics Letters B 27, 1350155 (2013), arXiv:1302.0463.

    Examples
    --------
    >>> nx.vigor_dormancy_graph(1000, 5, 20, 7, seed=1).number_of_edges()
    4900
    """
    return graph_of("VigorDormancy", **locals())


def community_price_pareto_expected_degree_sequence(
    N: int,
    p: PerCommunity,
    m: PerCommunity,
    rho: PerCommunity,
    *,
    mu: PerCommunity | None = None,
    q: PerCommunity = 1.0,
    out_variance: PerCommunity | None = None,
    flows: Any = None,
    max_degree: int | None = None,
    densification: PerCommunity = 1.0,
    initial_graph: Any = None,
    create_using: Any = None,
    community: int | None = None,
    order: str = "arrival",
    method: str = "finite",
    **keywords: Any,
) -> Array:
    """Returns the expected in-degrees in :func:`community_price_pareto_graph`.

    The parameters are those of the generator. `community`, `order` and `method` are those of
    :meth:`Model.expected_degree_sequence`. The result has one value per node.

    See Also
    --------
    community_price_pareto_graph, expected_degree_sequence

    Examples
    --------
    >>> degrees = nx.community_price_pareto_expected_degree_sequence(2000, [0.3, 0.7], 4, 0.5, community=0)
    >>> len(degrees), round(degrees.mean())
    (600, 4)
    """
    return expected_degrees_of("PricePareto", **locals())


def price_pareto_expected_degree_sequence(
    N: int,
    m: float,
    rho: float,
    *,
    q: float = 1.0,
    out_variance: float | None = None,
    initial_graph: Any = None,
    create_using: Any = None,
    order: str = "arrival",
    method: str = "finite",
    **keywords: Any,
) -> Array:
    """Returns the expected in-degrees in :func:`price_pareto_graph`.

    The parameters are those of the generator. `order` and `method` are those of
    :meth:`Model.expected_degree_sequence`. The result has one value per node.

    See Also
    --------
    price_pareto_graph, expected_degree_sequence

    Examples
    --------
    >>> degrees = nx.price_pareto_expected_degree_sequence(1000, 3, 0.5)
    >>> nx.expected_degree_graph(degrees, seed=1).number_of_nodes()
    1000
    """
    return expected_degrees_of("PricePareto", p=1, community=None, **locals())


def vigor_dormancy_expected_degree_sequence(
    N: int,
    m: PerCommunity,
    m0: PerCommunity,
    alpha: PerCommunity,
    *,
    p: PerCommunity | None = None,
    mu: PerCommunity = 0.0,
    community: int | None = None,
    order: str = "arrival",
    method: str = "finite",
    **keywords: Any,
) -> Array:
    """Returns the expected in-degrees in :func:`vigor_dormancy_graph`.

    The parameters are those of the generator. `community`, `order` and `method` are those of
    :meth:`Model.expected_degree_sequence`. The result has one value per node.

    See Also
    --------
    vigor_dormancy_graph, expected_degree_sequence

    Examples
    --------
    >>> degrees = nx.vigor_dormancy_expected_degree_sequence(1000, 5, 20, 7)
    >>> round(float(degrees.mean()), 1)
    4.9
    """
    return expected_degrees_of("VigorDormancy", **locals())
