"""What a value in `params` means for the parameter or generic that it is given to.

YAML, a command line and a query give every value as text, so its meaning follows from the declaration and from its
spelling. Every flow sets a design's parameters from this one reading.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from ...hdl.description import Value
from ..basics.caveats import Caveat
from ..basics.problems import InvalidInputError, invalid
from .declarations import Declaration, Kind, declarations
from .outline import Unit

_TRUTH = {"true": True, "false": False}
_YAML_TRUTH = _TRUTH | {"yes": True, "on": True, "no": False, "off": False}
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16, "x": 16}
_LITERAL = re.compile(r"-?\d*'[sS]?[bodhBODH][\da-fA-FxXzZ_]+|'[01]|-?\d+\.\d+([eE][+-]?\d+)?|-?\d+[eE][+-]?\d+")
_BASED = re.compile(r"(?:(?P<width>\d{0,5})'|0)(?P<base>[bodhx])(?P<digits>[\da-f_]+)")
_MOST_BITS = 2**16


@dataclass(frozen=True)
class Bits:
    """A vector, or with `single` one VHDL bit."""

    digits: str
    single: bool = False


@dataclass(frozen=True)
class Literal:
    """A number as the language writes it, such as 8'hff or 1.5."""

    text: str


# A `str` is a string, or in VHDL also the value of an enumeration.
Setting = bool | int | str | Bits | Literal


def read_settings(top: Unit, params: Mapping[str, Value], contents: Mapping[str, bytes]) -> dict[str, Setting]:
    """The settings by declared name. Raises `InvalidInputError` for a value that does not suit, or is ambiguous."""
    declared = declarations(top, params, contents)
    return {declared[name].name: _Reading(name, value, declared[name]).setting() for name, value in params.items()}


def parameter_caveats(top: Unit, params: Mapping[str, Value], contents: Mapping[str, bytes]) -> Iterator[Caveat]:
    """A caveat for each decimal number that may have been meant as bits, with some left out."""
    for name, declared in declarations(top, params, contents).items():
        digits = str(params[name])
        if declared.written_in_bits and re.fullmatch("1[01]+", digits) and len(digits) != declared.width:
            yield Caveat(
                kind="ambiguous_parameter",
                message=f"params.{name} is taken as the decimal number {digits}. If it is bits, give all of them.",
            )


def verilog_literal(setting: Setting) -> str:
    if isinstance(setting, Bits):
        return f"{len(setting.digits)}'b{setting.digits}"
    if isinstance(setting, Literal):
        return setting.text
    if isinstance(setting, str):
        return f'"{setting}"'
    if abs(setting) < 2**31:
        return str(int(setting))
    return f"{setting.bit_length()}'h{setting:x}" if setting > 0 else f"-{setting.bit_length() + 1}'sh{-setting:x}"


def macro_value(value: str, paths: Iterable[str], place_of: Callable[[str], str] = str) -> str:
    """The text of a macro from `defines`. The name of one of the design's files is a string, and no value means 1."""
    is_file = "." in value and any(path.endswith(value) for path in paths)
    return verilog_literal(place_of(value)) if is_file else value or "1"


def vhdl_literal(setting: Setting) -> str:
    """The setting as GHDL's -g takes it."""
    if isinstance(setting, Bits):
        return f"'{setting.digits}'" if setting.single else setting.digits
    if isinstance(setting, Literal):
        return setting.text
    return setting if isinstance(setting, str) else str(setting).lower()


