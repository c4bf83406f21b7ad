"""Test points and errata of FIOS."""

from ...description import Config
from ..cios import scanning


def _source_cycles(config: Config) -> int:
    """Exact on all six rows of the source's FIOS table."""
    return scanning.published_cios_cycles(config) + scanning.words(config)


EVIDENCE = scanning.evidence(_source_cycles, odd_k=85)
