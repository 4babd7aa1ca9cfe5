"""Plant overlap, outliers and levels in a graph that was grown with one community for each node.

docs/kernels.md walks through it.
"""
