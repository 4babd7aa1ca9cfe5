"""The NetworkX-style functions: thin fronts on the models.

They are imported in the middle of `import networkx`, so they import nothing until one of them runs.
"""
