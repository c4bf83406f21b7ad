"""Everything that this machine can run, behind one interface for the run loop."""

from collections.abc import Callable

from ..jobs.api.protocol import Identity, Lease
from ..jobs.catalogue.toolchains import SIMULATOR
from ..jobs.stages.figures import Figures
from ..jobs.stages.orders import BoardOrder, ElaborationOrder, NetlistOrder, SimulationOrder
from .runtime.tools import Progress
from .runtime.workspace import StageError, Workspace
from .stages import elaborate as frontend
from .stages.board.bench import Bench
from .stages.resimulate import stage as netlist
from .stages.simulate import simulator
from .stages.simulate.stage import simulate
from .toolchains import toolchains


class Toolkit:
    def __init__(self, bench: Bench | None = None) -> None:
        self._bench = bench or Bench()
        self.boards = self._bench.boards
        self.identities: list[Identity] = []
        # For each tool that every worker should have and that cannot be used: why, and how to get it.
        self.missing: list[str] = []
        for find in (lambda: [simulator.identity(), netlist.identity()], frontend.identities, self._bench.identities):
            self._add(find, optional=False)
        for toolchain in toolchains().values():
            self._add(toolchain.identities, toolchain.optional)

    def prepare(self, progress: Progress) -> None:
        present = {identity.toolchain for identity in self.identities}
        for name, tool in {SIMULATOR: simulator, **toolchains()}.items():
            if name in present:
                tool.prepare(progress)

    def run(self, workspace: Workspace, lease: Lease) -> Figures:
        match order := lease.order:
            case ElaborationOrder():
                return frontend.elaborate(workspace, order)
            case SimulationOrder():
                return simulate(workspace, order)
            case NetlistOrder():
                return netlist.resimulate(workspace, order)
            case BoardOrder():
                assert lease.board
                return self._bench.check(workspace, order, lease.board)
            case _:
                return toolchains()[lease.toolchain].run(workspace, order)

    def _add(self, find: Callable[[], list[Identity]], optional: bool) -> None:
        try:
            self.identities += find()
        except StageError as error:
            self.missing += [] if optional else [str(error)]
