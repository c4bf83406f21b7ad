"""The simulation stage of a job."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from ....hdl.description import Constant, Contract
from ....hdl.operations import operations
from ....jobs.api.protocol import Identity
from ....jobs.catalogue.moduli import modulus_value
from ....jobs.stages.simulate import SIMULATOR, Simulation, SimulationOrder
from ...runtime.runner import Runner
from ...runtime.tools import Progress, code_in, compiler, yowasp
from ...runtime.workspace import Workspace
from .examination import Examination
from .sample import sample_cycles, sample_script
from .script import Script
from .simulator import Simulator, model_script
from .vectors import verification_script


def simulate(workspace: Workspace, order: SimulationOrder) -> Simulation:
    modulus = modulus_value(order.modulus) if order.modulus else None
    simulator = Simulator(workspace, list(order.files), order.contract.adapted)
    if order.interface:
        figures = Examination(simulator, order.interface.at_adapter, order.contract, modulus).run(
            order.vectors, workspace.log
        )
    else:
        figures = simulator.verify(verification_script(order.contract, order.vectors, modulus))
    figures.sample_cycles = sample_cycles(simulator, order.contract, figures.cycles, modulus)
    return figures


class RtlSimulator(Runner):
    name = SIMULATOR

    def identities(self) -> list[Identity]:
        """The compiler must be there, but is no part of the identity: it cannot change what a circuit does."""
        compiler()
        yosys = yowasp("yosys")
        scripts = [line for adapted in (False, True) for line in model_script(["core.v", "design.il"], adapted)]
        return [self.identity([yosys.build, *scripts, *host_texts()], {"yosys": yosys.version})]

    def prepare(self, progress: Progress) -> None:
        yowasp("yosys").warm(progress)

    def run(self, workspace: Workspace, order: SimulationOrder) -> Simulation:
        return simulate(workspace, order)


@cache
def host_texts() -> list[str]:
    """The simulated host, and its scripts for some made-up cores, so that other vectors give another identity."""
    plain = Contract(n_bits=16, r_exponent=16, expected_cycles=20, chain_bits=14, constant=Constant("neg_inverse", 8))
    adapted = replace(plain, overlaps=True, adapted=True, raw=False)
    contracts = [adapted, *(replace(plain, operation=name) for name in operations())]
    scripts = [make(contract, 100, None) for contract in contracts for make in (verification_script, sample_script)]
    bursts = Script(adapted)
    for pace in (None, 2):
        bursts.burst(5, [(1, 2), (3, 4)], pace)
    return [*code_in(Path(__file__).parent), *(script.text() for script in (*scripts, bursts))]
