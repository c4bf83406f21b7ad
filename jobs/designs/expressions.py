"""Arithmetic on a design's parameters, so that one `interface:` serves a whole sweep."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import ClassVar

from ...hdl.description import Value
from ..basics import values
from ..basics.problems import describe, echo, invalid, nearest
from .calculator import Calculator, Scanner

Expression = int | str

_RULE = "a whole number, or arithmetic on `params` with + - * / ( ) ceil() floor()"
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_WORD = re.compile(r"\w+")


def read_expression(field: str, value: object) -> Expression:
    """Checks the form, which can be done before the parameters are known."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = values.text(field, value)
    try:
        _ExactCalculator(text, lambda _: Fraction(1)).result()
    except (TypeError, ValueError):
        raise invalid(field, value, "is not allowed", _RULE) from None
    return int(text) if text.isascii() and text.isdigit() else text


def evaluate(field: str, expression: Expression, params: Mapping[str, Value], choices: range) -> int:
    def value_of(name: str) -> Fraction:
        value = params.get(name)
        if isinstance(value, str) and re.fullmatch(r"0+(1|\d*[2-9]\d*)?|(?i:true|false)", value):
            # These keep their spelling for a parameter that is a string, and as numbers they can mean only one.
            value = int(value) if value.isdecimal() else value.lower() == "true"
        if not isinstance(value, int):
            numbers = [known for known, item in params.items() if isinstance(item, int)]
            reason = f"uses {name}, which `params` does not give as a number"
            raise invalid(field, expression, reason, describe(numbers), nearest(name, numbers))
        return Fraction(value)

    calculator = _ExactCalculator(str(expression), value_of)
    result = calculator.result()
    if calculator.divided_by_zero or result.denominator != 1:
        raise invalid(field, expression, "does not come to a whole number", _RULE)
    if result.numerator not in choices:
        reason = "is not allowed" if isinstance(expression, int) else f"comes to {echo(result.numerator)}"
        raise invalid(field, expression, reason, describe(choices))
    return result.numerator


class _ExactCalculator(Calculator):
    """Calculates in fractions, so that only `ceil` and `floor` round."""

    functions: ClassVar = {"ceil": lambda x: Fraction(math.ceil(x)), "floor": lambda x: Fraction(math.floor(x))}

    def __init__(self, text: str, value_of: Callable[[str], Fraction]) -> None:
        super().__init__(Scanner(text))
        self._value_of = value_of
        self.divided_by_zero = False

    def operand(self) -> Fraction | None:
        if not (word := self.scanner.take(_WORD)):
            return None
        return self._value_of(word[0]) if word[0].isidentifier() else Fraction(int(word[0], 0))

    def applied(self, sign: str, *operands: Fraction) -> Fraction:
        if sign not in _OPERATORS or len(operands) != 2:
            raise ValueError(sign)
        if sign == "/" and not operands[1]:
            self.divided_by_zero = True
            return Fraction(0)
        return _OPERATORS[sign](*operands)
