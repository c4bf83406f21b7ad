"""What runs the tasks of a stage. A package under `stages/` or `toolchains/` exports its own as `RUNNERS`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Protocol

from ...jobs.api.protocol import Identity, Lease
from ...jobs.catalogue.boards import AttachedBoard
from ...jobs.stages.outcomes import Figures
from .tools import Progress, digest_of
from .workspace import Workspace


class Runner(ABC):
    # A stage's `runner`, or the name of a toolchain.
    name: ClassVar[str]
    # Raise this when the same scripts give other figures, caveats or products, as after a fix to a reader of reports.
    # What is cached under the old number then runs again.
    revision: ClassVar[int] = 1

    @property
    def optional(self) -> bool:
        """Whether most machines lack it, so that only `doctor` mentions that."""
        return False

    @abstractmethod
    def identities(self) -> list[Identity]:
        """What this machine has of it. Raises `StageError`, saying what to install, if its tools are missing."""

    def prepare(self, progress: Progress) -> None:  # noqa: B027
        """Does any slow one-time work that nearly every job needs."""

    @abstractmethod
    def run(self, workspace: Workspace, order: Any) -> Figures:
        """Runs an order of its own stages on the files in the workspace. Raises `StageError` if it has no figures."""

    def identity(self, decides: Iterable[str], tools: Mapping[str, str], families: Sequence[str] = ()) -> Identity:
        """`decides` has the builds of the tools, and the scripts that they get for some fixed orders.

        None of our Python is in it, so the cache outlives every edit that leaves the scripts as they are.
        """
        digest = digest_of([self.name, str(self.revision), *decides])
        return Identity(toolchain=self.name, digest=digest, tools=dict(tools), families=list(families))


class Runners(Protocol):
    """All that one worker can run."""

    identities: list[Identity]
    boards: list[AttachedBoard]
    # For each runner that this machine cannot use: why, and how to get it.
    lacking: dict[str, str]

    def prepare(self, progress: Progress) -> None: ...

    def run(self, workspace: Workspace, lease: Lease) -> Figures: ...
