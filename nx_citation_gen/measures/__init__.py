"""Measures of a graph, and community detectors."""
