"""swift with one multiplier, which makes two products of digits at once."""

from dataclasses import dataclass

from ...description import Config, Demand, Multipliers, ceil_div
from ...piped_multiplier import piped_latency, plain_bits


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
        # Each of Booth's rows has a register too.
        return Demand((Multipliers(1, k, plain_bits(k)),), flip_flops=7 * k + k * k // 2)

    @property
    def _product(self) -> int:
        """The clocks from two digits to the low half of their product."""
        return 1 + piped_latency(self.config.k + 1, self.config.hard)
