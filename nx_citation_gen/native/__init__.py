"""Declaring, building and loading kernels, and their random numbers."""
