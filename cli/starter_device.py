"""Chooses the part for the sweep that `montbench init` writes."""

import re
from collections.abc import Collection

from ..jobs.basics.caveats import listed
from ..jobs.catalogue.devices import DEFAULT_DEVICE, devices, find_device, known_device
from ..jobs.stages.elaborate import maker_of
from ..workers.stages.elaborate import primitives

_USUAL = (DEFAULT_DEVICE, "ice40-hx8k", "xc7a200t")
# Primitives that the usual part of their maker lacks, and one that has them.
_PARTS_WITH = {
    r"DSP48E2|CARRY8|RAMB(18|36)E2|URAM288\w*|MMCME4\w+": "xczu7ev",
    r"DSP48A1?|RAMB(8|16)BWER": "xc6slx75",
    r"DSP48E": "xc5vlx50",
    r"MULT18X18SIO": "xc3s1200e",
    r"MULT18X18S?|RAMB16_S\w+": "xc2vp100",
    r"SB_(MAC16|SPRAM256KA|HFOSC|LFOSC|RGBA_DRV)": "ice40-up5k",
}


def starter_device(named: str | None, of_project: str | None, cells: Collection[str]) -> tuple[str, list[str]]:
    """The user's part, or else the project's, or else one that has the design's primitives; and what to check."""
    remarks = []
    if of_project and not named and not known_device(of_project):
        remarks.append(f"montbench does not know the project's part, {of_project}.")
    elif chosen := named or of_project:
        name = find_device(chosen).name
        lacking = set(cells) - primitives.names_of(maker_of(find_device(name)))
        return name, [f"{name} has no {listed(sorted(lacking))}. {_suited(cells)} has."] if lacking else []
    return _suited(cells), remarks


def _suited(cells: Collection[str]) -> str:
    for pattern, name in _PARTS_WITH.items():
        if any(re.fullmatch(pattern, cell) for cell in cells):
            return name
    having = (name for name in _USUAL if set(cells) <= primitives.names_of(maker_of(devices()[name])))
    return next(having, DEFAULT_DEVICE)
