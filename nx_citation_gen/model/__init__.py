"""What all models share: the contract, the base class, the registry, theory by simulation and parts of the fits."""
