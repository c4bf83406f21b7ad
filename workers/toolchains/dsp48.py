"""Tells our cell `mb_dsp48` which block to instantiate, for every toolchain that builds for AMD parts."""

import posixpath
from collections.abc import Iterable

from ...jobs.catalogue.devices import Device, family_options

_CELL = "mb_dsp48.v"


def dsp48_defines(device: Device, sources: Iterable[str]) -> dict[str, str]:
    """Empty unless the cell is among the sources and the part has such a block. The cell is then plain Verilog."""
    block = family_options(device.family).get("dsp48")
    return {f"MB_{block}": "1"} if block and _CELL in map(posixpath.basename, sources) else {}
