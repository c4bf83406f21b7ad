"""The one parser of arithmetic, for an `interface:` and for Tcl's `expr`. Each has its own numbers and operators."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

DEEPEST = 30

_SPACE = re.compile(r"\s*")
_FUNCTION = re.compile(r"([a-z]+)\s*\(")
_PREFIX = re.compile(r"[-+!(]")
_SIGN = re.compile(r"\s*(\*\*|[<>=!]=|&&|\|\||eq\b|ne\b|[-+*/%<>?])")
_COLON, _COMMA, _CLOSE, _END = (re.compile(rf"\s*{mark}") for mark in (":", ",", r"\)", r"\Z"))
# From the loosest to the tightest.
_LEVELS = ("?", "||", "&&", "== != eq ne", "< > <= >=", "+ -", "* / %", "**")
_LEVEL_OF = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}


class Scanner:
    """A place in a stretch of text."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        self._text, self.at, self._end = text, start, len(text) if end is None else end

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self.at, self._end):
            self.at = match.end()
        return match


class Calculator(ABC):
    """Works out one expression. Raises `ValueError` for other text, or for an operator or function that it lacks."""

    functions: ClassVar[Mapping[str, Callable[..., Any]]]

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner

    @abstractmethod
    def operand(self) -> Any:
        """Takes a number or a variable, and returns its value. None if neither comes next."""

    @abstractmethod
    def applied(self, sign: str, *operands: Any) -> Any:
        """The value of an operator: one operand for a prefix, and three for `?`."""

    def result(self) -> Any:
        value = self._value(0, 0)
        self._expect(_END)
        return value

    def _value(self, loosest: int, depth: int) -> Any:
        """Reads on for as long as the operators bind at least as tightly as the level `loosest`."""
        left = self._factor(depth)
        while sign := self.scanner.take(_SIGN):
            level = _LEVEL_OF[sign[1]]
            if level < loosest:
                self.scanner.at = sign.start()
                break
            if sign[1] == "?":
                if_true = self._value(0, depth + 1)
                self._expect(_COLON)
                left = self.applied("?", left, if_true, self._value(0, depth + 1))
            else:
                # Only powers group from the right.
                left = self.applied(sign[1], left, self._value(level if sign[1] == "**" else level + 1, depth + 1))
        return left

    def _factor(self, depth: int) -> Any:
        if depth > DEEPEST:
            raise ValueError("nested too deeply")
        self.scanner.take(_SPACE)
        if call := self.scanner.take(_FUNCTION):
            return self._call(call[1], depth)
        if (value := self.operand()) is not None:
            return value
        if (prefix := self._expect(_PREFIX)) != "(":
            return self.applied(prefix, self._factor(depth + 1))
        inner = self._value(0, depth + 1)
        self._expect(_CLOSE)
        return inner

    def _call(self, name: str, depth: int) -> Any:
        if name not in self.functions:
            raise ValueError(name)
        arguments = [self._value(0, depth + 1)]
        while self.scanner.take(_COMMA):
            arguments.append(self._value(0, depth + 1))
        self._expect(_CLOSE)
        return self.functions[name](*arguments)

    def _expect(self, pattern: re.Pattern[str]) -> str:
        if match := self.scanner.take(pattern):
            return match[0]
        raise ValueError(pattern.pattern)
