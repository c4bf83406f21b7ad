"""What is read from a project file of any format, and the errors that name a place in one."""

from dataclasses import dataclass, field

from ....hdl.description import Value
from ...basics.problems import InvalidInputError, Problem, echo, refused


@dataclass(frozen=True)
class Project:
    """A design as its project file describes it. Paths are normalised and start from the tree's root, which is `.`."""

    sources: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: dict[str, str] = field(default_factory=dict)
    data: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    top: str | None = None
    part: str | None = None
    params: dict[str, Value] = field(default_factory=dict)
    # Sentences on what was left out or ignored.
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Place:
    """A project file, and a line of it where that is known."""

    path: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    def error(self, reason: str) -> InvalidInputError:
        return refused("design", f"{self}: {reason}.")


class OutsideTreeError(InvalidInputError):
    """A path leads out of the tree. It would not if the root were `levels` folders higher."""

    def __init__(self, place: Place, written: str, levels: int) -> None:
        folders = "1 folder" if levels == 1 else f"{levels} folders"
        message = f"{place}: {echo(written)} leads {folders} above the design's root."
        super().__init__(Problem(field="design", message=message))
        self.levels = levels
