"""The caveats for what a flow leaves out of a design's constraints."""

from collections.abc import Collection, Iterable, Iterator

from ...basics.caveats import Caveat, listed
from .model import Effect, Remark, Timing


def ignored(remarks: Iterable[Remark], sentence: str, kind: str = "ignored_constraint") -> Iterator[Caveat]:
    """One caveat for all of them, if there are any. Each kind of command is named once, at its first place."""
    first: dict[str, Remark] = {}
    for remark in remarks:
        first.setdefault(remark.what, remark)
    if first:
        yield Caveat(kind=kind, message=f"{sentence}: {listed(map(str, first.values()))}.")


def left_out(timing: Timing, flow: str, given: Collection[str] = ()) -> Iterator[Caveat]:
    """Caveats for what a flow ignores. Its tool reads the `given` files, and of others gets clocks and groups."""

    def elsewhere(*effects: Effect) -> list[Remark]:
        return [remark for remark in timing.with_effect(*effects) if remark.place.path not in given]

    clocks = listed(timing.top.clocks) or "none"
    yield from ignored(
        timing.with_effect(Effect.NO_CLOCK), f"The design's clocks are {clocks}, so a clock on another name is left out"
    )
    yield from ignored(
        timing.with_effect(Effect.REPLACED), "A port is timed against one clock, so another that it has is left out"
    )
    yield from ignored(
        elsewhere(Effect.EXCEPTION),
        f"{flow} is not given these exceptions, so they relax no path, and fmax may be too low",
    )
    yield from ignored(elsewhere(Effect.SETTING), f"{flow} is not given these constraints")
    yield from ignored(
        elsewhere(Effect.UNREAD), "montbench cannot follow these, and takes from them only a clock between their braces"
    )
    yield from ignored(
        timing.with_effect(Effect.PORTS),
        "Every port is timed for one period against a register of the wrapper, whatever these say of it",
    )
