"""Peers that several groups are timed against."""

import networkit


def networkit_lfr():
    """100,000 nodes and about a million edges."""
    networkit.setSeed(1, False)
    generator = networkit.generators.LFRGenerator(10**5)
    generator.generatePowerlawDegreeSequence(20, 200, -2.5)
    generator.generatePowerlawCommunitySizeSequence(2500, 10_000, -1)
    generator.setMu(0.3)
    return generator.generate()
