"""The `networkx.backend_info` entry point.

NetworkX loads it during its own import, which imports the package, which sets the functions on `networkx`.
"""


def backend_info() -> dict[str, object]:
    """We are not a backend, so there is nothing to declare."""
    return {}
