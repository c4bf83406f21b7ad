"""Reads a Quartus `.qsf` project, with the files that it sources. Their Tcl is parsed, and never run."""

import posixpath
import re

from ...basics.problems import echo
from ..constraints.source import ConstraintError, Source
from ..constraints.tcl import Command, Parser, Word
from .draft import HEADER_SUFFIXES, MODULE_SUFFIXES, NOT_RTL, RTL_SUFFIXES, VENDOR_IP, Draft
from .files import check_nesting, folder_of, suffix_of
from .libraries import add_used
from .project import Place

MOST_TCL_KB = 1024
_RTL = ("VERILOG_FILE", "SYSTEMVERILOG_FILE", "VHDL_FILE")
_DATA = ("MIF_FILE", "HEX_FILE", "VERILOG_INCLUDE_FILE")
_FOLDERS = ("SEARCH_PATH", "USER_LIBRARIES")
_IP = ("QIP_FILE", "IP_FILE", "QSYS_FILE", "BDF_FILE", "AHDL_FILE", "VQM_FILE", "EDIF_FILE", "QXP_FILE")
_READ = (*_RTL, *_DATA, *_FOLDERS, "SDC_FILE", "VERILOG_MACRO", "TOP_LEVEL_ENTITY", "DEVICE")
_CHANGES_THE_DESIGN = re.compile(rf"-name\s+({'|'.join(_READ)})\b|\bset_parameter\b|\bsource\s", re.IGNORECASE)
_BOOKKEEPING = re.compile(r"FAMILY|\w*QUARTUS_VERSION|PROJECT_\w+|EDA_\w+|PARTITION_\w+|\w+_INPUT_VERSION")
_BESIDE_QIP = re.compile(r'\[\s*+file\s++join\s++\$::quartus\(qip_path\)\s++(?:"([^"$\[]++)"|([^\s"$\[\]]++))\s*+\]')
_FLAGS = ("-disable", "-remove", "-rise", "-fall")
_IGNORED = "These assignments and commands are ignored"


def read_quartus(draft: Draft, path: str) -> None:
    reader = _Reader(draft, path)
    reader.read(path, draft.files.text(path), ())
    reader.finish()


