"""Keeps a model of a primitive out of synthesis, where a user has listed it among the sources."""

import re

from ....jobs.basics.caveats import Caveat, listed
from ...runtime.workspace import Workspace
from . import primitives
from .sources import Sources, source_error

# A design may well have modules of its own with these names.
_PLAIN_NAMES = re.compile(r"INV|BUF|GND|VCC|VLO|VHI|(AND|OR|XOR|MUX|LUT)\d*")


def without_models(
    workspace: Workspace, sources: Sources, maker: str | None, for_vendor: bool
) -> tuple[Sources, list[Caveat]]:
    """A file that defines only cells of the part's own maker is a model. Synthesised, it would count as their area."""
    design = sources.design
    modules = [unit for unit in sources.units if unit.kind == "module" and unit.path in design.sources]
    own = primitives.names_of(maker) - {design.top}
    cells = [unit for unit in modules if unit.name in own and not _PLAIN_NAMES.fullmatch(unit.name)]
    if not cells:
        return sources, []
    paths, names = list(dict.fromkeys(unit.path for unit in cells)), listed(unit.name for unit in cells)
    if for_vendor or any(unit.path in paths and unit not in cells for unit in modules):
        raise source_error(
            f"{listed(paths)}: this defines {names}, which the part has as a primitive. Put that in a file of its own "
            "under `design.models`, or give it another name if it is to be synthesised."
        )
    apart = design.but(sources=[path for path in design.sources if path not in paths], models=(*design.models, *paths))
    message = f"{listed(paths)} is used for verification only, since the part has {names} as a primitive."
    return Sources(workspace, apart), [Caveat(kind="model_in_sources", message=message)]
