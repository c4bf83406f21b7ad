"""Runs Yosys on a design alone, and counts its cells."""

import json
from dataclasses import dataclass
from pathlib import Path

from ....jobs.api.protocol import Identity
from ....jobs.catalogue.devices import families_of
from ....jobs.catalogue.toolchains import ESTIMATOR
from ....jobs.stages.figures import Synthesis
from ....jobs.stages.orders import ELABORATED, NETLIST, Order, SynthesisOrder
from ...runtime.tools import Progress, digest_of, open_tool
from ...runtime.workspace import Workspace
from . import steps
from .families import FAMILIES
from .flow import map_design, own_code
from .remains import check_ports
from .targets import TARGETS

# Cells of Yosys's own that are no logic.
_FREE = ("$scopeinfo", "$_TBUF_")


@dataclass(frozen=True)
class Estimator:
    name: str = ESTIMATOR
    optional: bool = False

    def identities(self) -> list[Identity]:
        yosys = open_tool("yosys")
        digest = digest_of([yosys.build, *own_code(), *own_code(Path(__file__).parent)])
        tools = {"yosys": yosys.version}
        return [Identity(toolchain=self.name, digest=digest, tools=tools, families=families_of(self.name))]

    def prepare(self, progress: Progress) -> None:
        open_tool("yosys").warm(progress)

    def run(self, workspace: Workspace, order: Order) -> Synthesis:
        assert isinstance(order, SynthesisOrder)
        is_design = ELABORATED in order.files
        then = [steps.COUNT_CELLS]
        if is_design:
            then += [f"select {order.top.module}", f"write_json -selected {NETLIST}"]
        if target := TARGETS.get(order.device.family):
            mapping = [f"{target.synthesis} -top {order.top.module}", *target.afterwards]
            steps.run_yosys(workspace, [*steps.reading_script(order.files), *mapping, *then])
        else:
            target = FAMILIES[order.device.family]
            map_design(workspace, order, then)

        cells = steps.counted_cells(workspace)
        unweighted = steps.unweighted(cells, target.unweighted, target.resource_of)
        synthesis = Synthesis(cells=steps.resources(cells, target.resource_of), unweighted=unweighted)
        if left := [kind for kind in cells if kind[0] == "$" and kind not in _FREE and not target.resource_of(kind)]:
            reason = f"Yosys could not map all of the design to {order.device.family_name}: it left {', '.join(left)}."
            synthesis.unknown = dict.fromkeys(dict(synthesis.cells), reason)
        steps.check_synthesis(synthesis, order, " That is Yosys's count, and another tool may need less.")
        if is_design:
            netlist = json.loads(workspace.read(NETLIST))["modules"][order.top.module]
            synthesis.caveats += check_ports(netlist, order.top, synthesis)
        return synthesis
