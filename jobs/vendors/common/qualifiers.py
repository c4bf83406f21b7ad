"""What the tool qualifies, we qualify: the caveats of a vendor's run, for imports and for workers' runs alike."""

from collections.abc import Iterator

from ...basics.caveats import Caveat, listed
from .model import Clock, VendorRun


def failing_checks(run: VendorRun, ranking: Clock | None) -> list[str]:
    """All that misses its constraint, apart from the setup paths that `ranking` gives an fmax for."""
    if run.stage == "synthesized":
        return []
    late = [clock for clock in run.clocks if clock.is_late]
    has_fmax = ranking and ranking.fmax_mhz and not ranking.is_jtag and not ranking.hold_violated
    told_by_fmax = ranking if has_fmax else None
    failing = [*run.failing, *(f"setup on {clock.name}" for clock in late if clock is not told_by_fmax)]
    # Quartus misses the 1 ns that it gives a clock without a constraint, which nobody asked of it.
    explained = failing or late or any(clock.automatic for clock in run.clocks)
    return ["a check that its tables do not name"] if run.timing_met is False and not explained else failing


def timing_caveats(run: VendorRun, ranking: Clock | None) -> Iterator[Caveat]:
    """The caveats of timing that hold whether or not there is an fmax."""
    if failing := failing_checks(run, ranking):
        yield Caveat(kind="timing_failed", message=f"The tool reports that timing is not met: {listed(failing)}.")


def fmax_caveats(run: VendorRun, clock: Clock, *, wrapped: bool) -> Iterator[Caveat]:
    """The caveats of a clock's fmax. In a run that is `wrapped`, our registers time the paths of the design's ports."""
    yield from _limit_caveats(clock)
    if clock.automatic:
        message = "The clock had no constraint, so Quartus fitted and timed it against its default of 1 ns."
        yield Caveat(kind="tool_warning", message=message)
    if run.unclocked:
        message = "Some registers have no constrained clock, and their paths were not timed."
        yield Caveat(kind="untimed_paths", message=message)
    if run.untimed:
        yield Caveat(kind="untimed_paths", message=f"The tool did not time these: {listed(run.untimed)}.")
    if run.untimed_ports and not wrapped:
        message = "Some ports have no input or output delay, so fmax leaves out the paths from and to them."
        yield Caveat(kind="untimed_paths", message=message)
    jtag = {other.name for other in run.clocks if other.is_jtag}
    if related := [name for name in clock.related if name not in jtag]:
        yield Caveat(
            kind="untimed_paths",
            message=f"fmax leaves out the paths between {clock.name} and other clocks ({listed(related)}). They were"
            " timed only at the periods of the constraints.",
        )
    if run.ignored_constraints:
        message = "The tool ignored some of the timing constraints. The warnings in its timing report say which."
        yield Caveat(kind="ignored_constraint", message=message)
    if not run.hold_checked:
        yield Caveat(kind="untimed_paths", message="The timing summary has setup checks only, so hold may fail.")
    yield from (Caveat(kind="tool_warning", message=warning) for warning in run.warnings)


def _limit_caveats(clock: Clock) -> Iterator[Caveat]:
    # ISE's minimum period has its cap in it already.
    if clock.is_capped or (clock.min_period_ns and clock.limit_cause):
        message = f"The clock is capped by {clock.limit_cause}, below what setup slack alone gives."
        if "I/O toggle rate" in (clock.limit_cause or ""):
            message += " That cap is the clock pin's, not the design's. A RAM or DSP may have its own cap above it."
        yield Caveat(kind="capped", message=message)
    elif clock.is_lower_bound:
        yield Caveat(
            kind="lower_bound",
            message="fmax is only a lower bound. The worst path has half a period, or several, and allows a faster"
            " clock than its slack says; the report does not tell which path would then be the worst.",
        )
    if clock.possible_limit_mhz and clock.possible_limit_mhz < (clock.reachable_mhz or 0):
        yield Caveat(
            kind="tool_warning",
            message="The timing summary lists no pulse width checks, and by their slack a block's minimum period may"
            " cap the clock below this fmax. Write it without -no_detailed_paths.",
        )


def area_caveats(run: VendorRun, *, whole: bool) -> Iterator[Caveat]:
    """The caveats of the counts of the `whole` design, or of one instance."""
    if run.stage == "synthesized":
        message = "The counts are from synthesis alone. Placement and its optimisations will change them."
        yield Caveat(kind="tool_warning", message=message)
    if whole and run.virtual_pin_alms:
        yield Caveat(
            kind="tool_warning",
            message=f"Quartus's total also has {run.virtual_pin_alms} ALMs that hold virtual pins. They are no part of"
            " the design, and are left out of the slices.",
        )
    elif whole and run.virtual_pins:
        yield Caveat(
            kind="area_includes",
            message=f"The design has {run.virtual_pins} virtual pins, and the reports do not say how much of the logic"
            " holds them. The area of an instance has none.",
        )