@dataclass(frozen=True)
class _Reading:
    name: str
    value: Value
    declared: Declaration

    @property
    def text(self) -> str:
        return str(self.value).lower() if isinstance(self.value, bool) else str(self.value)

    def setting(self) -> Setting:
        kind = self.declared.kind
        if self.text.startswith('"') and not self.declared.vhdl:
            return self.text.strip('"')
        if kind == Kind.STRING:
            return self._string()
        if kind in (Kind.BOOLEAN, Kind.BIT):
            return self._truth()
        if kind == Kind.VECTOR:
            return self._vector()
        if kind in (Kind.INTEGER, Kind.REAL):
            return self._number()
        return self._by_spelling()

    def _refused(self, reason: str, allowed: str) -> InvalidInputError:
        return invalid(f"params.{self.name}", self.value, reason, allowed)

    def _unsuited(self, allowed: str) -> InvalidInputError:
        return self._refused(f"does not suit {self.declared}", allowed)

    def _ambiguous(self, other: str) -> InvalidInputError:
        return self._refused(f"is ambiguous for {self.declared}", f"{other}, or '\"{self.text}\"' for that string")

    def _string(self) -> Setting:
        """The value as a string. A number has lost its spelling, and a truth value's case may be only YAML's habit."""
        default, typed = self.declared.default.strip('"'), self.declared.is_typed
        if isinstance(self.value, bool) and default.lower() in _TRUTH and not default.islower():
            raise self._ambiguous(self.text.upper() if default.isupper() else self.text.title())
        numeric = type(self.value) is int or _LITERAL.fullmatch(self.text)
        if numeric and default.lower().startswith("0x"):
            raise self._refused(
                f"is read as a number, and {self.declared} is a string", f"a string, as in '\"{default}\"'"
            )
        if numeric and not typed and not re.fullmatch(r"-?[\d.]+", default):
            # Verilog takes a number in place of such a string, and a literal can mean nothing else.
            if "'" in self.text:
                return Literal(self.text)
            raise self._ambiguous("a literal such as 32'd5 for a number")
        return self.text.strip('"')

    def _truth(self) -> Setting:
        word = re.sub(r"""^1?'b|['"]""", "", self.text.lower())
        if (truth := (_YAML_TRUTH | {"1": True, "0": False}).get(word)) is None:
            raise self._unsuited("true, false, 1 or 0")
        return truth if self.declared.kind == Kind.BOOLEAN else Bits(str(int(truth)), single=True)

    def _vector(self) -> Setting:
        """The value as a vector. Digits are bits if there is one for each, since so long a number would not fit."""
        width, digits = self.declared.width, self.text.strip('"').replace("_", "")
        if re.fullmatch("[01]+", digits):
            marked = self.text.startswith('"') or (digits.startswith("0") and len(digits) > 1)
            if len(digits) == width or (marked and not width):
                return Bits(digits)
            if marked and int(digits) > 1:
                raise self._refused(f"has {len(digits)} bits, and {self.declared} has {width}", "a digit for each bit")
            if not width and len(digits) > 1 and self.declared.written_in_bits:
                raise self._refused("may be bits or a decimal number", "a literal with its width, as in 8'hff")
        if self.declared.vhdl:
            return self._vhdl_vector()
        return self._fitting(self._by_spelling()) if self.declared.is_typed else self._by_spelling()

    def _vhdl_vector(self) -> Bits:
        based = _BASED.fullmatch(self.text.lower())
        own_width = int(based["width"] or 0) if based else 0
        number, width = _whole_number(self.text), self.declared.width or own_width
        fits = number is not None and 0 < width <= _MOST_BITS and -(2 ** (width - 1)) <= number < 2**width
        if number is None or not fits or own_width not in (0, width):
            raise self._unsuited("all its bits, or a number that fits, with its width as in 8'hff")
        return Bits(f"{number % 2**width:0{width}b}")

    def _number(self) -> Setting:
        if not self.declared.vhdl and _LITERAL.fullmatch(self.text):
            return Literal(self.text)
        number = _YAML_TRUTH.get(self.text.lower(), _whole_number(self.text))
        if self.declared.kind == Kind.REAL and (number is not None or _LITERAL.fullmatch(self.text)):
            return Literal(self.text if number is None else f"{int(number)}.0")
        if number is None:
            raise self._unsuited("a whole number")
        return self._fitting(int(number))

    def _fitting(self, setting: Setting) -> Setting:
        """Refuses a number that is too wide, whose upper bits Verilog would drop without a word."""
        width = self.declared.width
        if isinstance(setting, int) and width and (setting if setting >= 0 else ~setting * 2).bit_length() > width:
            raise self._refused(f"does not fit {self.declared}", f"a number of at most {width} bits")
        return setting

    def _by_spelling(self) -> Setting:
        """The value as it is spelt, where the declaration does not tell a number from a string."""
        text, declared = self.text, self.declared
        if isinstance(self.value, int):
            return self.value
        if _LITERAL.fullmatch(text):
            return Literal(text)
        if re.fullmatch("0[01_]+", text) and int(text.replace("_", "")) > 1:
            raise self._ambiguous(f"{len(text.replace('_', ''))}'b{text} for bits, {text.lstrip('0_')} for a number")
        if (number := _whole_number(text)) is not None:
            return number
        if declared.vhdl:
            return _TRUTH.get(text.lower(), text.strip('"'))
        return self._word()

    def _word(self) -> Setting:
        """A word as a truth value or a string. Verilog makes a number of any string, so one in doubt is refused."""
        text, declared = self.text, self.declared
        if (truth := _YAML_TRUTH.get(text.lower())) is not None:
            as_string = declared.has_string(text) or declared.has_string(_opposite(text))
            if declared.is_numeric and not as_string:
                return truth
            if as_string and not declared.is_numeric:
                return text
            raise self._ambiguous(f"{int(truth)} for the number")
        if declared.is_numeric and not declared.has_string(text) and not re.search("[./]", text):
            raise self._ambiguous("a number such as 255, 0xff or 8'hff")
        return text


def _opposite(word: str) -> str:
    """The other truth value, in the same case."""
    pairs = {"true": "false", "yes": "no", "on": "off"}
    other = (pairs | {no: yes for yes, no in pairs.items()})[word.lower()]
    if word.isupper():
        return other.upper()
    return other.title() if word.istitle() else other


def _whole_number(text: str) -> int | None:
    based = _BASED.fullmatch(text.lower())
    digits, base = (based["digits"], _BASES[based["base"]]) if based else (text, 10)
    try:
        return int(digits.replace("_", ""), base)
    except ValueError:
        return None
