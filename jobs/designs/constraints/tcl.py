"""Tcl's syntax: splits a script into commands, and their words into text, variables and nested commands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..calculator import DEEPEST, Scanner
from .source import Source

_BETWEEN_COMMANDS = re.compile(r"[ \t\n\v\f;]*")
_GAP = re.compile(r"(?:[ \t\v\f]|\\\n)*")
_COMMENT = re.compile(r"#(?:[^\\\n]|\\.?)*+", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:\{([^}\n]{0,200})\}|((?:\w|::)+(?:\([^()\n]{0,200}\))?))", re.ASCII)
# The vendors' tools leave a bus index such as [3] or [*] as it stands, where Tcl alone would run it.
_INDEX = re.compile(r"\[[\d*:]+\]", re.ASCII)
_ESCAPE = re.compile(r"\\(?:\n[ \t]*|x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|[0-3][0-7]{2}|[0-7]{1,2}|.|\Z)", re.DOTALL)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ORDINARY = re.compile(r'[^\s;"$\[\]\\]+|.', re.DOTALL)
_QUOTE = re.compile('"')
_END_OF_WORD = re.compile(r"[ \t\n\v\f;]|\\\n|\Z")
_END_OF_NESTED_WORD = re.compile(r"[ \t\n\v\f;\]]|\\\n|\Z")
_ELEMENT = re.compile(r'"(?P<quoted>(?:[^"\\]|\\.)*+)"|(?P<bare>(?:[^\s\\]|\\.?)++)', re.DOTALL | re.ASCII)
_SPACE = re.compile(r"\s*", re.ASCII)


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Nested:
    """Commands in square brackets, which stand for the result of the last."""

    commands: tuple["Command", ...]


Part = str | Variable | Nested


@dataclass(frozen=True)
class Word:
    parts: tuple[Part, ...]
    start: int
    end: int
    # It follows {*}, so each element of its value is a word.
    expanded: bool = False


@dataclass(frozen=True)
class Command:
    """A command and its place in the text. A comment is one without words."""

    words: tuple[Word, ...]
    start: int
    end: int


class Parser(Scanner):
    """Reads a stretch of a file. Raises `ConstraintError` where Tcl would find a fault of syntax."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        super().__init__(source.text, start, end)
        self._source = source

    def commands(self, depth: int = 0) -> Iterator[Command]:
        while True:
            self.take(_BETWEEN_COMMANDS)
            start = self.at
            self.take(_GAP)
            if self.at == self._end or (depth and self._sees("]")):
                return
            if self.take(_COMMENT):
                yield Command((), start, self.at)
                continue
            words: list[Word] = []
            while self.at < self._end and self._text[self.at] not in ("\n;]" if depth else "\n;"):
                words.append(self._word(depth))
                self.take(_GAP)
            if words:
                yield Command(tuple(words), start, self.at)

    def operand(self) -> Word | None:
        """A variable, nested commands or a string, if one of those comes next in an expression."""
        start = self.at
        if self._sees("$") or self._sees("["):
            return Word((self._part(0),), start, self.at)
        parts = self._enclosed(0)
        return None if parts is None else Word(parts, start, self.at)

    def _sees(self, text: str) -> bool:
        return self._text.startswith(text, self.at, self._end)

    def _word(self, depth: int) -> Word:
        start, ending = self.at, _END_OF_NESTED_WORD if depth else _END_OF_WORD
        expanded = self._sees("{*}") and not ending.match(self._text, start + 3, self._end)
        if expanded:
            self.at += 3
        parts = self._enclosed(depth)
        if parts is None:
            parts = self._parts_until(ending, depth)
        elif not ending.match(self._text, self.at, self._end):
            ahead = self._text[self.at : self.at + 20].partition("\n")[0]
            raise self._source.error(self.at, f"the text {ahead!r} right after a closing quote or brace")
        return Word(parts, start, self.at, expanded)

    def _enclosed(self, depth: int) -> tuple[Part, ...] | None:
        start = self.at
        if self._sees("{"):
            if (end := _after_braces(self._text, start, self._end)) is None:
                raise self._source.error(start, "a { without its }")
            self.at = end
            return (_ESCAPE.sub(_joined_line, self._text[start + 1 : end - 1]),)
        if not self.take(_QUOTE):
            return None
        parts = self._parts_until(_QUOTE, depth)
        if not self.take(_QUOTE):
            raise self._source.error(start, 'a " without its closing "')
        return parts

    def _parts_until(self, ending: re.Pattern[str], depth: int) -> tuple[Part, ...]:
        parts: list[Part] = []
        while self.at < self._end and not ending.match(self._text, self.at, self._end):
            parts.append(self._part(depth))
        return tuple(parts)

    def _part(self, depth: int) -> Part:
        start = self.at
        if variable := self.take(_VARIABLE):
            return Variable(variable[2] or variable[1])
        if escape := self.take(_ESCAPE):
            return _unescaped(escape)
        if index := self.take(_INDEX):
            return index[0]
        if not self._sees("["):
            self.take(_ORDINARY)
            return self._text[start : self.at]
        if depth == DEEPEST:
            raise self._source.error(start, f"commands that are nested more than {DEEPEST} deep")
        self.at += 1
        commands = tuple(self.commands(depth + 1))
        if not self._sees("]"):
            raise self._source.error(start, "a [ without its ]")
        self.at += 1
        return Nested(commands)


def split_list(text: str) -> list[str]:
    """The elements of a Tcl list. Raises `ValueError` for a brace that is not closed."""
    elements: list[str] = []
    at = _after_space(text, 0)
    while element := _ELEMENT.match(text, at):
        if text[at] != "{":
            elements.append(_ESCAPE.sub(_unescaped, element["bare"] or element["quoted"]))
            at = _after_space(text, element.end())
        elif end := _after_braces(text, at, len(text)):
            elements.append(text[at + 1 : end - 1])
            at = _after_space(text, end)
        else:
            raise ValueError("a list has a { without its }")
    return elements


def join_list(elements: list[str]) -> str:
    """A text that `split_list` takes apart into these."""
    escaped = (re.sub(r'[ \t\v\f\r{}"\\]', r"\\\g<0>", element).replace("\n", "\\n") for element in elements)
    return " ".join(element or "{}" for element in escaped)


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _after_braces(text: str, start: int, end: int) -> int | None:
    depth = 0
    for match in _BRACE.finditer(text, start, end):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if not depth:
            return match.end()
    return None


def _joined_line(escape: re.Match[str]) -> str:
    """The one substitution that is made between braces."""
    return " " if escape[0].startswith("\\\n") else escape[0]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[0][1:]
    if code.startswith("\n"):
        return " "
    if len(code) > 1 and code[0] in "xu":
        return chr(int(code[1:], 16)).encode(errors="replace").decode()
    if code and code[0] in "01234567":
        return chr(int(code, 8))
    return _CONTROLS.get(code, code or "\\")
