"""FIOS, which adds X[j]*Y[i] and q*p[j] in one sweep."""

from ..cios import scanning

ALGORITHM = scanning.algorithm("fios", "Finely integrated operand scanning", extra_clocks=6, ripples=True)
