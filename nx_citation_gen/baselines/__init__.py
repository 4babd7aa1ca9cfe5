"""The usual benchmark graphs, matched to a given graph."""
