"""What the fits of all models share: the observed graph and the result."""
