"""What each strategy changes in the two tools. `docs/devices.md` has what it gained on a few designs."""

from dataclasses import dataclass

from ....jobs.catalogue.toolchains import DEFAULT_STRATEGY


@dataclass(frozen=True)
class Strategy:
    # Yosys commands that come before synthesis.
    settings: tuple[str, ...] = ()
    placement: tuple[str, ...] = ()


STRATEGIES = {
    DEFAULT_STRATEGY: Strategy(),
    # ABC maps for the fewest LUTs, whatever their depth.
    "area": Strategy(settings=("scratchpad -copy abc9.script.default.area abc9.script",)),
    # ABC keeps the best of three mappings, and the placer favours critical nets. Wide LUTs made ECP5 designs slower.
    "speed": Strategy(
        settings=("scratchpad -copy abc9.script.flow3 abc9.script",),
        placement=("--placer-heap-timingweight", "30", "--placer-heap-critexp", "4"),
    ),
}
