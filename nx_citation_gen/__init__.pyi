# The public names. Type checkers read this file, and so does `__init__.py`, which loads each name on first use.

from .baselines.dc_sbm import degree_corrected_sbm as degree_corrected_sbm
from .baselines.matched import matched_lfr as matched_lfr
from .baselines.matched import matched_sbm as matched_sbm
from .drop_in.lfr_model import LFR as LFR
from .errors import InfeasibleError as InfeasibleError
from .errors import ParameterError as ParameterError
from .generators.drop_ins import lfr_citation_graph as lfr_citation_graph
from .generators.drop_ins import planted_partition_citation_graph as planted_partition_citation_graph
from .generators.drop_ins import random_partition_citation_graph as random_partition_citation_graph
from .generators.drop_ins import sbm_citation_graph as sbm_citation_graph
from .generators.papers import (
    community_price_pareto_expected_degree_sequence as community_price_pareto_expected_degree_sequence,
)
from .generators.papers import community_price_pareto_graph as community_price_pareto_graph
from .generators.papers import price_pareto_expected_degree_sequence as price_pareto_expected_degree_sequence
from .generators.papers import price_pareto_graph as price_pareto_graph
from .generators.papers import vigor_dormancy_expected_degree_sequence as vigor_dormancy_expected_degree_sequence
from .generators.papers import vigor_dormancy_graph as vigor_dormancy_graph
from .generators.topic_space import topic_space_expected_degree_sequence as topic_space_expected_degree_sequence
from .generators.topic_space import topic_space_graph as topic_space_graph
from .graph.citation_graph import CitationGraph as CitationGraph
from .graph.ground_truth import as_lfr as as_lfr
from .graph.ground_truth import as_sbm as as_sbm
from .graph.ground_truth import cover as cover
from .graph.ground_truth import mixing as mixing
from .graph.ground_truth import partition as partition
from .graph.scoring import score as score
from .measures.detectors import Detector as Detector
from .model.base import Model as Model
from .model.base import load_model as load_model
from .model.fitting.result import Fit as Fit
from .model.generated import expected_degree_sequence as expected_degree_sequence
from .model.process import Edges as Edges
from .model.process import parameter as parameter
from .model.registry import register_model as register_model
from .plots.drawing import plot_ring as plot_ring
from .plots.drawing import plot_timeline as plot_timeline
from .plots.fits import plot_ages as plot_ages
from .plots.fits import plot_survival as plot_survival
from .plots.realism import plot_realism as plot_realism
from .plots.sweep import plot_sweep as plot_sweep
from .plots.theory import plot_expected_sequence as plot_expected_sequence
from .price_pareto.model import PricePareto as PricePareto
from .reading import read_graph as read_graph
from .reports.comparison import compare as compare
from .reports.realism import realism as realism
from .reports.report import Report as Report
from .sampling.sizes import power_law_sizes as power_law_sizes
from .sweeps.summary import summarize as summarize
from .sweeps.sweep import sweep as sweep
from .topic_space.model import TopicSpace as TopicSpace
from .vigor_dormancy.model import VigorDormancy as VigorDormancy

__version__: str
