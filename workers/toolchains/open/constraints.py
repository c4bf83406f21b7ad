"""What the open flow takes from a design's constraint files: the clocks, and how they are related."""

from collections.abc import Mapping
from dataclasses import dataclass

from ....jobs.basics.caveats import Caveat, listed
from ....jobs.designs.constraints import read_timing
from ....jobs.designs.constraints.caveats import left_out
from ....jobs.designs.constraints.model import Effect, Timing
from ....jobs.designs.constraints.source import ConstraintError, Source
from ....jobs.designs.design import FOLDER
from ....jobs.designs.top import Top
from ....jobs.designs.waveform import Waveform
from ...runtime.workspace import StageError


@dataclass(frozen=True)
class Constraints:
    timing: Timing
    # The period and the edges of each clock port that the files constrain.
    clocks: dict[str, Waveform]

    def unrelated(self, source: str, target: str) -> bool:
        """Whether the paths from one clock port to another are declared not to be timed."""
        return (source, target) in self.timing.untimed

    @property
    def unused(self) -> list[str]:
        """The commands that were left out, each once, with harmless ones such as pins and I/O standards."""
        return list(dict.fromkeys(remark.what for remark in self.timing.remarks if remark.effect != Effect.CONTROL))

    @property
    def caveats(self) -> list[Caveat]:
        """For those of them that bear on timing or on the circuit."""
        return list(left_out(self.timing, "nextpnr"))


def read_constraints(files: Mapping[str, bytes], top: Top) -> Constraints:
    """No file is given to a tool, so a clock that cannot be read here is an error of the source."""
    try:
        timing = read_timing([Source.of(path.removeprefix(f"{FOLDER}/"), text) for path, text in files.items()], top)
        _require_clocks(timing)
    except ConstraintError as error:
        raise StageError("source", str(error), file=error.place.path, line=error.place.line) from None
    return Constraints(timing, timing.waveforms())


def _require_clocks(timing: Timing) -> None:
    for port, clock in timing.by_port.items():
        if not clock.waveform:
            reason = f"the period and the edges of {port} cannot be worked out; give each as a plain number"
            raise ConstraintError(clock.place, reason)
    # A board's file may well have more clocks than the design. But if none of them is the design's, it is a slip.
    if not timing.by_port and (stray := next(timing.with_effect(Effect.NO_CLOCK), None)):
        reason = f"{stray.what}, which is no clock of the design. Its clocks: {listed(timing.top.clocks) or 'none'}"
        raise ConstraintError(stray.place, reason)
