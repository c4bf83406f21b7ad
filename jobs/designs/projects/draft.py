"""Collects what a reader finds, and makes a `Project` of it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ....hdl.description import Value
from ...basics.problems import echo
from ..design import VHDL_SUFFIXES
from ..reading import MOST_FILES, identifier, parameter_value
from .files import Files, folder_of, some
from .project import Place, Project

MODULE_SUFFIXES = (".v", ".sv", *VHDL_SUFFIXES)
HEADER_SUFFIXES = (".vh", ".svh")
RTL_SUFFIXES = (*MODULE_SUFFIXES, *HEADER_SUFFIXES)
MEMORY_SUFFIXES = (".mem", ".hex", ".mif", ".coe", ".dat", ".data", ".vmem", ".txt")

NOT_RTL = "These files are not RTL, and are left out"
VENDOR_IP = "These IP cores, block designs, schematics or netlists are left out"


def without_library(top: str) -> str:
    return re.sub(r"^\w+\.(?=\w)", "", top)


class Draft:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.sources: list[str] = []
        self.include_dirs: list[str] = []
        self.data: list[str] = []
        self.constraints: list[str] = []
        self.defines: dict[str, str] = {}
        self.params: dict[str, Value] = {}
        self.top: str | None = None
        self.part: str | None = None
        self._remarks: dict[str, list[str]] = defaultdict(list)

    def remark(self, sentence: str, name: str) -> None:
        """Adds a name to those that follow this sentence."""
        self._remarks[sentence].append(name)

    def add_include_dir(self, written: str, bases: Sequence[str], place: Place) -> str | None:
        if folder := self.files.folder(written, bases, place):
            self.include_dirs.append(folder)
        else:
            self.remark("These folders are not among the design's files, and are not searched", written)
        return folder

    def add_data(self, written: str, bases: Sequence[str], place: Place) -> None:
        """Adds a header or a memory file, which the RTL may name without its folder."""
        if path := self.files.find(written, bases, place):
            self.data.append(path)
            self.include_dirs.append(folder_of(path))
        else:
            self.remark("These headers or memory files are missing, and are left out", written)

    def add_constraints(self, written: str, bases: Sequence[str], place: Place) -> None:
        if path := self.files.find(written, bases, place):
            self.constraints.append(path)
        else:
            self.remark("These constraint files are missing, and are left out", written)

    def define(self, assignment: str, place: Place) -> None:
        """Takes NAME or NAME=VALUE."""
        name, _, value = assignment.partition("=")
        self.defines[identifier(str(place), name)] = value.strip()

    def set_param(self, name: str, value: Value, place: Place) -> None:
        # Quotes mark a word as a string. A file's name is one without them, and may not have them.
        if isinstance(value, str) and re.fullmatch(r'".*[./:].*"', value[:2000]):
            value = value[1:-1]
        self.params[identifier(str(place), name)] = parameter_value(f"{place}: {name}", value)

    def finished(self, place: Place) -> Project:
        remarks = tuple(f"{sentence}: {some(names)}." for sentence, names in self._remarks.items())
        if not self.sources:
            raise place.error(" ".join(["it lists no Verilog, SystemVerilog or VHDL source.", *remarks])[:-1])
        lists = {
            name: tuple(dict.fromkeys(getattr(self, name)))
            for name in ("sources", "include_dirs", "data", "constraints")
        }
        if max(map(len, [*lists.values(), self.defines, self.params])) > MOST_FILES:
            raise place.error(f"it lists more than {MOST_FILES} files, folders, macros or parameters")
        if self.part and not re.fullmatch(r"[\w.+-]{1,100}", self.part):
            raise place.error(f"{echo(self.part)} is not the name of a part")
        top = identifier(f"{place}: top", self.top) if self.top else None
        return Project(**lists, defines=self.defines, top=top, part=self.part, params=self.params, remarks=remarks)
