"""A model that knows when it comes from a fit. Its graphs are then replicas, also after it has been saved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics.parameters import whole_number
from ..graph.citation_graph import CitationGraph
from .delivery import deliver
from .extensions import Plantable

if TYPE_CHECKING:
    from .fitting.replicas import Replicas


@dataclass(frozen=True)
class Fittable(Plantable):
    """Real communities are often too small for their edges at another size. Replicas make room, and are not refused."""

    fitted_nodes: int | None = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fitted_nodes is not None:
            self.keep(fitted_nodes=whole_number("fitted_nodes", self.fitted_nodes, 1))

    def _replicas(self, N: int, multigraph: bool) -> Replicas | None:
        """None unless the model is as a fit leaves it: without exact sizes, a cap or the further keywords."""
        if not self.fitted_nodes or self._demand is None or N < 2 or multigraph or self.communities.sizes is not None:
            return None
        if self._demand.max_degree or self.mu_weight is not None or not self._planting.plain:
            return None
        from .fitting.replicas import Replicas

        return Replicas(self, np.rint(self.communities.shares * self.fitted_nodes).astype(np.int64).clip(min=1), N)

    def _check_request(self, N: int) -> None:
        if self._replicas(N, False) is None:
            super()._check_request(N)

    def _sample(
        self,
        N: int,
        key: int,
        initial_graph: Any = None,
        multigraph: bool = False,
        latent: bool = False,
        form: str = "arrays",
        grow: Callable[..., CitationGraph] = deliver,
    ) -> CitationGraph:
        if initial_graph is not None or (replicas := self._replicas(whole_number("N", N), multigraph)) is None:
            return super()._sample(N, key, initial_graph, multigraph, latent, form, grow)
        g = self._finished(replicas.sample(key, multigraph=multigraph, latent=latent, form=form))
        return g.unchecked_copy(model=g.model and self)
