"""swift with one multiplier, which makes two products of digits at once."""

from dataclasses import dataclass

from ...description import Config, Demand, Multipliers, ceil_div

# The side of a hard multiplier, as mb_mul_piped takes it.
_TILE = 18


@dataclass(frozen=True)
class Paired:
    """The sizes that mb_swift_paired derives from its parameters."""

    config: Config
    digits: int

    @property
    def cycles(self) -> int:
        # In LUTs, one factor is read a clock ahead.
        read = 2 + ceil_div(((self.digits + 1) // 16).bit_length(), 2) + (not self.config.hard)
        period = max(self.digits + 4, 2 * self._product + 6)
        top_slot = self.digits + (self.digits >= period - self._product - 2)
        return self.digits * period + top_slot + read + self._product + 4

    @property
    def demand(self) -> Demand:
        """The sums of the factors, the correction and the five stages of a column are all in flip-flops."""
        k = self.config.k
        if self.config.hard:
            return Demand((Multipliers(1, k + 1, k + 1),), flip_flops=7 * k)
        # Booth's rows take as many LUTs as a plain product of two thirds the width, and each has a register.
        return Demand((Multipliers(1, k, 2 * k // 3),), flip_flops=7 * k + k * k // 2)

    @property
    def _product(self) -> int:
        """The clocks from two digits to the low half of their product."""
        k = self.config.k
        return 1 + (
            2 + (2 * ceil_div(k + 1, _TILE) - 2).bit_length() if self.config.hard else 1 + ((k + 1) // 3).bit_length()
        )
