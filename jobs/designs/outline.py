"""What RTL declares and refers to. No macro is expanded for it, so the tools have the last word."""

import re
from dataclasses import dataclass, field

from .design import VHDL_SUFFIXES

_VERILOG_SKIPPED = re.compile(r'"(?:\\.|[^"\\\n])*"|\\\S+|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_VHDL_SKIPPED = re.compile(r"\"[^\"\n]*\"|(?<![\w)])'.'|\\[^\\\n]*\\|--[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Parameter:
    type: str
    default: str


@dataclass(frozen=True)
class Instance:
    module: str
    parameters: tuple[str, ...] = ()
    ports: tuple[str, ...] = ()


@dataclass(frozen=True)
class Repair:
    """Text that takes the place of some of a file's, so that our readers take an idiom as a vendor's tool does."""

    idiom: str
    start: int
    end: int
    text: str


@dataclass
class Unit:
    """A module, interface or package; or an entity, a package, or the body of either. VHDL names are in lower case."""

    name: str
    kind: str
    path: str
    has_ports: bool = False
    parameters: dict[str, Parameter] = field(default_factory=dict)
    instances: list[Instance] = field(default_factory=list)
    # Of an entity, the mode of each port.
    modes: dict[str, str] = field(default_factory=dict)
    # Of a module, the ports that are one SystemVerilog interface, each with the name of that.
    interfaces: dict[str, str] = field(default_factory=dict)
    words: set[str] = field(default_factory=set)

    @property
    def vhdl(self) -> bool:
        return is_vhdl(self.path)


@dataclass
class Outline:
    units: list[Unit] = field(default_factory=list)
    # By path.
    repairs: dict[str, list[Repair]] = field(default_factory=dict)


def is_vhdl(path: str) -> bool:
    return path.lower().endswith(VHDL_SUFFIXES)


def code_of(path: str, content: bytes) -> str:
    """The text with blanks for its comments, so that every offset and line number still holds."""

    def blanked(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[0]) if match[0].startswith(("//", "/*", "--")) else match[0]

    return (_VHDL_SKIPPED if is_vhdl(path) else _VERILOG_SKIPPED).sub(blanked, content.decode("latin-1"))


def find_module(units: list[Unit], name: str, any_case: bool = False) -> Unit | None:
    modules = [unit for unit in units if unit.kind == "module"]
    alike = (unit for unit in modules if (unit.vhdl or any_case) and unit.name.lower() == name.lower())
    return next((unit for unit in modules if unit.name == name), None) or next(alike, None)
