"""Generators of citation networks with communities, for NetworkX.

Every `import networkx` imports this package, so everything heavy loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import networkx

from .core.registry import register_model
from .errors import ParameterError
from .generators.drop_ins import lfr_citation_graph, sbm_citation_graph
from .generators.papers import (
    community_price_pareto_expected_degree_sequence,
    community_price_pareto_graph,
    price_pareto_expected_degree_sequence,
    price_pareto_graph,
    vigor_dormancy_expected_degree_sequence,
    vigor_dormancy_graph,
)
from .generators.topic_space import topic_space_expected_degree_sequence, topic_space_graph

if TYPE_CHECKING:
    from .core.generated import expected_degree_sequence as expected_degree_sequence
    from .core.model import Model as Model
    from .core.model import load_model as load_model
    from .evaluate.baselines import degree_corrected_sbm as degree_corrected_sbm
    from .evaluate.baselines import matched_lfr as matched_lfr
    from .evaluate.baselines import matched_sbm as matched_sbm
    from .evaluate.comparison import compare as compare
    from .evaluate.plots.fits import plot_ages as plot_ages
    from .evaluate.plots.fits import plot_survival as plot_survival
    from .evaluate.plots.realism import plot_realism as plot_realism
    from .evaluate.plots.ring import plot_ring as plot_ring
    from .evaluate.plots.sweep import plot_sweep as plot_sweep
    from .evaluate.plots.theory import plot_expected_sequence as plot_expected_sequence
    from .evaluate.plots.timeline import plot_timeline as plot_timeline
    from .evaluate.realism import realism as realism
    from .evaluate.report import Report as Report
    from .evaluate.sweeps import sweep as sweep
    from .fitting.result import Fit as Fit
    from .graph.citation_graph import CitationGraph as CitationGraph
    from .graph.ground_truth import as_lfr as as_lfr
    from .graph.ground_truth import as_sbm as as_sbm
    from .graph.ground_truth import mixing as mixing
    from .graph.ground_truth import partition as partition
    from .measures.detectors import Detector as Detector
    from .price_pareto.model import PricePareto as PricePareto
    from .reading import read_graph as read_graph
    from .sampling.process import Edges as Edges
    from .sampling.process import parameter as parameter
    from .sampling.sizes import power_law_sizes as power_law_sizes
    from .topic_space.model import TopicSpace as TopicSpace
    from .vigor_dormancy.model import VigorDormancy as VigorDormancy

__version__ = "0.2.0"

_LAZY = {
    "core.generated": ["expected_degree_sequence"],
    "core.model": ["Model", "load_model"],
    "evaluate.baselines": ["degree_corrected_sbm", "matched_lfr", "matched_sbm"],
    "evaluate.comparison": ["compare"],
    "evaluate.plots.fits": ["plot_ages", "plot_survival"],
    "evaluate.plots.realism": ["plot_realism"],
    "evaluate.plots.ring": ["plot_ring"],
    "evaluate.plots.theory": ["plot_expected_sequence"],
    "evaluate.plots.timeline": ["plot_timeline"],
    "evaluate.realism": ["realism"],
    "evaluate.report": ["Report"],
    "evaluate.plots.sweep": ["plot_sweep"],
    "evaluate.sweeps": ["sweep"],
    "fitting.result": ["Fit"],
    "graph.citation_graph": ["CitationGraph"],
    "graph.ground_truth": ["as_lfr", "as_sbm", "mixing", "partition"],
    "measures.detectors": ["Detector"],
    "price_pareto.model": ["PricePareto"],
    "reading": ["read_graph"],
    "sampling.process": ["Edges", "parameter"],
    "sampling.sizes": ["power_law_sizes"],
    "topic_space.model": ["TopicSpace"],
    "vigor_dormancy.model": ["VigorDormancy"],
}
_MODULE_OF = {name: module for module, names in _LAZY.items() for name in names}

__all__ = [
    "community_price_pareto_expected_degree_sequence",
    "community_price_pareto_graph",
    "lfr_citation_graph",
    "price_pareto_expected_degree_sequence",
    "price_pareto_graph",
    "sbm_citation_graph",
    "topic_space_expected_degree_sequence",
    "topic_space_graph",
    "vigor_dormancy_expected_degree_sequence",
    "vigor_dormancy_graph",
]
vars(networkx).update({name: globals()[name] for name in __all__})
__all__ += ["ParameterError", "register_model"]
__all__ += list(_MODULE_OF)

register_model(f"{__name__}.price_pareto.model:PricePareto")
register_model(f"{__name__}.vigor_dormancy.model:VigorDormancy")
register_model(f"{__name__}.topic_space.model:TopicSpace")


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)
