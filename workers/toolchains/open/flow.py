"""Runs Yosys for a design, and nextpnr once for each seed."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ....jobs.api.protocol import Identity
from ....jobs.catalogue.devices import Resources
from ....jobs.catalogue.toolchains import OPEN_FLOW
from ....jobs.designs.constraints import reader_code
from ....jobs.designs.top import CORE_TOP
from ....jobs.stages.figures import Placement, Synthesis
from ....jobs.stages.orders import ELABORATED, INSTANCE, NETLIST, WRAPPER, Order, PlacementOrder, SynthesisOrder
from ...runtime.tools import Progress, digest_of, open_tool
from ...runtime.workspace import StageError, Workspace
from . import steps
from .clocking import Clocking
from .constraints import read_constraints
from .families import FAMILIES
from .hierarchy import instance_areas
from .modes import unwritten_modes
from .paths import path_text
from .pins import move_off_pins, refuse_pads
from .remains import check_ports
from .reports import Routed
from .strategies import STRATEGIES
from .wrapper import split_tristates, timing_wrapper, wire_names

_DELAYS = "delays.sdf"


def own_code(folder: Path = Path(__file__).parent) -> list[str]:
    """Our scripts, wrapper and counting rules decide the figures as much as the tools do."""
    return [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py"))]


@dataclass(frozen=True)
class OpenFlow:
    name: str = OPEN_FLOW
    optional: bool = False
    wrapper_depth: int = 1

    def identities(self) -> list[Identity]:
        yosys = open_tool("yosys")
        return [
            Identity(
                toolchain=self.name,
                digest=digest_of([family, yosys.build, nextpnr.build, *own_code(), *reader_code()]),
                tools={"yosys": yosys.version, "nextpnr": nextpnr.version},
                families=[family],
            )
            for family in FAMILIES
            for nextpnr in [open_tool(f"nextpnr-{family}")]
        ]

    def prepare(self, progress: Progress) -> None:
        open_tool("yosys").warm(progress)

    def run(self, workspace: Workspace, order: Order) -> Synthesis | Placement:
        assert isinstance(order, SynthesisOrder | PlacementOrder)
        return self.synthesise(workspace, order) if order.stage == "synthesise" else self.place(workspace, order)

    def synthesise(self, workspace: Workspace, order: SynthesisOrder) -> Synthesis:
        family, top = FAMILIES[order.device.family], order.top
        workspace.write({"wrapper.v": timing_wrapper(top, family, self.wrapper_depth)})
        workspace.keep("wrapper.v")
        workspace.hand_on(NETLIST)
        wrapping = [
            # A user's design may leave an output open.
            "check" if ELABORATED in order.files else "check -assert",
            steps.COUNT_CELLS,
            "read_verilog wrapper.v",
            f"hierarchy -check -top {WRAPPER}",
            "setattr -unset keep_hierarchy",
            "setattr -mod -unset keep_hierarchy",
            "flatten",
            f"write_json {NETLIST}",
        ]
        options = map_design(workspace, order, wrapping)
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
        if order.area_by_module:
            synthesis.modules = _area_by_module(workspace, order, options)
        return synthesis

    def place(self, workspace: Workspace, order: PlacementOrder) -> Placement:
        files = {path: (workspace.folder / path).read_bytes() for path in order.constraints}
        constraints = read_constraints(files, order.top)
        if constraints.unused:
            workspace.log(f"Of the constraints, nextpnr gets only clocks, and not: {', '.join(constraints.unused)}\n")
        arguments = ["--seed", str(order.seed), *STRATEGIES[order.strategy].placement]
        clocking = Clocking(order, constraints)
        arguments += _clock_arguments(workspace, clocking)
        # A built-in core has one clock edge, for which nextpnr's report is enough.
        wants_delays = order.top != CORE_TOP
        if wants_delays:
            arguments += ["--sdf", _DELAYS]
        remark = " That includes the timing wrapper."
        has_loop = False
        try:
            steps.place_and_route(workspace, order.device, arguments, remark)
        except steps.LoopError:
            has_loop = True
            steps.place_and_route(workspace, order.device, [*arguments, "--ignore-loops"], remark)

        netlist, routed, report = (json.loads(workspace.read(name)) for name in (NETLIST, steps.ROUTED, steps.REPORT))
        (placed,) = routed["modules"].values()
        sdf = workspace.read(_DELAYS) if wants_delays else None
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


def map_design(workspace: Workspace, order: SynthesisOrder, then: Sequence[str]) -> list[str]:
    """Synthesises for a Lattice part and goes on with the commands. Returns the options that the design needed."""

    def attempt(*options: str) -> list[str]:
        script = steps.synthesis_script(order.files, order.top.module, order.device, order.strategy, options)
        steps.run_yosys(workspace, [*script, *then])
        return list(options)

    try:
        return attempt()
    except steps.LatchError:
        # Newer releases of Yosys refuse latches unless they get this option, which older ones do not know.
        if ELABORATED not in order.files:
            raise
    return attempt("-latches warn")


def _area_by_module(workspace: Workspace, order: SynthesisOrder, options: list[str]) -> dict[str, Resources]:
    """None at all where the design builds only when flat, as when a RAM's output register is in another module."""
    script = steps.synthesis_script(
        order.files, order.top.module, order.device, order.strategy, [*options, "-noflatten"]
    )
    limit_s = min(workspace.time_limit_s, 120 + 4 * (time.monotonic() - workspace.started))
    try:
        steps.run_yosys(replace(workspace, time_limit_s=limit_s), [*script, "write_json hierarchy.json"], "hierarchy")
    except StageError as error:
        workspace.log(f"There is no area by module. {error}\n")
        return {}
    netlist = json.loads(workspace.read("hierarchy.json"))
    return instance_areas(netlist, order.top.module, FAMILIES[order.device.family].resource_of)


def _clock_arguments(workspace: Workspace, clocking: Clocking) -> list[str]:
    """Tells nextpnr each clock's period. It has no use for the edges."""
    order = clocking.order
    if not clocking.constraints.clocks:
        return ["--freq", f"{order.target_mhz:g}"] if order.target_mhz else []
    wires = wire_names(order.top)
    periods = ((wires[clock], waveform.period_ns) for clock, waveform in clocking.waveforms.items())
    workspace.write({"clocks.sdc": "".join(f"create_clock -period {ns:f} [get_ports {pin}]\n" for pin, ns in periods)})
    workspace.keep("clocks.sdc")
    return ["--sdc", "clocks.sdc"]
