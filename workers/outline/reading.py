"""The units of a design's files, in either language."""

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from ...jobs.designs.outline import Outline, Unit, code_of, is_vhdl
from ..runtime.workspace import StageError, Tool, Workspace, error_lines, fresh_workspace
from .vhdl import vhdl_units

_TIME_LIMIT_S = 600
_OUTLINE = TypeAdapter(Outline)


def outline_of(contents: Mapping[str, bytes], task: Workspace | None = None) -> Outline:
    """Its units are in the order of the files. The parser of Verilog keeps to the limits of `task`."""
    code = {path: code_of(path, content) for path, content in contents.items()}
    verilog = {path: text for path, text in code.items() if not is_vhdl(path)}
    outline = _verilog_outline(verilog, task) if verilog else Outline()
    outline.units += [unit for path, text in code.items() if is_vhdl(path) for unit in vhdl_units(path, text)]
    places = {path: place for place, path in enumerate(contents)}
    outline.units.sort(key=lambda unit: places[unit.path])
    return outline


def units_of(contents: Mapping[str, bytes], task: Workspace | None = None) -> list[Unit]:
    return outline_of(contents, task).units


def _verilog_outline(code: Mapping[str, str], task: Workspace | None) -> Outline:
    # A tool has a bare environment and another working folder, so it is told where this program found montbench.
    folders = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    found_in = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, folders))}
    parser = Tool("pyslang", (sys.executable, "-P", "-m", f"{__package__}.verilog"), found_in, reach=None)
    with fresh_workspace(time_limit_s=_TIME_LIMIT_S) as own:
        workspace = replace(task, folder=own.folder) if task else own
        workspace.write({"files.json": json.dumps(code)})
        if workspace.run(parser, ["files.json"], "console.log", data="units.json"):
            raise StageError("tool", f"slang cannot parse the sources: {error_lines(workspace.read('console.log'))}")
        return _OUTLINE.validate_json(workspace.read("units.json"))
