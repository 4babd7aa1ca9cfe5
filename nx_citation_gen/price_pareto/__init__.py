"""The Price-Pareto model with communities (arXiv 2510.13392)."""
