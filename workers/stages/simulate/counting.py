"""Turns the clocks that a user's multiplier spends on its adapter's ports into cycles that compare with any other's.

The adapter sees every clock from the one in which a product is started to the one in which its result is there. A
built-in core does no work in either, and neither is among its cycles. So each counts only if the design works in it:
the timing wrapper gives logic before the first register, and logic behind the last, a clock of its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ....jobs.basics.caveats import Caveat
from ....jobs.designs.interface import Interface
from .structure import Structure


@dataclass(frozen=True)
class Counting:
    interface: Interface
    structure: Structure
    # Those of "x" and "y" without which the first clock gives a wrong product.
    needed_at_once: tuple[str, ...]
    # The clocks of the quickest and of the slowest product, as the adapter sees them.
    fewest_clocks: int
    most_clocks: int

    @property
    def uncounted(self) -> int:
        """How many of those clocks are no cycles. The slowest product keeps at least one."""
        idle = [self._works_in_first_clock, self.structure.logic_behind].count(False)
        # The adapter works on rising edges, and so misses half a clock at each end that has a falling one.
        if self.structure.falling_edge:
            idle -= 1
        return min(idle, self.most_clocks - 1, self.fewest_clocks)

    @property
    def cycles(self) -> int:
        return self.most_clocks - self.uncounted

    @property
    def fewest_cycles(self) -> int:
        return self.fewest_clocks - self.uncounted

    @property
    def includes_loading(self) -> bool:
        from_memory = any(memory.read for memory in self.interface.memories)
        return from_memory or (self.structure.words_in > 1 and not self.structure.separate_start)

    @property
    def caveats(self) -> list[Caveat]:
        return [Caveat(kind="cycle_count", message=text) for text in (*self._of_ends(), *self._of_words())]

    @property
    def _works_in_first_clock(self) -> bool:
        """Logic on an operand that is held at its port may well be for the later clocks alone."""
        # On a bus the operands' wires also carry the commands, so the netlist cannot tell data from control.
        return not self.interface.bus and any(name in self.needed_at_once for name in self.structure.logic_before)

    def _of_ends(self) -> Iterator[str]:
        """Where the cycles are not what the design's own interface would make a reader expect."""
        has_latency = self.interface.latency is not None
        if self.structure.falling_edge:
            yield (
                "The first or the last register works on a falling edge. Simulation counts rising edges, so one cycle"
                " is added, which may be one too many."
            )
        elif self.most_clocks == 1:
            yield "The result follows the operands without a register, which counts as one cycle."
            return
        if self.structure.logic_behind:
            yield "The result passes through logic behind the last register, so one cycle is counted for that."
        if self._works_in_first_clock and self.interface.start and not has_latency:
            yield "An operand passes through logic before its first register, so the clock of `start` is counted too."
        if has_latency and not self._works_in_first_clock and self.needed_at_once:
            yield "The first clock of `latency` only stores operands, so it is not counted, as for a built-in core."
        if has_latency and not self.needed_at_once:
            yield (
                "The products are still right if the operands come a clock later. That clock is not counted, but"
                " `latency` may be too high by more."
            )

    def _of_words(self) -> Iterator[str]:
        """Where words that go in or out are not left out of the cycles and the interval, or work is."""
        structure = self.structure
        unloads_after_done = structure.words_out > 1 and bool(self.interface.done)
        to_memory = any("z" in memory.holds for memory in self.interface.memories)
        moves = {
            "loading the operands": self.includes_loading,
            "unloading the result": (structure.words_out > 1 and not self.interface.done) or to_memory,
        }
        if included := [what for what, holds in moves.items() if holds]:
            yield f"The cycles include {' and '.join(included)}. A built-in core's leave that out."
        if bus := self.interface.bus:
            yield "Any work that it does while the bus moves its operands or its result is not in the cycles."
        if bus and (bus.start or bus.done):
            yield "The cycles include the few clocks in which the bus starts the product, or finds that it has ended."
        if structure.separate_start or unloads_after_done:
            yield "The interval includes loading or unloading words. A built-in core's leaves that out."
        if structure.separate_start and self._works_in_first_clock:
            yield "It computes while its operands are loaded, and those clocks are not in the cycles."
        if unloads_after_done and structure.logic_behind:
            yield "It computes while its result is unloaded, and those clocks are not in the cycles."
