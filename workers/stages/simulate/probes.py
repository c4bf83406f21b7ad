"""What the adapter can try on a user's multiplier in simulation: the bits of `probe_i` in mb_adapter_probe.v."""

from enum import IntFlag, auto

# The most products that the adapter's queues hold.
LONGEST_BURST = 2047


class Probe(IntFlag):
    NONE = 0
    # That port carries garbage once the multiplier has taken it.
    X = auto()
    Y = auto()
    P = auto()
    CONSTANTS = auto()
    # The garbage comes three clocks later.
    LATER = auto()
    # Result words are refused half of the time.
    STALL = auto()
    # Operands come from the queue, and with OVERLAP while earlier products still run.
    BURST = auto()
    OVERLAP = auto()
    # X and Y join the queue.
    PUSH = auto()
    # The garbage comes only in the product's first clock, and in any before it in which words are loaded.
    FIRST = auto()
