"""Holds a placement's slowest paths to its clocks: each clock's fmax and slack, and what qualifies them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ....jobs.basics.caveats import Caveat, distinct
from ....jobs.catalogue.limits import Limit
from ....jobs.designs.top import Edge
from ....jobs.stages.placements import ClockTiming
from .analysis import TimedPath
from .clocking import Clocking


@dataclass(frozen=True)
class Timing:
    """A clock's fmax comes from the paths that start and end on it. Those between clocks only have a slack."""

    clocking: Clocking
    paths: Sequence[TimedPath]
    # For each clock, the lowest of the silicon's limits on what it drives.
    caps: Mapping[str, Limit]
    hold_fails: bool = False

    @property
    def clocks(self) -> list[ClockTiming]:
        return [self._clock(name) for name in self.clocking.clocks]

    @property
    def critical_path(self) -> TimedPath | None:
        """The one that sets the fmax of the clock that ranks."""
        return min(self._within(self.clocking.clocks[0]), key=self._path_mhz, default=None)

    @property
    def note(self) -> str | None:
        """Why the clock that ranks has no fmax, or what it would have without the cap."""
        ranked = self.clocking.clocks[0]
        if not (reached := self._reached_mhz(ranked)):
            return f"No path of the design runs from a register on {ranked} to another, so that clock has no fmax."
        if cap := self._binding_cap(ranked):
            return f"nextpnr's delays allow {reached:.2f} MHz. This is capped at {cap.mhz:g} MHz."
        return None

    @property
    def other_paths_fail(self) -> bool:
        return any(self._other_failures())

    @property
    def caveats(self) -> list[Caveat]:
        messages = {
            "capped": self._caps(),
            "lower_bound": self._lower_bounds(),
            "timing_failed": (*self._own_failure(), *self._other_failures()),
            "untimed_paths": (*self._crossings_left_out(), *self._crossings_waived()),
        }
        return distinct(Caveat(kind=kind, message=message) for kind, found in messages.items() for message in found)

    def _within(self, clock: str) -> list[TimedPath]:
        return [path for path in self.paths if path.launch.clock == path.capture.clock == clock]

    def _crossings(self) -> Iterator[tuple[TimedPath, float | None]]:
        """The paths between clocks that are not declared unrelated, each with its time, where that is known."""
        for path in self.paths:
            source, target = path.launch.clock, path.capture.clock
            if source != target and not self.clocking.constraints.unrelated(source, target):
                yield path, self.clocking.spacing_ns(path.launch, path.capture)

    def _path_mhz(self, path: TimedPath) -> float:
        return 1000 * self.clocking.share(path.launch, path.capture) / path.delay_ns

    def _reached_mhz(self, clock: str) -> float | None:
        return min(map(self._path_mhz, self._within(clock)), default=None)

    def _binding_cap(self, clock: str) -> Limit | None:
        """The clock's limit, if its paths are faster than that."""
        cap, reached = self.caps.get(clock), self._reached_mhz(clock)
        return cap if cap and reached and cap.mhz < reached else None

    def _fmax_mhz(self, clock: str) -> float | None:
        cap = self._binding_cap(clock)
        return cap.mhz if cap else self._reached_mhz(clock)

    def _own_slacks(self, clock: str) -> list[float]:
        """Of the paths within a clock that has a constraint, and of its period against the cap."""
        if not (waveform := self.clocking.waveforms.get(clock)):
            return []
        period_ns, share = waveform.period_ns, self.clocking.share
        slacks = [share(path.launch, path.capture) * period_ns - path.delay_ns for path in self._within(clock)]
        in_use = any(clock in (path.launch.clock, path.capture.clock) for path in self.paths)
        if in_use and clock in self.caps:
            slacks.append(period_ns - 1000 / self.caps[clock].mhz)
        return slacks

    def _clock(self, name: str) -> ClockTiming:
        """Its slack is that of every timed path that ends on it."""
        waveform, fmax_mhz = self.clocking.waveforms.get(name), self._fmax_mhz(name)
        slacks = self._own_slacks(name)
        slacks += [ns - path.delay_ns for path, ns in self._crossings() if ns and path.capture.clock == name]
        return ClockTiming(
            name=name,
            period_ns=round(waveform.period_ns, 3) if waveform else None,
            fmax_mhz=round(fmax_mhz, 2) if fmax_mhz else None,
            wns_ns=round(min(slacks), 3) if slacks else None,
        )

    def _caps(self) -> Iterator[str]:
        for clock in self.clocking.clocks:
            if cap := self._binding_cap(clock):
                which = "The clock" if len(self.clocking.clocks) == 1 else f"The clock {clock}"
                yield f"{which} is capped below what nextpnr reports. {cap.sentence}"

    def _lower_bounds(self) -> Iterator[str]:
        path, ranked = self.critical_path, self.clocking.clocks[0]
        if path and path.only_wrapper and not self._binding_cap(ranked):
            yield "The slowest path joins two registers of the timing wrapper, so the design's own paths are faster."

    def _missed(self, clock: str) -> Iterator[str]:
        if any(round(slack, 3) < 0 for slack in self._own_slacks(clock)):
            waveform, cap = self.clocking.waveforms[clock], self.caps.get(clock)
            limit = f" {cap.sentence}" if cap and cap.mhz < waveform.mhz else ""
            yield f"The clock {clock} misses its period of {waveform.period_ns:.4g} ns.{limit}"

    def _own_failure(self) -> Iterator[str]:
        """The job says itself whether a target is met, but not whether the period in a file is."""
        if not self.clocking.order.target_mhz:
            yield from self._missed(self.clocking.clocks[0])

    def _other_failures(self) -> Iterator[str]:
        for clock in self.clocking.clocks[1:]:
            yield from self._missed(clock)
        for path, spacing_ns in self._crossings():
            if spacing_ns and round(spacing_ns - path.delay_ns, 3) < 0:
                yield (
                    f"A path from {_named(path.launch)} to {_named(path.capture)} takes longer than the"
                    f" {spacing_ns:.4g} ns between their closest edges, and fmax leaves it out. If the clocks are"
                    " unrelated, say so with set_clock_groups -asynchronous."
                )
        if self.hold_fails:
            yield "nextpnr reports a hold violation, which no slower clock would mend."

    def _crossings_left_out(self) -> Iterator[str]:
        """Paths between clocks that could not be timed, or that meet their constraints and would not at fmax."""
        ranked = self.clocking.clocks[0]
        fmax_mhz = self._fmax_mhz(ranked)
        for path, spacing_ns in self._crossings():
            clocks = (path.launch.clock, path.capture.clock)
            between = " and ".join(sorted(clocks))
            if spacing_ns and not self.clocking.keep_their_ratio(*clocks):
                yield (
                    f"The target changes the period of only one of {between}. The paths between them are timed as if"
                    " both had changed in proportion, and not at the periods shown."
                )
            if not spacing_ns:
                yield (
                    f"Paths between {between} are not timed, since nothing says how the clocks are related. If they"
                    " are, give each a create_clock."
                )
            elif ranked in clocks and fmax_mhz:
                at_fmax_ns = spacing_ns * self.clocking.waveforms[ranked].mhz / fmax_mhz
                if at_fmax_ns < path.delay_ns <= spacing_ns:
                    yield (
                        f"fmax leaves out the paths between {between}. One that meets its constraint would fail if"
                        " both clocks were raised in proportion to fmax."
                    )

    def _crossings_waived(self) -> Iterator[str]:
        for path in self.paths:
            clocks = (path.launch.clock, path.capture.clock)
            if clocks[0] != clocks[1] and self.clocking.constraints.unrelated(*clocks):
                yield f"Paths between {' and '.join(sorted(clocks))} are not timed, as the constraints ask."


def _named(edge: Edge) -> str:
    return f"the falling edge of {edge.clock}" if edge.falling else edge.clock
