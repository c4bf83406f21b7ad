"""Everything that this machine can run, behind one interface for the run loop."""

from ..jobs.figures import Figures
from ..jobs.moduli import modulus_value
from ..jobs.protocol import Identity, Lease, SimulationOrder, SynthesisOrder
from .simulation import simulator
from .simulation.vectors import verification_script
from .toolchains import toolchains
from .tools import Progress
from .workspace import StageError, Workspace


class Toolkit:
    def __init__(self) -> None:
        self.identities: list[Identity] = []
        # For each tool that cannot be used: why, and how to get it.
        self.missing: list[str] = []
        for find in (lambda: [simulator.identity()], *(toolchain.identities for toolchain in toolchains().values())):
            try:
                self.identities += find()
            except StageError as error:
                self.missing.append(str(error))

    def prepare(self, progress: Progress) -> None:
        for name in dict.fromkeys(identity.toolchain for identity in self.identities):
            toolchains().get(name, simulator).prepare(progress)

    def run(self, workspace: Workspace, lease: Lease) -> Figures:
        order = lease.order
        if isinstance(order, SimulationOrder):
            modulus = modulus_value(order.modulus) if order.modulus else None
            script = verification_script(order.contract, order.vectors, modulus)
            return simulator.Simulator(workspace, list(order.sources)).verify(script)
        toolchain = toolchains()[lease.toolchain]
        return (
            toolchain.synthesise(workspace, order)
            if isinstance(order, SynthesisOrder)
            else toolchain.place(workspace, order)
        )
