"""Tcl's `expr`, as far as constraint files use it: arithmetic, comparisons and a few functions."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any, ClassVar

from ..calculator import Calculator
from .source import ConstraintError, Source
from .tcl import Parser, Word

Operand = int | float | str

_LARGEST = 2**256
_LONGEST_NUMBER = 100
_DIGITS = r"0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_NUMBER = re.compile(_DIGITS, re.ASCII)
_SIGNED = re.compile(rf"\s*([+-]?)({_DIGITS})\s*", re.ASCII)
_TRUTH = re.compile(r"(?:true|false|yes|no|on|off)\b", re.IGNORECASE)
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_TEXT_COMPARISONS = {"eq": operator.eq, "ne": operator.ne}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": operator.mod}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "double": float,
    "int": math.trunc,
    "floor": lambda number: float(math.floor(number)),
    "ceil": lambda number: float(math.ceil(number)),
    "round": lambda number: int(math.copysign(math.floor(abs(number) + 0.5), number)),
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "pow": math.pow,
    "sqrt": math.sqrt,
}


def evaluate(expression: str, value_of: Callable[[Word], str]) -> str:
    """The value of an expression. Raises `ValueError` if it has none, or uses what is not here."""
    try:
        result = _TclCalculator(expression, value_of).result()
    except (ArithmeticError, TypeError, ConstraintError) as error:
        raise ValueError(expression) from error
    return str(_number(result) if _is_number(result) else result)


def is_true(value: Operand) -> bool:
    if isinstance(value, str) and _TRUTH.fullmatch(value):
        return value.lower() in ("true", "yes", "on")
    return _number(value) != 0


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*map(_number, operands))


class _TclCalculator(Calculator):
    functions: ClassVar = {name: _on_numbers(function) for name, function in _FUNCTIONS.items()}

    def __init__(self, expression: str, value_of: Callable[[Word], str]) -> None:
        self._parser, self._value_of = Parser(Source("", expression)), value_of
        super().__init__(self._parser)

    def operand(self) -> Operand | None:
        if word := self._parser.operand():
            return self._value_of(word)
        constant = self._parser.take(_NUMBER) or self._parser.take(_TRUTH)
        return constant[0] if constant else None

    def applied(self, sign: str, *operands: Operand) -> Operand:
        if sign == "?":
            return operands[1] if is_true(operands[0]) else operands[2]
        if len(operands) == 2:
            return _applied(sign, *operands)
        if sign == "!":
            return int(not is_true(operands[0]))
        return -_number(operands[0]) if sign == "-" else _number(operands[0])


def _is_number(value: Operand) -> bool:
    return not isinstance(value, str) or (len(value) <= _LONGEST_NUMBER and bool(_SIGNED.fullmatch(value)))


def _number(value: Operand) -> int | float:
    if not isinstance(value, str):
        return value
    if len(value) > _LONGEST_NUMBER or not (match := _SIGNED.fullmatch(value)):
        raise ValueError(value)
    sign, digits = match.groups()
    if digits.lower().startswith("0x"):
        return int(sign + digits, 16)
    if digits.isdecimal():
        # The tools embed Tcl 8, to which a leading zero means octal.
        return int(sign + digits, 8 if digits.startswith("0") else 10)
    return float(sign + digits)


def _applied(sign: str, left: Operand, right: Operand) -> Operand:
    if sign == "&&":
        return int(is_true(left) and is_true(right))
    if sign == "||":
        return int(is_true(left) or is_true(right))
    if sign in _TEXT_COMPARISONS:
        return int(_TEXT_COMPARISONS[sign](str(left), str(right)))
    if sign in _COMPARISONS:
        convert = _number if _is_number(left) and _is_number(right) else str
        return int(_COMPARISONS[sign](convert(left), convert(right)))
    result = _calculated(sign, _number(left), _number(right))
    if not abs(result) < _LARGEST:
        raise OverflowError
    return result


def _calculated(sign: str, left: float, right: float) -> int | float:
    whole = isinstance(left, int) and isinstance(right, int)
    if sign == "**":
        if abs(right) > _LARGEST.bit_length():
            raise OverflowError
        return int(left**right) if whole else math.pow(left, right)
    if sign == "%" and not whole:
        raise ValueError(sign)
    return left // right if sign == "/" and whole else _ARITHMETIC[sign](left, right)
