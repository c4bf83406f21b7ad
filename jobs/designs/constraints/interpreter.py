"""Follows a Tcl script's variables, lists, conditions and loops. It runs nothing, and opens no file."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..calculator import DEEPEST
from . import arithmetic
from .source import ConstraintError, Place, Source
from .tcl import Command, Nested, Parser, Part, Variable, Word, join_list, split_list

LONGEST_VALUE = 100_000
# A file may take this many steps for each of its characters, and the spare ones. Only loops come near that.
_STEPS_PER_CHARACTER, _SPARE_STEPS = 20, 2_000_000
_COMMAND_STEPS = 20


@dataclass(frozen=True)
class Item:
    """One of the things that a query of the design finds. The kind `name` is a bare word in a list of those."""

    kind: str
    name: str


# None is a value that could not be worked out.
Value = str | tuple[Item, ...] | None


def items_of(value: Value) -> tuple[Item, ...]:
    """The value as a list. Raises `ValueError` if it is unknown, or is none."""
    if value is None:
        raise ValueError("unknown")
    return tuple(Item("name", name) for name in split_list(value)) if isinstance(value, str) else value


def text_of(value: Value) -> str:
    """The value as text. Raises `ValueError` if it is unknown, or a query gave it."""
    if not isinstance(value, str):
        raise ValueError("unknown")
    return value


class Interpreter(ABC):
    """Tcl's own commands. A subclass adds those of a tool."""

    def __init__(self) -> None:
        self._variables: dict[str, Value] = {}
        self._source, self._steps, self._depth = Source("", ""), 0, 0
        # Whether it is not known if the commands at hand would run.
        self.in_doubt = False

    @abstractmethod
    def call(self, name: str, arguments: list[Value], place: Place) -> Value:
        """Any other command. Raises `LookupError` for one that is not known, `ValueError` for unknown arguments."""

    @abstractmethod
    def followed(self, name: str, place: Place) -> None:
        """Notes a condition or a loop."""

    @abstractmethod
    def not_followed(self, name: str, place: Place) -> None: ...

    def run(self, source: Source) -> None:
        """Follows one file. Variables are kept for the next, as in a tool."""
        self._source, self._steps = source, _STEPS_PER_CHARACTER * len(source.text) + _SPARE_STEPS
        self._commands(Parser(source).commands())

    def _commands(self, commands: Iterable[Command], place: Place | None = None) -> Value:
        """The value of the last of these commands. `place` is that of the `expr` in which they stand, if any."""
        result: Value = ""
        for command in commands:
            if command.words:
                result = self._command(command, place or self._source.place(command.start, command.end), bool(place))
        return result

    def _command(self, command: Command, place: Place, in_expression: bool) -> Value:
        self._spend(_COMMAND_STEPS, place)
        if self._depth == DEEPEST:
            raise ConstraintError(place, f"commands that are nested more than {DEEPEST} deep")
        self._depth += 1
        name = "a command"
        # The words of an expression are not text of the file, so a body among them cannot be read from there.
        words = () if in_expression else command.words[1:]
        try:
            first, *arguments = self._arguments(command, place, in_expression)
            name = text_of(first)
            return self._applied(name, arguments, words, place)
        except LookupError:
            self.not_followed(name, place)
            self._skim(words)
        except ValueError:
            self.not_followed(name, place)
        finally:
            self._depth -= 1
        return None

    def _spend(self, steps: int, place: Place) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise ConstraintError(place, "its loops and variables come to too much work for a constraint file")

    def _arguments(self, command: Command, place: Place, in_expression: bool) -> list[Value]:
        arguments: list[Value] = []
        for word in command.words:
            value = self._value(word, place, in_expression)
            arguments += _elements(value) if word.expanded else [value]
        return arguments

    def _value(self, word: Word, place: Place, in_expression: bool) -> Value:
        values = [self._part(part, place, in_expression) for part in word.parts]
        if len(values) == 1:
            return values[0]
        texts = [value for value in values if isinstance(value, str)]
        return "".join(texts) if len(texts) == len(values) else None

    def _part(self, part: Part, place: Place, in_expression: bool) -> Value:
        if isinstance(part, Nested):
            value = self._commands(part.commands, place if in_expression else None)
        else:
            value = self._variables.get(part.name.removeprefix("::")) if isinstance(part, Variable) else part
        self._spend(len(value or ""), place)
        return value

    def _applied(self, name: str, arguments: list[Value], words: Sequence[Word], place: Place) -> Value:
        match name, arguments:
            case "set", [str(variable)]:
                return self._variables.get(variable.removeprefix("::"))
            case "set", [str(variable), value]:
                return self._set(variable, value)
            case "expr", _:
                return self._expression(arguments, place)
            case "list" | "concat", _:
                return _list(arguments, flat=name == "concat")
            case "llength", [str(text)]:
                return str(len(split_list(text)))
            case "lindex", [str(text), str(index)] if index.isdecimal():
                return "".join(split_list(text)[int(index) : int(index) + 1])
            case "puts" | "post_message", _:
                return ""
            case "if", _ if len(words) == len(arguments):
                self._choose(arguments, words, place)
            case "foreach", [str(variable), elements, _] if len(words) == 3 and variable.isidentifier():
                self._repeat(variable, elements, words[2], place)
            case "incr" | "append" | "lappend" | "unset", [str(variable), *_]:
                self._set(variable, None)
                raise LookupError(name)
            case _:
                return self.call(name, arguments, place)
        self.followed(name, place)
        return None

    def _set(self, variable: str, value: Value) -> Value:
        known = not self.in_doubt and len(value or "") <= LONGEST_VALUE
        self._variables[variable.removeprefix("::")] = value if known else None
        return value

    def _expression(self, arguments: Sequence[Value], place: Place) -> str | None:
        with suppress(ValueError):
            text = " ".join(map(text_of, arguments))
            return arithmetic.evaluate(text, lambda word: text_of(self._value(word, place, in_expression=True)))
        return None

    def _choose(self, arguments: list[Value], words: Sequence[Word], place: Place) -> None:
        clauses = [pair for pair in zip(arguments, words, strict=True) if pair[0] not in ("then", "elseif", "else")]
        for (condition, _), (_, body) in zip(clauses[::2], clauses[1::2], strict=False):
            try:
                holds = arithmetic.is_true(text_of(self._expression([condition], place)))
            except ValueError:
                raise LookupError("if") from None
            if holds:
                self._body(body)
                return
        if len(clauses) % 2:
            self._body(clauses[-1][1])

    def _repeat(self, variable: str, elements: Value, body: Word, place: Place) -> None:
        if not isinstance(elements, str):
            self._set(variable, None)
            raise LookupError("foreach")
        for element in split_list(elements):
            self._spend(body.end - body.start, place)
            self._set(variable, element)
            self._body(body)

    def _body(self, word: Word) -> None:
        if self._source.text[word.start] != "{" or word.expanded:
            raise ValueError("a body that is not in braces")
        self._commands(Parser(self._source, word.start + 1, word.end - 1).commands())

    def _skim(self, words: Sequence[Word]) -> None:
        """Reads what may be the bodies of a command that is not followed, for the clocks and variables in them."""
        before, self.in_doubt = self.in_doubt, True
        for word in words:
            with suppress(ValueError, ConstraintError):
                self._body(word)
        self.in_doubt = before


def _elements(value: Value) -> list[Value]:
    return [*split_list(value)] if isinstance(value, str) else [value]


def _list(arguments: list[Value], flat: bool) -> Value:
    texts = [argument for argument in arguments if isinstance(argument, str)]
    if len(texts) == len(arguments):
        return " ".join(filter(None, map(str.strip, texts))) if flat else join_list(texts)
    return None if None in arguments else tuple(item for argument in arguments for item in items_of(argument))
