"""Real netlists, each with the order that a job would give for its check."""

import json
from dataclasses import dataclass

from montbench.hdl.catalogue import algorithms
from montbench.hdl.sources import sources
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.designs.top import CORE_TOP
from montbench.jobs.spec.effort import FEWEST_VECTORS
from montbench.jobs.stages.elaborate import ADAPTER, ELABORATED, ELABORATED_TOP
from montbench.jobs.stages.resimulate import NetlistOrder
from montbench.jobs.stages.simulate import SimulationOrder
from montbench.jobs.stages.synthesise import NETLIST, WRAPPER, SynthesisOrder
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.stages.resimulate.stage import resimulate
from montbench.workers.stages.simulate.stage import simulate
from montbench.workers.toolchains.open.flow import OpenFlow

from .multipliers import elaboration

DIGEST = "0" * 64


@dataclass
class Synthesised:
    workspace: Workspace
    order: NetlistOrder

    def checked(self, folder, plant=None):
        """Runs the stage in a folder that has only the order's files. `plant` may change the netlist's cells first."""
        workspace = Workspace(folder)
        workspace.write({name: self.workspace.read(name) for name in self.order.files})
        if plant:
            netlist = json.loads(workspace.read(NETLIST))
            plant(netlist["modules"][WRAPPER]["cells"])
            workspace.write({NETLIST: json.dumps(netlist)})
        return resimulate(workspace, self.order)


def of_core(folder, name, config, *devices):
    """One netlist for each device."""
    core = algorithms()[name].core(algorithms()[name].with_defaults(config))
    workspace = Workspace(folder)
    workspace.write(files := sources(core))
    files = dict.fromkeys(files, DIGEST)
    order = SimulationOrder(files=files, contract=core.contract, vectors=FEWEST_VECTORS, modulus=None)
    return _synthesised(workspace, order, files, CORE_TOP, devices)


def of_multiplier(folder, name, sweep, *devices, edit=None):
    workspace, order, top = elaboration(folder, name, sweep, edit)
    top = top.model_copy(update={"module": ELABORATED_TOP})
    return _synthesised(workspace, order, {ELABORATED: DIGEST}, top, devices)


def _synthesised(rtl, simulation, files, top, devices):
    alike = {"top": top, "contract": simulation.contract, "modulus": None}
    alike["sample_cycles"] = simulate(rtl, simulation).sample_cycles
    taken = [NETLIST, ADAPTER] if simulation.interface else [NETLIST]
    netlists = []
    for device in map(find_device, devices):
        workspace = Workspace(rtl.folder / device.name)
        workspace.write({name: rtl.read(name) for name in simulation.files})
        OpenFlow().synthesise(workspace, SynthesisOrder(files=files, device=device, hard_multipliers=True, top=top))
        order = NetlistOrder(files=dict.fromkeys(taken, DIGEST), family=device.family, **alike)
        netlists.append(Synthesised(workspace, order))
    return netlists
