"""Everything that this machine can run, behind one interface for the run loop."""

from functools import cache

from ..hdl.discovery import declared
from ..jobs.api.protocol import Identity, Lease
from ..jobs.stages.outcomes import Figures
from .runtime.runner import Runner
from .runtime.tools import Progress
from .runtime.workspace import StageError, Workspace
from .stages.board.bench import Bench


@cache
def runners() -> dict[str, Runner]:
    """Those of every stage and toolchain, but for the boards', which depends on what is attached."""
    packages = [declared(f"{__package__}.{folder}", "RUNNERS") for folder in ("stages", "toolchains")]
    return {runner.name: runner for package in packages for exported in package for runner in exported}


class Toolkit:
    def __init__(self, bench: Bench | None = None) -> None:
        bench = bench or Bench()
        self._runners: dict[str, Runner] = runners() | {bench.name: bench}
        self.boards = bench.boards
        self.identities: list[Identity] = []
        # For each tool that every worker should have and that cannot be used: why, and how to get it.
        self.missing: list[str] = []
        self.lacking: dict[str, str] = {}
        for runner in self._runners.values():
            try:
                self.identities += runner.identities()
            except StageError as error:
                self.lacking[runner.name] = str(error)
                if not runner.optional and str(error) not in self.missing:
                    self.missing.append(str(error))

    def prepare(self, progress: Progress) -> None:
        for name in dict.fromkeys(identity.toolchain for identity in self.identities):
            self._runners[name].prepare(progress)

    def run(self, workspace: Workspace, lease: Lease) -> Figures:
        workspace.board = lease.board
        return self._runners[lease.toolchain].run(workspace, lease.order)
