"""A design's files, laid out so that the tools find every file that its RTL names, wherever they run."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from ....hdl.description import Value
from ....jobs.basics.problems import InvalidInputError
from ....jobs.designs.design import FOLDER, Design
from ....jobs.designs.outline import Unit, is_vhdl
from ....jobs.designs.parameters import Setting, read_settings
from ....jobs.designs.selection import SOURCE_SUFFIXES, STRING, found, search_folders
from ...outline.reading import outline_of
from ...runtime.tools import yowasp
from ...runtime.workspace import StageError, Workspace
from .repairs import Repairs

# Our own files lie beside the design's, under names that none of those can have.
OURS = "mb~"

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_INCLUDE_OR_STRING = re.compile(rb"(`include\s*)?" + STRING.pattern)


class Sources:
    """The tools get a folder of their own, so that nothing they read or write can be taken for a stage's product."""

    def __init__(self, workspace: Workspace, design: Design) -> None:
        self.design = design
        self.remarks: list[str] = []
        self.dropped_libraries: set[str] = set()
        self.vhdl_standard: Literal["1993", "2008"] | None = None
        self.workspace = replace(workspace, folder=workspace.folder / "reading")
        self.originals = {path: (workspace.folder / FOLDER / path).read_bytes() for path in design.files}
        self.contents = {path: _as_text(content) for path, content in self.originals.items()}
        self.verilog = [path for path in design.sources if not is_vhdl(path)]
        self.vhdl = [path for path in design.sources if is_vhdl(path)]
        self.folders = search_folders(design)
        apart = set(design.for_verification) - set(design.sources)
        own = (path for path in (*design.sources, *design.files) if path not in apart)
        self.rtl = {path: self.contents[path] for path in own if _is_rtl(path)}
        outline = outline_of(self.rtl, workspace)
        self.units, self.repairs = outline.units, Repairs(self.rtl, outline.repairs)
        self.workspace.write({f"{FOLDER}/{path}": content for path, content in self.contents.items()})
        self._write_rtl()
        for path, content in self.contents.items():
            # A name that the RTL puts together from pieces starts from the design's own folder.
            if not path.startswith(f"{FOLDER}/") and path != FOLDER and not _is_rtl(path):
                self.workspace.write({path: content})

    def repair_for(self, error: str) -> bool:
        """Rewrites the idioms that may have caused a reader's error. False if there is none left to try."""
        if rewritten := self.repairs.add_for(error):
            self._write_rtl()
        return rewritten

    def remark(self, text: str) -> None:
        self.remarks.append(text)
        self.workspace.log(text + "\n")

    def settings(self, unit: Unit, params: Mapping[str, Value]) -> dict[str, Setting]:
        try:
            return read_settings(unit, params, self.rtl)
        except InvalidInputError as error:
            raise source_error(str(error)) from None

    def place_of(self, name: str, beside: str = "", include: bool = False) -> str:
        """What a tool must be given in place of this string, which may or may not be the name of a file."""
        own = [posixpath.dirname(beside)] if beside else []
        path = next(found([name], [*own, *self.folders], self.contents), None)
        if path is None or not (include or "." in name):
            return name
        as_it_is = path == name and not _is_rtl(path) and name.split("/")[0] not in (FOLDER, "tmp", "share")
        return name if as_it_is else f"{FOLDER}/{path}"

    def yosys(self, script: list[str]) -> tuple[bool, str]:
        """Whether it ran to its end, and its warnings and errors. Only the WebAssembly build is confined."""
        self.workspace.write({f"{OURS}script.ys": "\n".join(script) + "\n"})
        status = yowasp("yosys").run(self.workspace, ["-q", f"{OURS}script.ys"], f"{OURS}console.log")
        return not status, self.workspace.read(f"{OURS}console.log")

    def _write_rtl(self) -> None:
        for path in self.rtl:
            self.workspace.write({f"{FOLDER}/{path}": self._with_paths(path, self.repairs.text_of(path))})

    def _with_paths(self, path: str, content: bytes) -> bytes:
        def placed(match: re.Match[bytes]) -> bytes:
            name = match[2].decode(errors="surrogateescape")
            place = self.place_of(name, path, include=bool(match[1]))
            return (match[1] or b"") + f'"{place}"'.encode(errors="surrogateescape")

        return _INCLUDE_OR_STRING.sub(placed, content)


def _as_text(content: bytes) -> bytes:
    """The readers take a byte order mark for a word, and a lone carriage return for no end of a line."""
    content = content.removeprefix(_BYTE_ORDER_MARK)
    return content if re.search(rb"[\0-\x08\n]", content) else content.replace(b"\r", b"\n")


def _is_rtl(path: str) -> bool:
    return path.lower().endswith(SOURCE_SUFFIXES)


def source_error(message: str) -> StageError:
    """With the user's own paths, and the first place that it names as `file` and `line`."""
    message = re.sub(rf"(?<![\w/])/?{FOLDER}/", "", message)[:2000]
    place = re.match(r"([^:]+\.\w+):(\d+): ", message)
    return StageError("source", message, **({"file": place[1], "line": int(place[2])} if place else {}))
