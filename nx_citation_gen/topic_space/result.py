"""A fit to overlap, outliers or levels. Its model grows blocks, but it reports on the real communities."""

import numpy as np

from ..basics.parameters import Array
from ..measures.communities import leaving_by_level
from ..model.fitting.result import Fit


class CoverFit(Fit):
    def _estimates(self) -> dict[str, Array]:
        """Counted over each community's members. With overlap, `p` sums to more than 1."""
        (nodes, community), references = self.graph.truth.memberships(), self._summary.references
        leaving, counted = (np.bincount(community, count[nodes]) for count in leaving_by_level(self.graph)[0])
        sizes = np.bincount(community)
        return {"p": sizes / len(self.graph), "m": references / sizes, "mu": leaving / np.maximum(counted, 1)}

    def _overall(self, name: str, values: Array) -> float:
        m = self.graph.number_of_edges() / len(self.graph)
        return {"p": values.sum(), "m": m, "mu": self._summary.mixing[0]}[name]

    def _shared_parameters(self) -> list[str]:
        truth, kept = self.graph.truth, []
        if truth.further is not None:
            kept.append(f"{len(np.unique(truth.further[0])):,} nodes with several labels")
        if truth.outliers is not None:
            kept.append(f"{truth.outliers.sum():,} outliers")
        for number, (level, mixing) in enumerate(zip(truth.coarser, self._summary.mixing[1:], strict=True), 1):
            kept.append(f"level {number}, with {len(level.names):,} communities and mixing {mixing:.3f}")
        return [*super()._shared_parameters(), f"Replicas keep {'; '.join(kept)}."]
