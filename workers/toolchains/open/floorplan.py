"""Where the core's cells lie on the die, for the job's page to draw."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ....jobs.catalogue.devices import Device
from .families import FAMILIES
from .families.base import Cell, bel

# Columns and rows of tiles, by the end of the die's name. A smaller part of a pair is the larger one's die.
_DIES = {
    ("12F", "25F"): (73, 51),
    ("45F",): (91, 72),
    ("85F",): (127, 96),
    ("384",): (8, 10),
    ("1K",): (14, 18),
    ("3K", "5K"): (26, 32),
    ("4K", "8K"): (34, 34),
}


def floorplan(device: Device, core: Iterable[Cell], path: Sequence[Cell]) -> dict[str, Any]:
    """`tiles` has x, y, the kind and the number of cells, with y = 0 at the top; `path` has x and y of each cell."""
    family = FAMILIES[device.family]
    width, height = next(size for ends, size in _DIES.items() if device.die.endswith(ends))

    def position(cell: Cell) -> tuple[int, int]:
        x, y = map(int, re.findall(r"\d+", bel(cell))[:2])
        return x, height - 1 - y if family.rows_rise else y

    def kind(cell: Cell) -> str | None:
        return "logic" if family.slice_of(cell) else {family.dsp: "dsp", family.bram: "bram"}.get(cell["type"])

    tiles = Counter((*position(cell), what) for cell in core if (what := kind(cell)))
    return {
        "width": width,
        "height": height,
        "tiles": [[*tile, cells] for tile, cells in sorted(tiles.items())],
        "path": [list(position(cell)) for cell in path],
    }
