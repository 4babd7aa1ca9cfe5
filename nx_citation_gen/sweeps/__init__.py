"""Detection accuracy over generators, parameters and seeds."""
