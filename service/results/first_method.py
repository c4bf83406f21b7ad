"""What is now known to be wrong with results of method 1. Their figures stay as they were stored, with a caveat."""

import re
from collections.abc import Iterator, Sequence

from ...jobs.basics.caveats import Caveat
from ...jobs.catalogue import limits
from ...jobs.catalogue.devices import known_device
from ...jobs.stages.placements import Placement
from ...jobs.stages.state import JobState

# Method 1 had no caveats, only a note on each run. These are words of its sentences, with the kind of each.
_NOTED = {
    "apped": "capped",
    "That cap is": "capped",
    "timing wrapper": "lower_bound",
    "nextpnr cannot apply": "ignored_constraint",
    "no constrained clock": "untimed_paths",
    "had no constraint": "tool_warning",
}


def first_method_caveats(job: JobState, placements: Sequence[Placement]) -> list[Caveat]:
    reasons = [
        *_lost_enable(job, placements),
        *_above_a_limit(job, placements),
        *_unseen_faults(job, placements),
    ]
    again = "Import the run again." if job.imported and not job.sources else "Measure it again."
    superseded = [Caveat(kind="superseded_method", message=f"{reason} {again}") for reason in reasons]
    return [*superseded, *_noted(placements)]


def _lost_enable(job: JobState, placements: Sequence[Placement]) -> Iterator[str]:
    """Two cores gave live enables to the ECP5 multipliers that they instantiated: those of up to 18 x 18 bits."""
    device = known_device(job.spec.device)
    if device is None or device.family != "ecp5" or job.spec.k is None or job.spec.k > 18:
        return
    multipliers = max(placement.dsps or 0 for placement in placements)
    if job.spec.algorithm == "iddmm" and multipliers:
        yield "This iddmm fails on the chip: the enable that held q never reached the bitstream."
    # Each had an enable of its own. Beside the constant, the third in one block went to CE3.
    if job.spec.algorithm == "swift" and multipliers >= 3:
        yield (
            "This swift most likely fails on the chip in some placements: where three multipliers share a block, "
            "an enable goes to CE3, which their output registers are taken to follow."
        )


def _above_a_limit(job: JobState, placements: Sequence[Placement]) -> Iterator[str]:
    device = known_device(job.spec.device)
    if device is None or not job.spec.capabilities.places:
        return
    used = {
        limits.CLOCK_TREE: True,
        limits.MULTIPLIER: any(placement.dsps for placement in placements),
        limits.BLOCK_RAM: any(placement.brams for placement in placements),
    }
    fastest = max(placement.fmax_mhz or 0 for placement in placements)
    if exceeded := [limit for limit in device.limits if used.get(limit.block) and limit.mhz < fastest]:
        lowest = min(exceeded, key=lambda limit: limit.mhz)
        yield f"Method 1 gave an fmax that the silicon cannot reach, so the time and ATP are too low. {lowest.sentence}"


def _unseen_faults(job: JobState, placements: Sequence[Placement]) -> Iterator[str]:
    """What method 1 got wrong for some designs. What it stored does not always tell whether this is one of them."""
    if job.spec.capabilities.implements:
        yield "Method 1 passed over some of what the tool's reports qualify, such as failing paths between clocks."
    if job.spec.design is None or not job.sources:
        return
    if all(not (one.luts or one.ffs or one.dsps or one.brams) for one in placements):
        yield "Nothing is left of the design after synthesis, so its figures are the timing wrapper's."
    elif not job.spec.capabilities.estimates:
        yield "Method 1 gave a wrong fmax to designs with falling edges, a duty cycle or paths between clocks."
    if job.spec.design.interface:
        yield "Method 1 did not count a clock for logic behind the last register, and it assumed the interval."


def _noted(placements: Sequence[Placement]) -> Iterator[Caveat]:
    for note in (placement.fmax_note for placement in placements if placement.fmax_mhz):
        for sentence in re.split(r"(?<=\.) ", note or ""):
            if kind := next((kind for words, kind in _NOTED.items() if words in sentence), None):
                yield Caveat(kind=kind, message=sentence)
