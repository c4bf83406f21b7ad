"""SOS, which forms all of X*Y and then reduces it."""

from ..cios import scanning

ALGORITHM = scanning.algorithm("sos", "Separated operand scanning", extra_clocks=6, ripples=True)
