"""The array form of a graph, its conversions and its ground truth."""
