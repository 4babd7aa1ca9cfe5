"""The sampler. docs/kernels.md walks through it."""
