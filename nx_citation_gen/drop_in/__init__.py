"""Citation networks from the arguments of the LFR benchmark and the stochastic block model."""
