"""The base class of the models, which joins sampling to theory, and their registry."""
