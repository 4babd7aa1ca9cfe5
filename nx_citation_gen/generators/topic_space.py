"""The functions of the topic-space model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .forwarding import expected_degrees_of, graph_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    import networkx as nx

    from ..basics.parameters import Array, PerCommunity


def topic_space_graph(
    N: int,
    p: PerCommunity,
    m: PerCommunity,
    mu: PerCommunity | None,
    seed: Any = None,
    *,
    width: float = 5,
    tail: float = 1.0,
    copying: float = 0.45,
    ageing: float = 0.6,
    fitness: float = 2.0,
    stray: float = 0.6,
    flows: Any = None,
    out_variance: PerCommunity | None = None,
    lengths: Any = None,
    adopted: float = 1.0,
    reciprocity: float = 0.0,
    create_using: Any = None,
    length_by_time: float = 0.0,
    length_by_place: float = 0.0,
    length_by_appeal: float = 0.0,
    latent: bool = False,
    overlap: float = 0.0,
    memberships: int | Sequence[float] = 2,
    outliers: float = 0.0,
    levels: Any = None,
    mu_weight: float | None = None,
    beta: float = 1.5,
    copy_tries: int = 8,
    ring: Sequence[int] | None = None,
    label_sets: Any = None,
) -> nx.Graph:
    """Returns a citation network with triangles, heavy tails, ageing, and subjects within its communities.

    Papers lie on a ring, on which each community has an arc. A new paper cites papers nearby, the more often the
    more appeal they have and the newer they are, and copies some of their references. The model is this package's
    own.

    Parameters
    ----------
    N : int
        The number of nodes. They are numbered from 0 in order of arrival.
    p : int or sequence of numbers
        A number of equally likely communities, their probabilities, or their exact sizes, which sum to `N`.
    m : float, or one per community
        The mean number of references of a node. It is met exactly wherever the community has room. A request that
        has no room for 95% of its edges is refused.
    mu : float, or one per community, or None
        The share of references that leave the community. With None, the diagonal of `flows` gives it.
    seed : integer, random_state, or None (default)
        The source of randomness. One seed gives one graph.
    width : float, default 5
        The typical distance of a reference, in papers. Less gives more triangles and tighter subjects.
    tail : float, default 1
        The weight of far distances; 0 is exponential. More gives shorter paths and lower modularity.
    copying : float, default 0.45
        The share of references after the first that are copied. More gives more triangles and older targets.
    ageing : float, default 0.6
        Attention to paper `x` at time `v` falls as ``(x / v) ** ageing``. More gives younger references.
    fitness : float, default 2
        How unequal the papers' appeal is; at 0 all have the same. More gives more unequal in-degrees.
    stray : float, default 0.6
        A share ``stray * mu`` of the papers lies in another community's arc. More makes labels harder to detect.
    flows : k by k array, dense or sparse, optional
        Off the diagonal, where each community's leaving references go. By default they go to any other.
    out_variance : float, or one per community, optional
        The variance of the number of references. By default it is the least that `m` allows.
    lengths : sequence of numbers, optional
        In place of `out_variance`: how common the out-degrees 0, 1, 2, ... are. It is reweighted to each `m`.
    adopted : float, default 1
        The share of the nodes with no edge that take over references of later nodes.
    reciprocity : float, default 0
        The share of the edges that are mutual. Above 0 the graph has cycles.
    create_using : graph class or instance, default DiGraph
        `Graph` gives the same edges undirected.
    length_by_time, length_by_place, length_by_appeal : float, default 0
        Where out-degrees vary, the higher ones go to the later papers, to the same stretches of the ring, and
        to the more appealing papers. Each is a weight against chance, which has 1; below 0 it acts the other way.
    latent : bool, default False
        Give each node its ``place`` on the ring, from 0 to 1, and its ``appeal``.
    overlap : float, default 0
        The share of the nodes that are in several communities. See :doc:`/benchmark_kinds` for this and the next five.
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
    copy_tries : int, default 8
        How often a paper tries to copy a reference before it finds one instead. More gives more triangles.
    ring : sequence of ints, optional
        The communities in the order of their arcs. By default it is 0, 1, ... With `levels`, the groups set it.
    label_sets : optional
        From :meth:`TopicSpace.fit`, if the graph had overlap, outliers or levels: the real labels that each
        community of `p` stands for.

    Returns
    -------
    DiGraph
        Edges point from the citing node to the cited one. Each node has an integer ``community``.

    Raises
    ------
    ParameterError
        If a parameter breaks its rule or the graph cannot fit in memory.

    See Also
    --------
    TopicSpace, community_price_pareto_graph, topic_space_expected_degree_sequence

    Examples
    --------
    >>> G = nx.topic_space_graph(2000, 10, 10, 0.3, seed=1)
    >>> G.number_of_edges(), ncg.mixing(G), nx.is_directed_acyclic_graph(G)
    (20000, 0.3, True)
    """
    return graph_of("TopicSpace", **locals())


def topic_space_expected_degree_sequence(
    N: int,
    p: PerCommunity,
    m: PerCommunity,
    mu: PerCommunity | None,
    *,
    community: int | None = None,
    order: str = "arrival",
    method: str = "finite",
    create_using: Any = None,
    **keywords: Any,
) -> Array:
    """Returns the expected in-degrees in :func:`topic_space_graph`, as the mean of seeded graphs.

    The parameters are those of the generator. `community`, `order` and `method` are those of
    :meth:`Model.expected_degree_sequence`. The result has one value per node.

    See Also
    --------
    topic_space_graph, expected_degree_sequence

    Examples
    --------
    >>> round(float(nx.topic_space_expected_degree_sequence(300, 3, 4, 0.2).sum()))
    1200
    """
    return expected_degrees_of("TopicSpace", **locals())
