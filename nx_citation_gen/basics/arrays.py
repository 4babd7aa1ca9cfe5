"""Array idioms that several parts need."""

from .parameters import Array


def starts_of(lengths: Array) -> Array:
    """Where each of these stretches begins when they are laid end to end."""
    return lengths.cumsum() - lengths


def tail_sums(counts: Array) -> Array:
    """Each item plus all that follow it: from a histogram, how many are at least k."""
    return counts[::-1].cumsum()[::-1]


def read_only(array: Array) -> Array:
    """For an array that is cached or shared."""
    array.flags.writeable = False
    return array
