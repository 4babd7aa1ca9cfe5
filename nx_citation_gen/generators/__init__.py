"""The NetworkX-style functions: thin fronts on the models.

They are imported in the middle of `import networkx`, so they import nothing until one of them runs.
"""

from . import drop_ins, papers, topic_space

ON_NETWORKX = {
    name: function
    for module in (drop_ins, papers, topic_space)
    for name, function in vars(module).items()
    if name.endswith(("_graph", "_expected_degree_sequence"))
}
