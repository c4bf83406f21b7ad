"""A run's constraints for ISE: one UCF file, since older releases take no more."""

from collections.abc import Iterator
from itertools import permutations

from ....jobs.basics.caveats import Caveat, listed
from ....jobs.designs.constraints.model import Effect
from ....jobs.designs.constraints.source import Place
from ....jobs.designs.constraints.statements import without_comments
from ....jobs.designs.waveform import Waveform
from ..vendor.constraints import Constraints, RunTiming, decimal, edited, not_between
from ..vendor.project import text_file

_FILE = "clocks.ucf"


def ucf(run: RunTiming) -> Constraints:
    """The design's specification of the clock that ranks keeps its name, from which others may be derived."""
    lines: list[str] = []
    # The wrapper has none of the ports that these are for.
    edits: dict[Place, str] = {remark.place: "" for remark in run.timing.with_effect(Effect.PORTS)}
    name = f"TS_{run.ranking}"
    for port, waveform in run.waveforms.items():
        clock = run.own_clock(port)
        if clock and port != run.ranking:
            continue
        if clock and clock.name:
            name, edits[clock.place] = clock.name, _period(waveform, clock.as_frequency)
            continue
        group = f'TNM_NET = "mb_{port}"'
        if clock:
            # A period on a net would be reported under a name that the tool makes up.
            edits[clock.place] = group
        else:
            lines.append(f'NET "{port}" {group};')
        lines.append(f'TIMESPEC "TS_{port}" = PERIOD "mb_{port}" {_period(waveform)};')
    for path, source in run.given.items():
        own_edits = {place: text for place, text in edits.items() if place.path == path}
        lines.append(edited(without_comments(source.text), own_edits))
    return Constraints((_FILE,), {_FILE: text_file(lines)}, name, (*run.caveats("ISE"), *_caveats(run)))


def _period(waveform: Waveform, as_frequency: bool = False) -> str:
    """A frequency stays one, since `TS_clk * 2` doubles whichever of the two is written."""
    amount = f"{decimal(waveform.mhz)} MHz" if as_frequency else f"{decimal(waveform.period_ns)} ns"
    if waveform.rise_ns and abs(waveform.fall_ns - waveform.period_ns) < 1e-9:
        return f"{amount} LOW {100 * (1 - waveform.duty):g}%"
    return f"{amount} HIGH {100 * waveform.duty:g}%"


def _caveats(run: RunTiming) -> Iterator[Caveat]:
    if (clock := run.own_clock(run.ranking)) and len(clock.ports) > 1:
        yield Caveat(
            kind="lower_bound",
            message=f"The PERIOD at {clock.place} is on {listed(clock.ports)}, so fmax is that of the slowest of them.",
        )
    timing = run.timing
    yield from not_between(sorted(timing.untimed), "as the constraints ask")
    pairs = (pair for pair in permutations(run.waveforms, 2) if pair not in timing.untimed)
    yield from not_between(
        (pair for pair in pairs if not (timing.related(*pair) and all(map(run.own_clock, pair)))),
        "since ISE relates two clocks only if a UCF file derives the PERIOD of one from the other's",
    )
