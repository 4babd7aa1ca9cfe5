"""Named measures of a graph, community detectors, and their scores."""
