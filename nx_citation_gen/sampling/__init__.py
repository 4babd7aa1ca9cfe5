"""What the models' kernels share: the contract of a growth process, communities, list lengths and mixing."""
