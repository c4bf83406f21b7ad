"""The simulation stage of a job."""

from ....jobs.catalogue.moduli import modulus_value
from ....jobs.stages.figures import Simulation
from ....jobs.stages.orders import SimulationOrder
from ...runtime.workspace import Workspace
from .examination import Examination
from .sample import sample_cycles
from .simulator import Simulator
from .vectors import verification_script


def simulate(workspace: Workspace, order: SimulationOrder) -> Simulation:
    modulus = modulus_value(order.modulus) if order.modulus else None
    simulator = Simulator(workspace, list(order.files), order.contract.adapted)
    if order.interface:
        figures = Examination(simulator, order.interface, order.contract, modulus).run(order.vectors, workspace.log)
    else:
        figures = simulator.verify(verification_script(order.contract, order.vectors, modulus))
    figures.sample_cycles = sample_cycles(simulator, order.contract, figures.cycles, modulus)
    return figures
