"""Test points and errata of CIOS."""

from ...evidence import Erratum
from . import scanning

EVIDENCE = scanning.evidence(
    scanning.published_cios_cycles,
    odd_k=24,
    errata=(
        Erratum(
            "The second sweep starts at word 0, which has just been handled, and writes t[-1]. The result survives "
            "if that write is ignored, but a product is wasted.",
            "Word 0 is handled once.",
        ),
    ),
)
