"""What every model stands on: parameters, random numbers, kernels and limits."""
