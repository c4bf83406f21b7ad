"""Whether a design fits its part, and what to say when it does not."""

import math
from collections.abc import Iterable

from ...hdl.description import Demand, Multipliers
from .devices import Device, Resources

_LABELS = {"luts": "LUTs", "ffs": "flip-flops", "dsps": "DSPs", "brams": "block RAMs"}
_BIT_PRODUCTS_PER_LUT = 4


def least_needed(demand: Demand, hard: bool, device: Device) -> Resources:
    """What no tool could build the core with less of."""
    if not device.has_open_flow:
        # Vendor tools cut and pack multipliers in many ways, so only the number of bit products is certain. They also
        # keep registers in DSPs and LUTs.
        bits = sum(group.count * _tiles(group, 1, 1, narrowest=1) for group in demand.multipliers)
        if hard and device.dsp_bits:
            return Resources(dsps=bits // math.prod(device.dsp_bits))
        return Resources(luts=bits // _BIT_PRODUCTS_PER_LUT)
    if hard and device.dsp_bits:
        dsps = sum(group.count * _tiles(group, *device.dsp_bits, narrowest=2) for group in demand.multipliers)
        return Resources(ffs=demand.flip_flops, dsps=dsps)
    # One four-input LUT for each of the four bit products of a 2 x 2 leaf. With its adders, Yosys takes about twelve.
    luts = sum(4 * group.count * _tiles(group, 2, 2, narrowest=2) for group in demand.multipliers)
    return Resources(ffs=demand.flip_flops, luts=luts)


def dsps_for(multipliers: Iterable[Multipliers], dsp_bits: tuple[int, int]) -> int:
    """The DSPs that hold these multipliers with no logic beside them, each turned the way that takes fewer."""
    return sum(
        group.count * min(_tiles(group, *bits, narrowest=1) for bits in (dsp_bits, dsp_bits[::-1]))
        for group in multipliers
    )


def shortfall(needed: Resources, device: Device, at_least: bool = False) -> str | None:
    """A sentence on each resource that the part has too few of; None if the design fits or the capacity is unknown."""
    if not device.capacity:
        return None
    has = device.capacity.model_dump()
    short = [
        f"{'at least ' if at_least else ''}{count} {_LABELS[name]}, and {device.name} has {has[name]}"
        for name, count in needed.model_dump().items()
        if count > has[name]
    ]
    return f"The design needs {'; '.join(short)}." if short else None


def _tiles(group: Multipliers, a_tile: int, b_tile: int, narrowest: int) -> int:
    """Tiles of one multiplier, leaving out slivers and unused corners, which a tool may build from logic."""
    limit = group.product_bits or group.a_bits + group.b_bits
    return sum(
        min(group.a_bits - a, group.b_bits - b, limit - a - b) >= narrowest
        for a in range(0, group.a_bits, a_tile)
        for b in range(0, group.b_bits, b_tile)
    )
