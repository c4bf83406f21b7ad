"""Sorts the arguments of an SDC command into its options and the rest."""

import re
from collections import defaultdict
from dataclasses import dataclass

from .interpreter import Value, text_of

_ANY_COMMAND = ("-quiet", "-verbose", "-comment=")


class OptionError(ValueError):
    """An option that the command is not known to have."""


@dataclass(frozen=True)
class Options:
    # By whole name, with a value for each time that it is given.
    given: dict[str, list[Value]]
    rest: list[Value]

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def value(self, name: str, default: str | None = None) -> Value:
        return self.given[name][-1] if name in self.given else default

    def text(self, name: str, default: str | None = None) -> str:
        """An option's value as text. Raises `ValueError` if it is unknown, or is missing and has no default."""
        return text_of(self.value(name, default))


def is_option(argument: Value) -> bool:
    return isinstance(argument, str) and re.match("-[A-Za-z]", argument) is not None


def read_options(arguments: list[Value], syntax: str) -> Options:
    """Sorts the arguments by the options in `syntax`, and raises `OptionError` for any other option.

    There, one that takes a value ends in =. As in the tools, the start of a name will do if it fits only one.
    """
    takes_value = {option.rstrip("="): option.endswith("=") for option in (*syntax.split(), *_ANY_COMMAND)}
    given: dict[str, list[Value]] = defaultdict(list)
    rest: list[Value] = []
    remaining = iter(arguments)
    for argument in remaining:
        if not is_option(argument):
            rest.append(argument)
            continue
        start = text_of(argument)
        names = [start] if start in takes_value else [name for name in takes_value if name.startswith(start)]
        if len(names) != 1:
            raise OptionError(start)
        given[names[0]].append(next(remaining, None) if takes_value[names[0]] else "")
    return Options(dict(given), rest)
