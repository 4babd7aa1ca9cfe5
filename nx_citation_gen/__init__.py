"""Generators of citation networks with communities, for NetworkX.

Every `import networkx` imports this package, so the public names, which `__init__.pyi` lists, load on first use.
"""

import lazy_loader
import networkx

from . import generators
from .model.registry import register_model

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

vars(networkx).update(generators.ON_NETWORKX)

register_model(f"{__name__}.price_pareto.model:PricePareto")
register_model(f"{__name__}.vigor_dormancy.model:VigorDormancy")
register_model(f"{__name__}.topic_space.model:TopicSpace")
register_model(f"{__name__}.drop_in.lfr_model:LFR")
