"""Arithmetic on a design's parameters, so that one `interface:` serves a whole sweep."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from ...hdl.description import Value
from ..basics import values
from ..basics.problems import describe, invalid, nearest

Expression = int | str

_RULE = "a whole number, or arithmetic on `params` with + - * / ( ) ceil() floor()"
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS = {"ceil": math.ceil, "floor": math.floor}


def read_expression(field: str, value: object) -> Expression:
    """Checks the form, which can be done before the parameters are known."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = values.text(field, value)
    try:
        _walk(ast.parse(text, mode="eval").body, lambda _: None)
    except (SyntaxError, ValueError):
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

    result = _walk(ast.parse(str(expression), mode="eval").body, value_of)
    if result is None or result.denominator != 1:
        raise invalid(field, expression, "does not come to a whole number", _RULE)
    if result.numerator not in choices:
        reason = "is not allowed" if isinstance(expression, int) else f"comes to {result}"
        raise invalid(field, expression, reason, describe(choices))
    return result.numerator


def _walk(node: ast.expr, value_of: Callable[[str], Fraction | None]) -> Fraction | None:
    """None stands for a value that is unknown or undefined."""
    match node:
        case ast.Constant(value=int(number)) if not isinstance(number, bool):
            return Fraction(number)
        case ast.Name(id=name):
            return value_of(name)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            first, second = _walk(left, value_of), _walk(right, value_of)
            if first is None or second is None or (isinstance(sign, ast.Div) and not second):
                return None
            return _OPERATORS[type(sign)](first, second)
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
            inner = _walk(argument, value_of)
            return None if inner is None else Fraction(_FUNCTIONS[name](inner))
        case _:
            raise ValueError(ast.dump(node))
