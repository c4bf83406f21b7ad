"""Adds the library files that a design uses, as tools do for `-v`, `-y` and Quartus's search path."""

import posixpath
import re
from collections.abc import Sequence

from ...basics.text import as_text
from ..design import VHDL_SUFFIXES
from .draft import Draft
from .files import folder_of, joined, suffix_of
from .project import Place

MOST_SEARCHED_MB = 64
_VERILOG_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_VHDL_COMMENT = re.compile(r'("[^"\n]*")|--[^\n]*')
_DECLARATION = re.compile(
    r"\b(?:module|interface|package|primitive)\s++(?:automatic\s++|static\s++)?(\w+)|\bentity\s++(\w++)\s++is\b"
)
_INCLUDE = re.compile(r'`include\s*+"([^"\n]{1,500})"')


def add_used(draft: Draft, files: Sequence[str], folders: Sequence[str], suffixes: Sequence[str]) -> None:
    """Adds each file that declares a unit which the design names and lacks. In `folders`, it has the unit's name."""
    listed = set(draft.sources)
    by_name: dict[str, str] = {}
    for folder in dict.fromkeys(folders):
        for suffix in dict.fromkeys(suffixes):
            for path in draft.files.inside[folder]:
                if suffix_of(path) == suffix and path not in listed:
                    by_name.setdefault(posixpath.basename(path).lower().removesuffix(suffix), path)
    if not files and not by_name:
        return
    scans = _Scans(draft)
    for path in reversed(files):
        by_name |= dict.fromkeys(scans.of(path)[0], path)
    declared = {name for path in draft.sources for name in scans.of(path)[0]}
    wanted = sorted({name for path in draft.sources for name in scans.of(path)[1]} & by_name.keys())
    wanted.append((draft.top or "").lower())
    while wanted:
        name = wanted.pop()
        if name in by_name and name not in declared:
            units, words = scans.of(by_name[name])
            if name in units:
                draft.sources.append(by_name[name])
                declared |= units
                wanted += sorted(words & by_name.keys())


class _Scans:
    """The units that each file declares and the words that it has, in lower case, with those of its includes."""

    def __init__(self, draft: Draft) -> None:
        self._files = draft.files
        self._folders = list(dict.fromkeys(draft.include_dirs))
        self._known: dict[str, tuple[set[str], set[str]]] = {}
        self._size = 0

    def of(self, path: str, depth: int = 0) -> tuple[set[str], set[str]]:
        if path in self._known:
            return self._known[path]
        content = self._files.tree.read(path)
        self._size += len(content)
        if self._size > MOST_SEARCHED_MB * 2**20:
            raise Place(path).error(f"with this, the RTL and its libraries have more than {MOST_SEARCHED_MB} MB")
        comment = _VHDL_COMMENT if suffix_of(path) in VHDL_SUFFIXES else _VERILOG_COMMENT
        text = comment.sub(r"\1 ", as_text(content))
        units = {verilog or vhdl for verilog, vhdl in _DECLARATION.findall(text.lower())}
        words = set(re.findall(r"\w+", text.lower()))
        self._known[path] = units, words
        for name in list(dict.fromkeys(_INCLUDE.findall(text)))[:100]:
            places = (joined(folder, name) for folder in (folder_of(path), *self._folders))
            if depth < 10 and (header := next((p for p in places if p in self._files.tree.paths), None)):
                its_units, its_words = self.of(header, depth + 1)
                units |= its_units
                words |= its_words
        return units, words
