"""Reads the core's own figures out of what Yosys and nextpnr write."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ....jobs.devices import Device, Resources
from ....jobs.figures import PathStep, Placement
from .families import Cell, Family
from .wrapper import CELL_PREFIX

# nextpnr adds one LUT for each constant, whatever the design is.
_CONSTANT_DRIVERS = ("$PACKER_GND", "$PACKER_VCC")
_STEP_KINDS = {"clk-to-q": "clock-to-output", "source": "clock-to-output"}


def synthesised_cells(statistics: Mapping[str, Any], family: Family) -> Resources:
    """From the JSON of Yosys's `stat`."""
    total = Counter[str]()
    for kind, count in statistics["design"]["num_cells_by_type"].items():
        if resource := family.resource_of(kind):
            total[resource[0]] += resource[1] * count
    return Resources(**total)


def logged_utilisation(log: str, family: Family) -> Resources:
    """What the packed design needs, wrapper included. nextpnr logs this even when the design does not fit."""
    used = {kind: int(count) for kind, count in re.findall(r"^Info:\s+(\w+):\s+(\d+)/\s*\d+\s+\d+%", log, re.MULTILINE)}
    return Resources(**{resource: used.get(kind, 0) for kind, resource in family.utilisation.items()})


def wrapper_flip_flops(netlist: Mapping[str, Any], top: str) -> int:
    return sum(name.startswith(CELL_PREFIX) for name in netlist["modules"][top]["cells"])


def placement(
    routed: Mapping[str, Any], report: Mapping[str, Any], wrapper_ffs: int, family: Family, device: Device
) -> Placement:
    (module,) = routed["modules"].values()
    cells: dict[str, Cell] = module["cells"]
    core = {name: cell for name, cell in cells.items() if not name.startswith((CELL_PREFIX, *_CONSTANT_DRIVERS))}
    fmax_mhz, note = _fmax(report, family.clock_cap(core.values()), device)
    return Placement(
        luts=sum(family.is_lut(name, cell) for name, cell in core.items()),
        # By difference, since iCE40 packs a flip-flop of the wrapper into the cell of the LUT that drives it.
        ffs=sum(map(family.is_flip_flop, cells.values())) - wrapper_ffs,
        slices=len({family.slice_of(cell) for cell in core.values()} - {None}),
        dsps=sum(cell["type"] == family.dsp for cell in core.values()),
        brams=sum(cell["type"] == family.bram for cell in core.values()),
        fmax_mhz=fmax_mhz,
        fmax_note=note,
        critical_path=_critical_path(report),
    )


def _fmax(report: Mapping[str, Any], cap: tuple[float, str] | None, device: Device) -> tuple[float | None, str | None]:
    clocks = report.get("fmax", {})
    if len(clocks) != 1:
        return None, f"nextpnr timed {len(clocks)} clocks, where the core has one."
    (achieved,) = (clock["achieved"] for clock in clocks.values())
    limit = (device.max_mhz, "that is the limit of the part's clock network") if device.max_mhz else None
    lowest = min(filter(None, (cap, limit)), default=None)
    if lowest and lowest[0] < achieved:
        return lowest[0], f"nextpnr reports {achieved:.2f} MHz. This is capped at {lowest[0]:g} MHz: {lowest[1]}."
    return round(achieved, 2), None


def _critical_path(report: Mapping[str, Any]) -> list[PathStep]:
    """The slowest path from register to register. The report also lists the one from the wrapper's pin."""
    paths = [path["path"] for path in report.get("critical_paths", []) if "<async>" not in (path["from"], path["to"])]
    slowest = max(paths, key=lambda steps: sum(step["delay"] for step in steps), default=[])
    return [
        PathStep(
            kind=_STEP_KINDS.get(step["type"]) or step["type"],
            delay_ns=round(step["delay"], 3),
            name=(step.get("net") or step["to"]["cell"]).replace("u_core.", "")[:200],
        )
        for step in slowest
    ]


def critical_path_text(steps: list[PathStep]) -> str:
    total = 0.0
    lines = [f"{'delay ns':>8}  {'total ns':>8}  {'kind':<15}  name"]
    for step in steps:
        total += step.delay_ns
        lines.append(f"{step.delay_ns:8.3f}  {total:8.3f}  {step.kind:<15}  {step.name}")
    return "\n".join(lines) + "\n"
