"""Runs Yosys for a design, and nextpnr once for each seed."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ....jobs.api.protocol import Identity
from ....jobs.catalogue.devices import Resources, find_device
from ....jobs.designs.top import CORE_TOP, Top
from ....jobs.stages.elaborate import ELABORATED
from ....jobs.stages.place import PlacementOrder
from ....jobs.stages.placements import Placement
from ....jobs.stages.synthesise import INSTANCE, NETLIST, WRAPPER, Synthesis, SynthesisOrder
from ...runtime.runner import Runner
from ...runtime.tools import Progress, open_tool
from ...runtime.workspace import StageError, Workspace
from ...stages.netlists import FLATTEN
from .. import specimens
from . import steps
from .clocking import Clocking
from .constraints import read_constraints
from .families import FAMILIES
from .families.base import Family
from .hierarchy import instance_areas
from .modes import unwritten_modes
from .paths import path_text
from .pins import move_off_pins, refuse_pads
from .remains import check_ports
from .reports import Routed
from .strategies import STRATEGIES
from .wrapping import OpenWrapper, split_tristates, wire_names

_DELAYS = "delays.sdf"
_KEEP_HIERARCHY, _IGNORE_LOOPS = "-noflatten", "--ignore-loops"


@dataclass(frozen=True)
class OpenFlow(Runner):
    name = "nextpnr"
    wrapper_depth: int = 1

    def identities(self) -> list[Identity]:
        yosys = open_tool("yosys")
        identities = []
        for name, family in FAMILIES.items():
            nextpnr = open_tool(f"nextpnr-{name}")
            decides = [yosys.build, nextpnr.build, *self._specimen_scripts(family)]
            identities.append(self.identity(decides, {"yosys": yosys.version, "nextpnr": nextpnr.version}, [name]))
        return identities

    def _specimen_scripts(self, family: Family) -> Iterator[str]:
        yield from (*steps.specimen_scripts(family), _KEEP_HIERARCHY, _IGNORE_LOOPS)
        for top in (CORE_TOP, specimens.TOP, specimens.CLOCKLESS_TOP):
            yield self._wrapper(top, family)
            yield from _wrapping_script(is_design=top != CORE_TOP)
        for top, files in ((CORE_TOP, {}), (specimens.TOP, {"clocks.sdc": specimens.CONTENTS["clocks.sdc"]})):
            constraints = read_constraints(files, top)
            for device, strategy in product(map(find_device, family.specimen_parts), STRATEGIES):
                order = PlacementOrder(files={}, device=device, seed=1, target_mhz=50, top=top, strategy=strategy)
                arguments, inputs = _placement_inputs(Clocking(order, constraints))
                yield from (*steps.nextpnr_arguments(device), *arguments, *inputs.values())

    def _wrapper(self, top: Top, family: Family) -> str:
        return OpenWrapper(top, family, self.wrapper_depth).text(WRAPPER, {})

    def prepare(self, progress: Progress) -> None:
        open_tool("yosys").warm(progress)

    def run(self, workspace: Workspace, order: SynthesisOrder | PlacementOrder) -> Synthesis | Placement:
        if isinstance(order, PlacementOrder):
            return self.place(workspace, order)
        if order.modules_only_s:
            unknown = dict.fromkeys(dict(Resources()), "Only the area by module was asked for.")
            modules = _area_by_module(workspace, order, order.modules_only_s)
            return Synthesis(cells=Resources(), unknown=unknown, modules=modules)
        return self.synthesise(workspace, order)

    def synthesise(self, workspace: Workspace, order: SynthesisOrder) -> Synthesis:
        family, top = FAMILIES[order.device.family], order.top
        workspace.write({"wrapper.v": self._wrapper(top, family)})
        workspace.keep("wrapper.v")
        workspace.hand_on(NETLIST)
        map_design(workspace, order, _wrapping_script(is_design=ELABORATED in order.files))
        cells = steps.counted_cells(workspace)
        refuse_pads(cells, family)
        unweighted = steps.unweighted(cells, family.unweighted, family.resource_of)
        synthesis = Synthesis(cells=steps.resources(cells, family.resource_of), unweighted=unweighted)
        steps.check_synthesis(synthesis, order)

        if ELABORATED in order.files:
            netlist = json.loads(workspace.read(NETLIST))
            wrapped = netlist["modules"][WRAPPER]
            split_tristates(wrapped, top, family)
            move_off_pins(wrapped)
            synthesis.caveats += check_ports(wrapped, top, synthesis, f"{INSTANCE}.")
            workspace.write({NETLIST: json.dumps(netlist)})
        # A service that has no stage `itemise` asks for both at once.
        if order.area_by_module:
            synthesis.modules = _area_by_module(workspace, order, 120 + 4 * (time.monotonic() - workspace.started))
        return synthesis

    def place(self, workspace: Workspace, order: PlacementOrder) -> Placement:
        files = {path: (workspace.folder / path).read_bytes() for path in order.constraints}
        constraints = read_constraints(files, order.top)
        if constraints.unused:
            workspace.log(f"Of the constraints, nextpnr gets only clocks, and not: {', '.join(constraints.unused)}\n")
        clocking = Clocking(order, constraints)
        arguments, inputs = _placement_inputs(clocking)
        workspace.write(inputs)
        workspace.keep(*inputs)
        remark = " That includes the timing wrapper."
        has_loop = False
        try:
            steps.place_and_route(workspace, order.device, arguments, remark)
        except steps.LoopError:
            has_loop = True
            steps.place_and_route(workspace, order.device, [*arguments, _IGNORE_LOOPS], remark)

        netlist, routed, report = (json.loads(workspace.read(name)) for name in (NETLIST, steps.ROUTED, steps.REPORT))
        (placed,) = routed["modules"].values()
        sdf = workspace.read(_DELAYS) if _DELAYS in arguments else None
        run = Routed(
            clocking, netlist["modules"][WRAPPER], placed, report, workspace.read("nextpnr.log"), sdf, has_loop
        )
        figures = run.figures()
        figures.caveats += unwritten_modes(netlist["modules"][WRAPPER], placed)
        artifacts = {"floorplan.json": json.dumps(run.floorplan())}
        if figures.critical_path:
            artifacts["critical-path.txt"] = path_text(figures.critical_path)
        workspace.write(artifacts)
        workspace.keep(*artifacts)
        return figures


def map_design(
    workspace: Workspace,
    order: SynthesisOrder,
    then: Sequence[str],
    options: Sequence[str] = (),
    name: str = "synthesis",
) -> None:
    """Synthesises for a Lattice part and goes on with the commands. `name` is that of the script and the log."""

    def attempt(*needed: str) -> None:
        script = steps.synthesis_script(
            order.files, order.top.module, order.device, order.strategy, [*needed, *options]
        )
        steps.run_yosys(workspace, [*script, *then], name)

    try:
        attempt()
    except steps.LatchError:
        if ELABORATED not in order.files:
            raise
        attempt(steps.ALLOW_LATCHES)


def _area_by_module(workspace: Workspace, order: SynthesisOrder, limit_s: float) -> dict[str, Resources]:
    """The area of each instance. There is none where the design builds only when it is flat."""
    limited = replace(workspace, time_limit_s=min(workspace.time_limit_s, limit_s))
    try:
        map_design(limited, order, ["write_json hierarchy.json"], [_KEEP_HIERARCHY], "hierarchy")
        netlist = json.loads(workspace.read("hierarchy.json"))
    except StageError as error:
        workspace.log(f"There is no area by module. {error}\n")
        return {}
    return instance_areas(netlist, order.top.module, FAMILIES[order.device.family].resource_of)


def _wrapping_script(is_design: bool) -> list[str]:
    """Counts the core's cells, and then writes it as one flat module inside the wrapper."""
    # A user's design may leave an output open.
    check = "check" if is_design else "check -assert"
    wrap = ["read_verilog wrapper.v", f"hierarchy -check -top {WRAPPER}"]
    return [check, steps.COUNT_CELLS, *wrap, *FLATTEN, f"write_json {NETLIST}"]


def _placement_inputs(clocking: Clocking) -> tuple[list[str], dict[str, str]]:
    """nextpnr's options for one seed, and the file that tells it each clock's period. It has no use for the edges."""
    order, files = clocking.order, {}
    arguments = ["--seed", str(order.seed), *STRATEGIES[order.strategy].placement]
    if clocking.constraints.clocks:
        wires = wire_names(order.top)
        periods = ((wires[clock], waveform.period_ns) for clock, waveform in clocking.waveforms.items())
        files["clocks.sdc"] = "".join(f"create_clock -period {ns:f} [get_ports {pin}]\n" for pin, ns in periods)
        arguments += ["--sdc", "clocks.sdc"]
    elif order.target_mhz:
        arguments += ["--freq", f"{order.target_mhz:g}"]
    # A built-in core has one clock edge, for which nextpnr's report is enough.
    if order.top != CORE_TOP:
        arguments += ["--sdf", _DELAYS]
    return arguments, files
