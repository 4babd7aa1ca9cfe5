"""The array form of a graph, its conversions, its ground truth and its files."""
