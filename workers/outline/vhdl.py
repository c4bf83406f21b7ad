"""The units of a VHDL file, from its tokens. No parser of VHDL installs with pip, and GHDL has the last word."""

import re
from collections.abc import Iterator

from ...jobs.designs.outline import Instance, Parameter, Unit

_TOKEN = re.compile(r"\"[^\"\n]*\"|(?<![\w)])'.'|\w+|:=|\S")


class _Tokens:
    def __init__(self, code: str) -> None:
        self._code, self._matches = code, list(_TOKEN.finditer(code))
        self.words = [match[0].lower() for match in self._matches]
        self._closers: dict[int, int] = {}
        opened: list[int] = []
        for index, word in enumerate(self.words):
            if word in ("(", "[", "{"):
                opened.append(index)
            elif word in (")", "]", "}") and opened:
                self._closers[opened.pop()] = index

    def __getitem__(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def after(self, index: int) -> int:
        """The next token outside any bracket that this one opens."""
        return self._closers.get(index, index) + 1

    def items(self, start: int, separator: str, ends: tuple[str, ...]) -> Iterator[list[int]]:
        """The outermost tokens of each item of a list."""
        item: list[int] = []
        while self[start] and self[start] not in ends:
            if self[start] == separator:
                yield item
                item = []
            else:
                item.append(start)
            start = self.after(start)
        yield item

    def text(self, item: list[int]) -> str:
        if not item:
            return ""
        return " ".join(
            self._code[self._matches[item[0]].start() : self._matches[self.after(item[-1]) - 1].end()].split()
        )

    def split(self, item: list[int], word: str) -> tuple[list[int], list[int]]:
        at = next((place for place, index in enumerate(item) if self[index] == word), len(item))
        return item[:at], item[at + 1 :]


def vhdl_units(path: str, code: str) -> Iterator[Unit]:
    tokens = _Tokens(code)
    words = tokens.words
    # A unit's context clause stands before it, so all the units of a file share its words.
    shared, unit = set(words), None
    for index, word in enumerate(words):
        starts = tokens[index - 1] in ("", ";")
        if starts and word in ("entity", "package", "context") and tokens[index + 2] == "is":
            unit = Unit(tokens[index + 1], "module" if word == "entity" else "package", path, words=shared)
            yield unit
        elif starts and (word == "architecture" or (word == "package" and tokens[index + 1] == "body")):
            # `architecture NAME of ENTITY`, or `package body PACKAGE`.
            unit = Unit(tokens[index + (3 if word == "architecture" else 2)], "body", path, words=shared)
            yield unit
        elif unit is None:
            continue
        elif unit.kind == "module" and word == "generic":
            for item in tokens.items(index + 2, ";", (")",)):
                names, rest = tokens.split(item, ":")
                kind, default = map(tokens.text, tokens.split(rest, ":="))
                unit.parameters |= {
                    tokens.text([i]): Parameter(kind, default) for i in names if tokens[i] not in (",", "constant")
                }
        elif unit.kind == "module" and word == "port":
            unit.has_ports = True
            for names, rest in (tokens.split(item, ":") for item in tokens.items(index + 2, ";", (")",))):
                unit.modes |= {tokens[i]: tokens[rest[0]] for i in names if rest and tokens[i] not in (",", "signal")}
        elif word in ("generic", "port") and tokens[index + 1] == "map" and tokens[index - 1] != ")":
            unit.instances.append(Instance(tokens[index - 1]))
        elif word in ("generic", "port") and tokens[index + 1] == "map" and tokens[index - 3] == "(":
            # An entity with the name of its architecture, unless this is the end of a generic map.
            unit.instances += [Instance(tokens[index - 4])] if tokens[index - 4] != "map" else []
