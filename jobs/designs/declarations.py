"""The type of a top module's parameter or generic, as far as the text of its declaration shows it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from ...hdl.description import Value
from ..basics.problems import InvalidInputError
from .expressions import evaluate, read_expression
from .outline import Parameter, Unit, code_of, is_vhdl

_BOUNDS = range(-(2**31), 2**31)
_INTEGER_BITS = {"byte": 8, "shortint": 16, "int": 32, "integer": 32, "longint": 64, "time": 64}
_SUBTYPE = re.compile(r"\bsubtype\s+(\w+)\s+is\s+([^;]{1,200});")
_DEEPEST_SUBTYPE = 10


class Kind(Enum):
    STRING = auto()
    BOOLEAN = auto()
    # One bit of VHDL.
    BIT = auto()
    VECTOR = auto()
    INTEGER = auto()
    REAL = auto()
    # A Verilog parameter without a type, or a type of the design's own.
    OTHER = auto()


_VHDL_KINDS = {
    "string": Kind.STRING,
    "boolean": Kind.BOOLEAN,
    "real": Kind.REAL,
    **dict.fromkeys(("bit", "std_logic", "std_ulogic"), Kind.BIT),
    **dict.fromkeys(("integer", "natural", "positive"), Kind.INTEGER),
    **dict.fromkeys(("bit_vector", "std_logic_vector", "std_ulogic_vector", "signed", "unsigned"), Kind.VECTOR),
}


@dataclass(frozen=True)
class Declaration:
    name: str
    type: str
    default: str
    kind: Kind
    # In bits, where that is known.
    width: int | None
    vhdl: bool
    # The text of the design's Verilog.
    code: str

    def __str__(self) -> str:
        typed = f"{self.name} : {self.type}" if self.vhdl else f"{self.type} {self.name}".lstrip()
        if self.default and not self.is_typed:
            typed += f" = {self.default}"
        return f"`{typed}`"[:120]

    @property
    def is_typed(self) -> bool:
        """Whether its type fixes its kind. A Verilog string is also a vector, unless its type is `string`."""
        return bool(self.type) and (self.vhdl or self.kind != Kind.STRING or self.type == "string")

    @property
    def is_numeric(self) -> bool:
        return re.match(r"[-\d'{$]", self.default) is not None or (self.kind == Kind.VECTOR and not self.default)

    @property
    def written_in_bits(self) -> bool:
        return self.kind == Kind.VECTOR and (self.vhdl or "'b" in self.default.lower())

    def has_string(self, text: str) -> bool:
        return f'"{text}"' in self.code


def declarations(top: Unit, params: Mapping[str, Value], contents: Mapping[str, bytes]) -> dict[str, Declaration]:
    """The declaration of each name in `params`. Nothing is known of one that a macro declares."""
    fold = str.lower if top.vhdl else str
    spelt = {fold(name): name for name in top.parameters}
    numbers = _numbers(top, params)
    code = "\n".join(code_of(path, text) for path, text in contents.items() if params and is_vhdl(path) == top.vhdl)
    subtypes = dict(_SUBTYPE.findall(code.lower())) if top.vhdl else {}
    found = {}
    for given in params:
        name = spelt.get(fold(given), given)
        declared = top.parameters.get(name, Parameter("", ""))
        kind, width = _vhdl_type(declared, numbers, subtypes) if top.vhdl else _verilog_type(declared, numbers)
        found[given] = Declaration(name, declared.type, declared.default, kind, width, top.vhdl, code)
    return found


def _numbers(top: Unit, params: Mapping[str, Value]) -> dict[str, Value]:
    """The parameters that are known to be numbers, on which another's width may depend."""
    fold = str.lower if top.vhdl else str
    given = {fold(name): value for name, value in params.items()}
    numbers: dict[str, Value] = {}
    for name, declared in top.parameters.items():
        number = _worked_out(fold(str(given.get(fold(name), declared.default))), numbers)
        if number is not None:
            numbers[fold(name)] = number
    return numbers


def _worked_out(expression: str, numbers: Mapping[str, Value]) -> int | None:
    with suppress(InvalidInputError):
        return evaluate("", read_expression("", expression), numbers, _BOUNDS)
    return None


def _width(bounds: re.Match[str] | None, numbers: Mapping[str, Value]) -> int | None:
    left, right = (_worked_out(bound, numbers) for bound in bounds.groups()) if bounds else (None, None)
    return None if left is None or right is None else abs(left - right) + 1


def _vhdl_type(
    declared: Parameter, numbers: Mapping[str, Value], subtypes: Mapping[str, str]
) -> tuple[Kind, int | None]:
    text, width = declared.type.lower().removeprefix("in "), None
    for _ in range(_DEEPEST_SUBTYPE):
        mark = re.split(r"[\s(]", text, maxsplit=1)[0].rpartition(".")[2]
        width = width or _width(re.search(r"\((.{1,200})\s(?:downto|to)\s(.{1,200})\)", text[:500]), numbers)
        if mark not in subtypes:
            kind = _VHDL_KINDS.get(mark, Kind.OTHER)
            return kind, width if kind == Kind.VECTOR else None
        text = subtypes[mark]
    return Kind.OTHER, None


def _verilog_type(declared: Parameter, numbers: Mapping[str, Value]) -> tuple[Kind, int | None]:
    words = re.findall(r"\w+", declared.type.partition("[")[0])
    mark = words[0] if words else ""
    if mark == "string" or declared.default.startswith('"'):
        return Kind.STRING, None
    if "[" in declared.type:
        plain = mark in ("", "bit", "logic", "reg", "signed", "unsigned")
        bounds = re.fullmatch(r"[\w\s]*\[([^:\[\]]+):([^:\[\]]+)\]", declared.type)
        return Kind.VECTOR, _width(bounds, numbers) if plain else None
    if mark in ("bit", "logic", "reg"):
        return Kind.VECTOR, 1
    if mark in _INTEGER_BITS:
        return Kind.INTEGER, _INTEGER_BITS[mark]
    if mark in ("real", "shortreal", "realtime"):
        return Kind.REAL, None
    # Without a type, a default such as 8'b0 says how many digits would be bits.
    sized = None if mark else re.match(r"(\d{1,5})\s*'[bB]", declared.default)
    return (Kind.VECTOR, int(sized[1])) if sized else (Kind.OTHER, None)
