"""Which of the silicon's limits on the clock apply to a placed design. nextpnr applies none of them itself."""

from collections.abc import Iterable, Mapping
from typing import Any

from ....jobs.catalogue import limits
from ....jobs.catalogue.devices import Device
from ....jobs.catalogue.limits import Limit
from .families import FAMILIES


def limits_in_use(device: Device, cells: Iterable[Mapping[str, Any]]) -> list[Limit]:
    """The limits of the clock network and of the blocks among nextpnr's routed cells, the lowest first."""
    used = {limits.CLOCK_TREE}
    for cell in cells:
        used.update(FAMILIES[device.family].limited_blocks(cell["type"], cell["parameters"]))
    return sorted((limit for limit in device.limits if limit.block in used), key=lambda limit: limit.mhz)
