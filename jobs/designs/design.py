"""A design: RTL with its top module and all that it takes to read it."""

from collections.abc import Mapping
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from ...hdl.ports import CLOCK
from ...hdl.sources import TOP
from ..basics.digests import json_digest
from ..basics.names import Digest, Identifier, RelativePath
from .interface import Interface

# A stage finds a design's files under this folder of its workspace, where they cannot clash with its own.
FOLDER = "design"
VHDL_SUFFIXES = (".vhd", ".vhdl")


class Git(BaseModel):
    model_config = ConfigDict(frozen=True)

    url: str
    ref: str = "HEAD"
    path: str = Field(default="", description="The folder of the repository that the design's paths start from.")
    commit: str | None = Field(default=None, description="What `ref` was when the job was submitted.")


class BoardTest(BaseModel):
    """A trusted design's own way onto a board, in place of the harness."""

    model_config = ConfigDict(frozen=True)

    top: Identifier
    pins: str = Field(description="A constraint file in the format of the board's toolchain.")
    command: tuple[str, ...] = Field(description="Run in the design's folder once the board is programmed.")
    files: tuple[str, ...] = Field(default=(), description="Other files that the command needs.")


class Design(BaseModel):
    """As submitted, the lists may hold patterns. In a job they are paths, and `files` has exactly what is needed."""

    model_config = ConfigDict(frozen=True)

    name: str
    top: Identifier | None = Field(default=None, description="Null for a run that was imported without its sources.")
    clock: str | None = Field(default=None, description="The clock that ranks; needed where there are several.")
    sources: tuple[str, ...] = Field(default=(), description="Verilog, SystemVerilog or VHDL, in the order to read.")
    include_dirs: tuple[str, ...] = ()
    defines: dict[Identifier, str] = {}
    data: tuple[str, ...] = Field(default=(), description="Memory files and the like.")
    constraints: tuple[str, ...] = ()
    scripts: tuple[str, ...] = Field(default=(), description="Tcl and vendor IP, for trusted designs.")
    interface: Interface | None = None
    board_test: BoardTest | None = None
    git: Git | None = None
    files: dict[RelativePath, Digest] = Field(default={}, description="Each file by its SHA-256.")

    def __hash__(self) -> int:
        return hash(self.key)

    @cached_property
    def key(self) -> str:
        return json_digest(self.model_dump())

    @property
    def trusted(self) -> bool:
        """In a job, `git` is set only if the service took the files from a repository that its operator lists."""
        return self.git is not None

    @property
    def has_vhdl(self) -> bool:
        return any(path.lower().endswith(VHDL_SUFFIXES) for path in self.sources)

    def but(self, **changes: object) -> "Design":
        return Design.model_validate(dict(self) | changes)


def core_design(name: str, files: Mapping[str, str]) -> Design:
    """A built-in core, from the digests of its sources."""
    return Design(name=name, top=TOP, clock=CLOCK.name, sources=tuple(files), files=dict(files))