class _Reader:
    def __init__(self, draft: Draft, path: str) -> None:
        self._draft, self._folder = draft, folder_of(path)
        self._size = 0
        # Quartus looks in the project's folder first, for includes and for modules that no listed file has.
        self._searched = [self._folder]
        draft.include_dirs.append(self._folder)
        self._default_top = posixpath.splitext(posixpath.basename(path))[0]
        self._params: list[tuple[dict[str, str], str, Place]] = []

    def read(self, path: str, text: str, parents: tuple[str, ...]) -> None:
        self._size += len(text)
        if self._size > MOST_TCL_KB * 1024:
            raise Place(path).error(f"with this, the project's Tcl has more than {MOST_TCL_KB} kB")
        source = Source(path, text.replace("\u00a0", " "))
        try:
            for command in Parser(source).commands():
                if command.words:
                    self._command(source, command, (*parents, path))
        except ConstraintError as error:
            raise Place(path, error.place.line).error(f"the Tcl has {error.reason}") from None

    def finish(self) -> None:
        draft = self._draft
        if not draft.top and self._default_top.isidentifier():
            draft.top = self._default_top
        for options, value, place in self._params:
            if "-to" in options or options.get("-entity", draft.top) != draft.top:
                raise place.error("this sets a parameter below the top, which cannot be done here; set it in the RTL")
            draft.set_param(options.get("-name", ""), value, place)
        add_used(draft, (), self._searched, MODULE_SUFFIXES)

    def _command(self, source: Source, command: Command, parents: tuple[str, ...]) -> None:
        place = Place(source.path, source.place(command.start).line)
        written = source.text[command.start : command.end]
        verb, *words = (_text(source, word) for word in command.words)
        verb = (verb or "").lower()
        if verb not in ("set_global_assignment", "set_parameter", "source"):
            if not verb.endswith("_assignment") and _CHANGES_THE_DESIGN.search(written):
                raise place.error(f"{echo(verb)} is not run, so what it adds is not known; write plain assignments")
            self._draft.remark(_IGNORED, verb)
            return
        options, values = _options(words)
        name = options.get("-name", "").upper()
        if name == "SOURCE_FILE" and values and suffix_of(values[0] or "") in RTL_SUFFIXES:
            name = "VERILOG_INCLUDE_FILE" if suffix_of(values[0] or "") in HEADER_SUFFIXES else "VERILOG_FILE"
        if "-disable" in options or "-section_id" in options:
            return
        if verb == "set_global_assignment" and name not in _READ:
            self._other(name, values[0] if values else None, place, parents)
        elif None in words or "-remove" in options:
            raise place.error("this needs Tcl to be run, which is not done; write a plain assignment")
        elif len(values) != 1 or not values[0]:
            raise place.error(f"{name or verb} takes one value; one with spaces needs quotes")
        elif verb == "source":
            path = self._draft.files.file(values[0], [self._folder], place)
            check_nesting(path, parents, place)
            self.read(path, self._draft.files.text(path), parents)
        elif verb == "set_parameter":
            self._params.append((options, values[0], place))
        else:
            self._assign(name, values[0], place)

    def _assign(self, name: str, value: str, place: Place) -> None:
        draft, (written, bases) = self._draft, self._located(value, place)
        if name in _DATA or (name in _RTL and suffix_of(value) in (".h", ".inc")):
            draft.add_data(written, bases, place)
        elif name in _RTL:
            if suffix_of(value) not in RTL_SUFFIXES:
                raise place.error(f"{echo(written)} must have one of the suffixes {', '.join(RTL_SUFFIXES)}")
            draft.sources.append(path := draft.files.file(written, bases, place))
            if suffix_of(path) in HEADER_SUFFIXES:
                draft.include_dirs.append(folder_of(path))
        elif name in _FOLDERS:
            folders = (draft.add_include_dir(part, bases, place) for part in written.split(";") if part)
            self._searched += filter(None, folders)
        elif name == "SDC_FILE":
            draft.add_constraints(written, bases, place)
        elif name == "VERILOG_MACRO":
            draft.define(value, place)
        elif name == "TOP_LEVEL_ENTITY":
            draft.top = value.removeprefix("|")
        else:
            draft.part = None if value.upper() == "AUTO" else value

    def _other(self, name: str, value: str | None, place: Place, parents: tuple[str, ...]) -> None:
        draft = self._draft
        written, bases = self._located(value or f"the one at {place}", place)
        if name == "QIP_FILE" and value and (path := draft.files.find(written, bases, place)):
            check_nesting(path, parents, place)
            # Teams also write such files by hand, as lists of their own sources.
            if "IP_TOOL_NAME" not in (text := draft.files.text(path)):
                self.read(path, text, parents)
                return
        if name.endswith("_FILE") and not _BOOKKEEPING.fullmatch(name) and "." in (value or "."):
            draft.remark(VENDOR_IP if name in _IP else NOT_RTL, written)
        elif not _BOOKKEEPING.fullmatch(name):
            draft.remark(_IGNORED, name)

    def _located(self, value: str, place: Place) -> tuple[str, list[str]]:
        """A path, and the folder that it starts from."""
        if isinstance(value, _BesideItsFile):
            return str(value), [folder_of(place.path)]
        return value, [self._folder]


class _BesideItsFile(str):
    """A path that starts from the folder of the file that has it, and not from the project's."""


def _text(source: Source, word: Word) -> str | None:
    """A word's value, or None if Tcl would have to compute it. A backslash stays, as in a path from Windows."""
    written = source.text[word.start : word.end]
    if written == "$::quartus(qip_path)":
        return _BesideItsFile(".")
    if beside := _BESIDE_QIP.fullmatch(written):
        return _BesideItsFile(beside[1] or beside[2])
    if not all(isinstance(part, str) for part in word.parts):
        return None
    return re.sub(r'\\(["\\ $\[\]])', r"\1", written[1:-1] if written[0] in '"{' else written)


def _options(words: list[str | None]) -> tuple[dict[str, str], list[str | None]]:
    """A command's options with their values, and its other words."""
    options: dict[str, str] = {}
    values: list[str | None] = []
    rest = iter(words)
    for word in rest:
        if word and re.fullmatch(r"-[A-Za-z_]+", word):
            options[word.lower()] = "" if word.lower() in _FLAGS else next(rest, "") or ""
        else:
            values.append(word)
    return options, values
