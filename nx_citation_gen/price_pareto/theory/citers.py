"""Who cites each community preferentially, and how many of its members at once."""

import numpy as np

from ..parameters import Parameters
from .master_equation import Citers


def citers_of(model: Parameters, multigraph: bool) -> Citers:
    """A row for each community. Its first source is the outsiders, and the others are its members, by out-degree."""
    b, m, p = model.citation_rates[1], model.each("m"), model.communities.shares
    if multigraph:
        return Citers(b[:, None], np.ones((len(b), 1)))
    spread = np.zeros(len(m)) if model.out_variance is None else model.each("out_variance") / np.maximum(m, 1e-100) ** 2
    own = m * np.minimum(model.each("rho"), 1 - model.leaving_share)
    away = np.maximum(m * model.each("rho") - own, 0)

    inflow = model.inflow(away)
    if model.flows is None:
        # Each other leaving reference goes to the same community with chance p / (1 - the citer's p).
        others = np.maximum(away * (1 + spread) - 1, 0) / np.maximum(1 - p, 1e-100)
        at_once = 1 + p * model.inflow(away * others) / np.maximum(inflow, 1e-100)
    else:  # each node takes an even share of every flow
        source, target, share = model.flows.routes
        together = (p * away)[source] * share * np.maximum((away * (1 + spread))[source] * share, 1)
        at_once = np.bincount(target, together, len(p)) / np.maximum(p * inflow, 1e-100)
    sources = [(inflow, at_once)]
    if model.out_variance is None:
        sources.append((own, own))
    else:
        from scipy.special import gammaincinv

        # The out-degree of a random reference's citer is about gamma distributed; take its four quarters.
        spread = np.maximum(spread, 1e-6)
        lengths = (gammaincinv(1 / spread + 1, level) * spread for level in (1 / 8, 3 / 8, 5 / 8, 7 / 8))
        sources += [(own / 4, own * length) for length in lengths]
    return Citers(*np.transpose(sources, (1, 2, 0)))
