"""How an `interface:` names a port, a part of one, or its inverse, and the constants that a port may take."""

import re
from dataclasses import dataclass
from typing import Annotated

from ..basics import values
from ..basics.blocks import Typed
from ..basics.problems import invalid
from .expressions import Expression, read_expression

NEGATIVE_INVERSE, INVERSE = "-1/p", "1/p"

_SIGNAL = re.compile(r"(not +|[~!] *)?([A-Za-z_][A-Za-z0-9_]*) *(?:\[([^]:]+)(?::([^]:]+))?\])?")
_POWER = re.compile(r"(?:r(?:\^(\d))?|2\^(.+?)) +mod +p", re.IGNORECASE)
_CONSTANTS = f"{NEGATIVE_INVERSE}, {INVERSE}, R mod p, R^2 mod p, or 2^E mod p with any exponent E"


@dataclass(frozen=True)
class Signal:
    port: str
    # The highest and the lowest bit, counted from 0; None for the whole port.
    bits: tuple[Expression, Expression] | None
    inverted: bool

    def __str__(self) -> str:
        bits = f"[{self.bits[0]}:{self.bits[1]}]" if self.bits else ""
        return f"not {self.port}{bits}" if self.inverted else self.port + bits


def read_signal(field: str, value: object) -> Signal:
    match = _SIGNAL.fullmatch(values.text(field, value))
    if not match:
        raise invalid(field, value, "does not name a port", "a port, a part such as data[63:32], or `not` and a port")
    inverted, port, high, low = match.groups()
    bits = (read_expression(field, high), read_expression(field, low or high)) if high else None
    return Signal(port, bits, bool(inverted))


def read_constant(field: str, value: object) -> str:
    """What a port is to be given, such as `R^2 mod p`, in the one spelling that a spec holds."""
    text = values.text(field, value).replace("**", "^")
    inverse = text.replace(" ", "").lower().replace("p^-1", INVERSE)
    if inverse in (NEGATIVE_INVERSE, INVERSE):
        return inverse
    if not (match := _POWER.fullmatch(text)):
        raise invalid(field, value, "is not a constant that we can compute", _CONSTANTS)
    return f"2^{read_expression(field, match[2])} mod p" if match[2] else f"R^{match[1] or 1} mod p"


def exponent_of(constant: str, r_exponent: int) -> str | None:
    """The E of a constant that is 2^E mod p."""
    match = _POWER.fullmatch(constant)
    return match and (match[2] or f"{match[1]} * {r_exponent}")


def _read_control(field: str, value: object) -> str:
    return str(read_signal(field, value))


def read_data(field: str, value: object) -> str:
    if (signal := read_signal(field, value)).inverted:
        raise invalid(field, value, "is inverted, which only a control can be")
    return str(signal)


def read_level(field: str, value: object) -> int:
    """A number that an input is given."""
    text = str(value).strip().lower()
    if re.fullmatch("0x[0-9a-f]{1,13}|0b[01]{1,52}", text):
        return int(text, 0)
    return values.integer(field, {"true": 1, "false": 0}.get(text, value), range(2**53))


Data = Annotated[str, Typed(read_data)]
Control = Annotated[str | None, Typed(_read_control)]
