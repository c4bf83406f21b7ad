"""CIOS, which alternates a sweep of X*Y[i] with a sweep of q*p."""

from . import scanning

ALGORITHM = scanning.algorithm("cios", "Coarsely integrated operand scanning", extra_clocks=5)
