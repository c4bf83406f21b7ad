"""Synthesis alone: counts for AMD and Intel parts without their tools, and quick ones for Lattice parts."""

import json

from ....jobs.api.protocol import Identity
from ....jobs.catalogue.devices import families_of, family_options
from ....jobs.stages.elaborate import ELABORATED
from ....jobs.stages.synthesise import NETLIST, Synthesis, SynthesisOrder
from ...runtime.runner import Runner
from ...runtime.tools import Progress, open_tool
from ...runtime.workspace import Workspace
from ..dsp48 import dsp48_defines
from . import steps
from .families import FAMILIES
from .flow import map_design
from .remains import check_ports
from .targets import SPECIMEN_TARGETS, target_for

# Cells of Yosys's own that are no logic.
_FREE = ("$scopeinfo", "$_TBUF_")


class Estimator(Runner):
    name = "yosys"

    def identities(self) -> list[Identity]:
        yosys, families = open_tool("yosys"), families_of(self.name)
        decides = [yosys.build, *_counting_script("top", is_design=True)]
        decides += [line for family in FAMILIES.values() for line in steps.specimen_scripts(family)]
        decides += [line for target in SPECIMEN_TARGETS for line in target.script("top")]
        # What Yosys calls each family goes into the script, and is in no order.
        decides += [family_options(family).get("yosys", "") for family in families]
        return [self.identity(decides, {"yosys": yosys.version}, families)]

    def prepare(self, progress: Progress) -> None:
        open_tool("yosys").warm(progress)

    def run(self, workspace: Workspace, order: SynthesisOrder) -> Synthesis:
        is_design = ELABORATED in order.files
        then = _counting_script(order.top.module, is_design)
        if target := target_for(order.device):
            defines = [f"-D{name}" for name in dsp48_defines(order.device, order.files)]
            reading = steps.reading_script(order.files, defines)
            steps.run_yosys(workspace, [*reading, *target.script(order.top.module), *then])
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


def _counting_script(top: str, is_design: bool) -> list[str]:
    """Counts the cells. A user's design is also written out, so that its ports can be checked."""
    return [steps.COUNT_CELLS, f"select {top}", f"write_json -selected {NETLIST}"] if is_design else [steps.COUNT_CELLS]
