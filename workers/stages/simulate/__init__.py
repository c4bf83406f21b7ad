"""RTL simulation against big-integer arithmetic, with cycles counted on the way."""

from .stage import RtlSimulator

RUNNERS = [RtlSimulator()]
