"""Toolchains. Each module or folder here that exports `TOOLCHAIN` is one."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Protocol

from ...jobs.figures import Placement, Synthesis
from ...jobs.protocol import Identity, PlacementOrder, SynthesisOrder
from ..tools import Progress
from ..workspace import Workspace


class Toolchain(Protocol):
    """A stage finds its inputs in the workspace, and raises `StageError` where it cannot give figures."""

    name: str

    def identities(self) -> list[Identity]:
        """What this machine can build for. Raises `StageError`, saying what to install, if the tools are missing."""
        ...

    def prepare(self, progress: Progress) -> None:
        """Any slow one-time work that nearly every job needs."""
        ...

    def synthesise(self, workspace: Workspace, order: SynthesisOrder) -> Synthesis:
        """Leaves the netlist in the workspace, as `NETLIST`."""
        ...

    def place(self, workspace: Workspace, order: PlacementOrder) -> Placement: ...


@cache
def toolchains() -> dict[str, Toolchain]:
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {module.TOOLCHAIN.name: module.TOOLCHAIN for module in modules if hasattr(module, "TOOLCHAIN")}
