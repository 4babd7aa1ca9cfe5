"""Expected degrees and their distribution, for any model."""
