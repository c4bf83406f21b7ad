"""Toolchains. Each module or folder here that exports `TOOLCHAIN` is one."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Protocol

from ...jobs.api.protocol import Identity
from ...jobs.stages.figures import Figures
from ...jobs.stages.orders import Order
from ..runtime.tools import Progress
from ..runtime.workspace import Workspace


class Toolchain(Protocol):
    """A stage finds its inputs in the workspace, and raises `StageError` where it cannot give figures."""

    @property
    def name(self) -> str: ...

    @property
    def optional(self) -> bool:
        """Most machines lack it, so only `doctor` mentions that."""
        ...

    def identities(self) -> list[Identity]:
        """What this machine can build for. Raises `StageError`, saying what to install, if the tools are missing."""
        ...

    def prepare(self, progress: Progress) -> None:
        """Any slow one-time work that nearly every job needs."""
        ...

    def run(self, workspace: Workspace, order: Order) -> Figures:
        """It is given only the orders of its own stages."""
        ...


@cache
def toolchains() -> dict[str, Toolchain]:
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {module.TOOLCHAIN.name: module.TOOLCHAIN for module in modules if hasattr(module, "TOOLCHAIN")}
