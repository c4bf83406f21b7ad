"""Runs Yosys and nextpnr, and sorts their failures. Measuring, estimating and building bitstreams all use these."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from ....jobs.catalogue.capacity import shortfall
from ....jobs.catalogue.devices import Device, Resources, find_device
from ....jobs.catalogue.toolchains import DEFAULT_STRATEGY
from ....jobs.stages.synthesise import NETLIST, Synthesis, SynthesisOrder
from ...runtime.tools import open_tool
from ...runtime.workspace import StageError, Workspace, error_lines
from .families import FAMILIES
from .families.base import Family, ResourceOf
from .strategies import STRATEGIES

REPORT, ROUTED = "report.json", "routed.json"
COUNT_CELLS = "tee -q -o cells.json stat -json"
# Newer releases of Yosys refuse latches unless they get this option, which older ones do not know.
ALLOW_LATCHES = "-latches warn"

_NO_ROOM = re.compile(
    r"no BELs remaining|Unable to find (a )?(legal )?placement|Failed to expand region", re.IGNORECASE
)
# A cell in which Yosys notes a module that it has flattened.
_SCOPE = "$scopeinfo"
_LATCH = re.compile(r"ERROR: Latch inferred|is a latch|D latches are not supported")
_YOSYS_BLAMES_SOURCE = re.compile(r"\.(s?v|vhdl?):\d+|cannot be legalized|is not part of the design")
_NEXTPNR_BLAMES_SOURCE = re.compile(r"combinational loops|multiply driven|cell type '\S+' is unsupported")


class LatchError(StageError):
    """Yosys refused to build a latch from LUTs."""


class LoopError(StageError):
    """nextpnr stopped at a combinational loop. With `--ignore-loops` it goes on, and its timing means nothing."""


def reading_script(files: Collection[str], options: Sequence[str] = ()) -> list[str]:
    elaborated = [name for name in files if name.endswith(".il")]
    verilog = [name for name in files if name.endswith(".v")]
    return [
        *(f"read_rtlil {name}" for name in elaborated),
        # Assertions and messages are no hardware.
        *(["chformal -remove", "delete t:$print"] if elaborated else []),
        *([" ".join(["read_verilog -defer", *options, *verilog])] if verilog else []),
    ]


def synthesis_script(
    files: Collection[str], top: str, device: Device, strategy: str = DEFAULT_STRATEGY, options: Sequence[str] = ()
) -> list[str]:
    """Reads the `*.il` and `*.v` among the files, whose names must be ours, and maps them to a Lattice part."""
    commands = FAMILIES[device.family].synthesis(device, " ".join([*options, "-top", top]))
    # Our RTL names a family's primitives only under this define.
    reading = reading_script(files, [f"-DMB_{device.family.upper()}"])
    return [*reading, *STRATEGIES[strategy].settings, *commands]


def specimen_scripts(family: Family) -> Iterator[str]:
    """What every strategy gives Yosys for this family, for the identity of a toolchain."""
    for device in map(find_device, family.specimen_parts):
        for strategy in STRATEGIES:
            yield from synthesis_script(["core.v", "design.il"], "top", device, strategy, [ALLOW_LATCHES])


def nextpnr_arguments(device: Device) -> list[str]:
    files = ("--json", NETLIST, "--report", REPORT, "--write", ROUTED)
    return [*FAMILIES[device.family].device_options(device), *files, "--timing-allow-fail"]


def run_yosys(workspace: Workspace, script: Sequence[str], name: str = "synthesis") -> None:
    workspace.write({f"{name}.ys": "\n".join(script) + "\n"})
    workspace.keep(f"{name}.ys", f"{name}.log")
    if open_tool("yosys").run(workspace, ["-v", "2", "-l", f"{name}.log", f"{name}.ys"], "console.log"):
        errors = error_lines(workspace.read("console.log"))
        if _LATCH.search(workspace.read("console.log")):
            raise LatchError("source", f"The design has a latch, which this part lacks. Yosys: {errors}")
        raise StageError("source" if _YOSYS_BLAMES_SOURCE.search(errors) else "tool", f"Yosys: {errors}")


def counted_cells(workspace: Workspace) -> dict[str, int]:
    """The cells by type, where the script had `COUNT_CELLS`."""
    workspace.keep("cells.json")
    return json.loads(workspace.read("cells.json"))["design"]["num_cells_by_type"]


def resources(cells: Mapping[str, int], resource_of: ResourceOf) -> Resources:
    total: dict[str, float] = defaultdict(int)
    for kind, count in cells.items():
        if resource := resource_of(kind):
            total[resource[0]] += resource[1] * count
    # Multipliers that share a DSP still take a whole one.
    total["dsps"] = math.ceil(round(total["dsps"], 6))
    return Resources.model_validate({name: count if count % 1 else int(count) for name, count in total.items()})


def unweighted(cells: Mapping[str, int], kinds: re.Pattern[str] | None, resource_of: ResourceOf) -> dict[str, int]:
    """The counts of the cells that are of these kinds and that no resource counts."""
    return {kind: count for kind, count in cells.items() if kinds and kinds.fullmatch(kind) and not resource_of(kind)}


def check_synthesis(synthesis: Synthesis, order: SynthesisOrder, remark: str = "") -> None:
    if synthesis.cells.dsps and not order.hard_multipliers:
        raise StageError("source", f"This version must use no DSP, but synthesis gave it {synthesis.cells.dsps}.")
    _check_fit(synthesis.cells.model_copy(update=dict.fromkeys(synthesis.unknown, 0)), order.device, remark)


def place_and_route(workspace: Workspace, device: Device, arguments: Sequence[str], remark: str = "") -> None:
    """From `NETLIST` to `ROUTED` and `REPORT`. The remark ends the message for a design that does not fit."""
    family = FAMILIES[device.family]
    workspace.keep("nextpnr.log", REPORT)
    command = [*nextpnr_arguments(device), *arguments]
    nextpnr = open_tool(f"nextpnr-{device.family}")
    status = nextpnr.run(workspace, command, "nextpnr.log")
    if status and f"'{_SCOPE}'" in workspace.read("nextpnr.log"):
        _drop_scopes(workspace)
        status = nextpnr.run(workspace, command, "nextpnr.log")
    log = workspace.read("nextpnr.log")
    needed = _logged_utilisation(log, family)
    _check_fit(needed, device, remark)
    if status and _NO_ROOM.search(log):
        has = dict(device.capacity or {})
        counts = ", ".join(f"{count}{f' of {has[name]}' if has else ''} {name}" for name, count in needed if count)
        message = f"The design needs {counts} on {device.name}, and nextpnr found no placement: {error_lines(log)}"
        raise StageError("does_not_fit", message + remark, needs=dict(needed), has=has)
    if status or "Routing complete" not in log:
        error = LoopError if "combinational loops" in log else StageError
        raise error("source" if _NEXTPNR_BLAMES_SOURCE.search(log) else "tool", f"nextpnr: {error_lines(log)}")


def _drop_scopes(workspace: Workspace) -> None:
    """An old nextpnr, such as Debian 12's, takes them for logic that it has no room for."""
    netlist = json.loads(workspace.read(NETLIST))
    for module in netlist["modules"].values():
        module["cells"] = {name: cell for name, cell in module["cells"].items() if cell["type"] != _SCOPE}
    workspace.write({NETLIST: json.dumps(netlist)})


def _logged_utilisation(log: str, family: Family) -> Resources:
    """What the packed design needs. nextpnr logs this even when the design does not fit."""
    used = {kind: int(count) for kind, count in re.findall(r"^Info:\s+(\w+):\s+(\d+)/\s*\d+\s+\d+%", log, re.MULTILINE)}
    return Resources(**{resource: used.get(kind, 0) for kind, resource in family.utilisation.items()})


def _check_fit(needed: Resources, device: Device, remark: str) -> None:
    if message := shortfall(needed, device):
        raise StageError("does_not_fit", message + remark, needs=dict(needed), has=dict(device.capacity or {}))
