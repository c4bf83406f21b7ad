"""The lowest ATP that schoolbook Montgomery multiplication can have in a part's hard multipliers."""

from ...hdl.description import ceil_div
from ..catalogue.devices import Device
from ..catalogue.limits import MULTIPLIER, Limit


def atp_floor(device: Device, n_bits: int) -> float | None:
    """The floor for this width on this part, or None if the top speed of its multipliers is unknown.

    Every multiplier is busy in every clock, and all else is free. More multipliers add as much area as they save time,
    so their number drops out.
    """
    if not (device.dsp_bits and device.dsp_mhz):
        return None
    digits = ceil_div(n_bits, min(device.dsp_bits))
    return device.w_dsp * (2 * digits**2 + digits) / device.dsp_mhz / 1000


def floor_limit(device: Device) -> Limit | None:
    """The limit that the floor rests on. Where its `estimate` is true, the floor is an estimate too."""
    return device.limit(MULTIPLIER)
