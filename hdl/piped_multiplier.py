"""What the description of a core must know of the cell mb_mul_piped."""

from .description import ceil_div

# The side of one of its hard multipliers.
_TILE = 18


def piped_latency(bits: int, hard: bool) -> int:
    """Its parameter LATENCY for factors of this width: the clocks of its parts, and one for each level of adders."""
    if hard:
        diagonals = 2 * ceil_div(bits, _TILE) - 1
        return 2 + (diagonals - 1).bit_length()
    rows = ceil_div(bits + 1, 3)
    return 1 + (rows - 1).bit_length()


def plain_bits(bits: int) -> int:
    """Booth's rows for a factor of `bits` take as many LUTs as plain rows for a factor of this width."""
    return 2 * bits // 3
