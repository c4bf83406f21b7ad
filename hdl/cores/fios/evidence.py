"""Test points and errata of FIOS."""

from ...description import Config
from ..cios import scanning


def _source_cycles(config: Config) -> int:
    """The source's cycles, by a formula that is exact on all six rows of its FIOS table."""
    return scanning.published_cios_cycles(config) + scanning.words(config)


EVIDENCE = scanning.evidence(_source_cycles, odd_k=85, ripples=True)
