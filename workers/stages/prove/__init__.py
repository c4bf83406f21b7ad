"""A proof for every operand, or operands that the simulator shows to be wrong."""

from .stage import Prover

RUNNERS = [Prover()]
