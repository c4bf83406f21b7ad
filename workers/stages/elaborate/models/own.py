"""Reads the user's own models, as a design apart from the one that is measured."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .....jobs.designs.design import FOLDER, Design
from .....jobs.designs.outline import Unit, find_module
from ..netlist import Json, Netlist, place_of
from ..reading import read_design
from ..sources import OURS, Sources, source_error
from .shell import SHELL, Variant, shell_text, taken_in

_SHELL_FILE = f"{OURS}models.v"


def add_own_models(sources: Sources, netlist: Netlist, own: Sequence[str]) -> dict[Variant, Json]:
    """Adds the bodies that the files `own` have for the netlist's boxes, and returns an instance of each."""
    units = _apart(sources, own, "").units
    cells = {Variant.of(cell): cell for cell in reversed(list(netlist.boxes())) if find_module(units, cell["type"])}
    if not cells:
        return {}
    for variant, cell in cells.items():
        _check_parameters(variant, cell, units)
    variants = list(cells)
    read = read_design(_apart(sources, own, shell_text(variants)), {}, for_vendor=False)
    instances = taken_in(netlist, read, variants, "own_")
    for variant, cell in cells.items():
        if variant not in instances or netlist.is_box(instances[variant]["type"]):
            raise source_error(
                f"{place_of(cell)}the model of {variant.name} in `design.models` is empty or a black box, "
                "or needs an interface port or a hierarchical reference."
            )
    return instances


def _check_parameters(variant: Variant, cell: Json, units: list[Unit]) -> None:
    """Refuses at the instance what the reader would blame on the shell, or would misread."""
    unit = find_module(units, variant.name)
    if unit is None:
        return
    known = {name.lower() if unit.vhdl else name: parameter for name, parameter in unit.parameters.items()}
    known |= {f"${index}": parameter for index, parameter in enumerate(unit.parameters.values(), 1)}
    for key, value in variant.parameters:
        declared = known.get(key.lower() if unit.vhdl else key)
        # A macro may declare more parameters.
        if declared is None and not any(word.startswith("`") for word in unit.words):
            raise source_error(f"{place_of(cell)}your model of {variant.name} has no parameter {key}.")
        # The netlist has the same bits for -1 as for 32'hffffffff.
        if declared and not declared.type and re.fullmatch("1[01]{31}", value):
            raise source_error(
                f"{place_of(cell)}{key} may be negative here. Give it a type or a range in your model of {unit.name}."
            )


def _apart(sources: Sources, own: Sequence[str], shell: str) -> Sources:
    """The models and the shell, in a folder of their own, with the design's headers and data."""
    design = sources.design
    files = {
        path: digest
        for path, digest in design.files.items()
        if path not in design.sources or path.lower().endswith((".vh", ".svh"))
    }
    workspace = replace(sources.workspace, folder=sources.workspace.folder / f"{OURS}models")
    workspace.write({f"{FOLDER}/{path}": sources.originals[path] for path in files})
    workspace.write({f"{FOLDER}/{_SHELL_FILE}": shell})
    # The shell has a name that no file of a user's may have, so this design would not pass validation.
    models = Design.model_construct(
        name=design.name,
        top=SHELL,
        sources=(*own, _SHELL_FILE),
        include_dirs=tuple(sources.folders),
        defines=design.defines,
        files=files | {_SHELL_FILE: ""},
    )
    return Sources(workspace, models)
