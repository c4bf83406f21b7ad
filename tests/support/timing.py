"""A user's design through the real front end and the open flow, with all that each stage says of it."""

import json
from dataclasses import dataclass

from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.stages.elaborate import ELABORATED, ELABORATED_TOP, Elaboration
from montbench.jobs.stages.place import PlacementOrder
from montbench.jobs.stages.placements import Placement
from montbench.jobs.stages.synthesise import Synthesis, SynthesisOrder
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.toolchains.open.flow import OpenFlow

from .designs import elaborated
from .open_designs import DIGEST

HX8K, UP5K, ECP5 = "ice40-hx8k", "ice40-up5k", "ecp5-25k"


@dataclass
class Built:
    workspace: Workspace
    order: SynthesisOrder
    elaboration: Elaboration
    synthesis: Synthesis

    def placed(self, sdc=None, target_mhz=None, seed=1) -> Placement:
        files = {"design/clocks.sdc": sdc} if sdc else {}
        self.workspace.write(files)
        alike = {"files": {}, "device": self.order.device, "top": self.order.top}
        order = PlacementOrder(seed=seed, target_mhz=target_mhz, constraints=tuple(files), **alike)
        return OpenFlow().run(self.workspace, order)

    @property
    def report(self):
        """nextpnr's own, of the last placement."""
        return json.loads(self.workspace.read("report.json"))


def built(folder, verilog, device=HX8K, toolchain=None, name="top.v", **block) -> Built:
    elaboration, rtlil = elaborated(folder, {name: verilog}, **block)
    workspace = Workspace(folder / "work")
    workspace.write({ELABORATED: rtlil})
    top = elaboration.top.model_copy(update={"module": ELABORATED_TOP})
    order = SynthesisOrder(files={ELABORATED: DIGEST}, device=find_device(device), hard_multipliers=True, top=top)
    return Built(workspace, order, elaboration, (toolchain or OpenFlow()).run(workspace, order))


def said(kind, *stages):
    """The messages of one kind of caveat, as one text."""
    return " ".join(caveat.message for stage in stages for caveat in stage.caveats if caveat.kind == kind)
