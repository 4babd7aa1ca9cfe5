"""Comparison of graphs, detection sweeps and plots."""
