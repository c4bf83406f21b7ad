"""Works out a `design:` block from a folder or a project: its top, its sources, and the files that they name."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..client.local_designs import FolderTree
from ..hdl.description import Value
from ..jobs.basics.names import is_relative_path
from ..jobs.basics.problems import describe, invalid, nearest
from ..jobs.designs.constraints import SUFFIXES
from ..jobs.designs.design import Design
from ..jobs.designs.outline import Unit, code_of, find_module
from ..jobs.designs.projects import PROJECT_SUFFIXES, OutsideTreeError, read_project
from ..jobs.designs.selection import MOST_FILE_MB, SOURCE_SUFFIXES, found, search_folders
from ..workers.outline.reading import units_of

_BENCH = re.compile(r"(^|[/_.-])(tbs?|test(s|bench(es)?)?|bench|sim|dv|formal|verif\w*|examples?)([/_.-]|$)", re.I)
_NAMED = re.compile(r'(`include\s*)?"([^"\n]{1,500}\.\w+)"')
_ALIAS = re.compile(r"`define\s+(\w+)[ \t]+([A-Za-z_]\w*)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Discovery:
    design: Design
    top: Unit
    other_tops: list[str]
    constraints: list[str]
    # Where its paths start.
    root: Path
    # What a project file gives beside the design, and values for parameters that have no default.
    part: str | None = None
    params: dict[str, Value] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()


def discover(place: Path, top: str | None = None, target: str | None = None) -> Discovery:
    """`place` is a folder or a project file."""
    if place.is_file() and place.suffix.lower() in PROJECT_SUFFIXES:
        found = _of_project(place.parent.resolve() / place.name, top, target)
    elif place.is_dir() and not target:
        found = _of_folder(place, top)
    elif target:
        raise invalid("--target", target, "is for a FuseSoC core", "a .core file as PATH")
    else:
        raise invalid("PATH", str(place), "is not a folder or a project file", describe(PROJECT_SUFFIXES))
    made_up = {name: _made_up(name) for name, one in found.top.parameters.items() if not one.default}
    made_up = {name: value for name, value in made_up.items() if name not in found.params}
    remarks = [f"{name} has no default, so it is given {value} under `params`." for name, value in made_up.items()]
    return replace(found, params=found.params | made_up, remarks=(*found.remarks, *remarks))


def _made_up(parameter: str) -> int:
    if re.fullmatch("[pq]|mod(ulus)?|prime", parameter, re.IGNORECASE):
        return 2**31 - 19
    return 16 if re.search("word|digit|radix|^[wk]$", parameter, re.IGNORECASE) else 64


def _of_project(file: Path, top: str | None, target: str | None) -> Discovery:
    root = file.parent
    while True:
        try:
            project = read_project(FolderTree(root, []), file.relative_to(root).as_posix(), target)
            break
        except OutsideTreeError as error:
            if error.levels > len(root.parents):
                raise
            root = root.parents[error.levels - 1]
    found = _of_folder(root, top or project.top, only=project.sources)
    lists = {name: (*getattr(project, name), *getattr(found.design, name)) for name in ("include_dirs", "data")}
    design = found.design.but(
        **{name: tuple(dict.fromkeys(paths)) for name, paths in lists.items()},
        sources=project.sources,
        defines=project.defines,
    )
    params = project.params if found.top.name.lower() == (project.top or "").lower() else {}
    return Discovery(
        design, found.top, found.other_tops, list(project.constraints), root, project.part, params, project.remarks
    )


def _of_folder(folder: Path, top: str | None, only: Collection[str] | None = None) -> Discovery:
    rtl = _Folder(folder, only)
    tops = rtl.tops()
    if not tops:
        raise invalid("PATH", str(folder), "holds no module or entity with ports", describe(SOURCE_SUFFIXES))
    chosen = find_module(rtl.units, top) if top else tops[0]
    if chosen is None:
        names = sorted({unit.name for unit in rtl.units if unit.kind == "module"})
        raise invalid("--top", top, "is not in this folder", describe(names[:60]), nearest(top, names))
    others = [name for name in dict.fromkeys(unit.name for unit in tops) if name != chosen.name]
    constraints = sorted(path for path in rtl.paths if path.lower().endswith(SUFFIXES))
    return Discovery(rtl.design(chosen), chosen, others, constraints, folder)


def _is_bench(unit: Unit) -> bool:
    return bool(_BENCH.search(unit.path) or _BENCH.search(unit.name)) or (unit.kind == "module" and not unit.has_ports)


class _Folder:
    def __init__(self, folder: Path, only: Collection[str] | None) -> None:
        tree = FolderTree(folder, [])
        self._read = tree.read
        self.paths = {path for path in tree.paths if is_relative_path(path)}
        rtl = sorted(path for path in only or self.paths if path.lower().endswith(SOURCE_SUFFIXES))
        contents = {path: tree.read(path) for path in rtl if (folder / path).stat().st_size <= MOST_FILE_MB * 2**20}
        self._code = {path: code_of(path, content) for path, content in contents.items()}
        self.units = sorted(units_of(contents), key=_is_bench)
        self._by_name: dict[str, list[Unit]] = {}
        self._in_file: dict[str, list[Unit]] = {}
        for unit in self.units:
            self._by_name.setdefault(unit.name.lower(), []).append(unit)
            self._in_file.setdefault(unit.path, []).append(unit)
        # A macro may stand for the name of a module.
        self._aliases: dict[str, set[str]] = {}
        for macro, name in _ALIAS.findall("\n".join(self._code.values())):
            self._aliases.setdefault(f"`{macro}", set()).add(name)
        self._packages = {unit.name for unit in self.units if unit.kind in ("package", "interface")}

    def tops(self) -> list[Unit]:
        """The modules that only test benches instantiate, the one with most under it first."""
        modules = [unit for unit in self.units if unit.kind == "module" and unit.has_ports]
        real = [unit for unit in modules if not _is_bench(unit)] or modules
        names = {unit.name for unit in real}
        used = {
            instance.module.lower()
            for unit in self.units
            for instance in unit.instances
            if unit.name in names and instance.module != unit.name
        }
        tops = [unit for unit in real if unit.name.lower() not in used] or real
        return sorted(tops, key=lambda top: -sum(len(unit.words) for unit in self._needed(top, whole_files=False)))

    def design(self, top: Unit) -> Design:
        needed = self._needed(top, whole_files=True)
        # A package must come before its users. So must a macro, with which a module often configures those under it.
        units = [unit for unit in needed if unit.kind == "package"]
        units += needed if top.vhdl else reversed(needed)
        design = Design(name=top.name, top=top.name, sources=tuple(dict.fromkeys(unit.path for unit in units)))
        design, included = self._with_named_files(design)
        macros = self._macro_files(design.sources, included)
        design, included = self._with_named_files(design.but(sources=tuple(dict.fromkeys((*macros, *design.sources)))))
        return design.but(sources=[path for path in design.sources if path not in included])

    def _needed(self, top: Unit, whole_files: bool) -> list[Unit]:
        """Each unit after those that it uses."""
        order: list[Unit] = []
        seen: set[int] = set()
        stack = [(top, False)]
        while stack:
            unit, finished = stack.pop()
            if finished:
                order.append(unit)
            elif id(unit) not in seen:
                seen.add(id(unit))
                stack.append((unit, True))
                # A reader wants the packages of every unit in a file, used or not.
                users = self._in_file[unit.path] if whole_files else [unit]
                names = {name for user in users for name in user.words & self._packages}
                names |= {instance.module for instance in unit.instances}
                names.update(*(self._aliases[word] for word in self._aliases.keys() & unit.words))
                used = [other for name in sorted(names, reverse=True) if (other := self._nearest(name, unit))]
                stack += [(other, False) for other in used]
                if unit.vhdl and unit.kind != "body" and (body := self._nearest(unit.name, unit, body=True)):
                    stack.insert(len(stack) - len(used) - 1, (body, False))
        return order

    def _nearest(self, name: str, user: Unit, body: bool = False) -> Unit | None:
        """Of several units with one name, the closest that is for neither simulation nor a vendor's library."""
        alike = [unit for unit in self._by_name.get(name.lower(), ()) if (unit.kind == "body") == body]
        alike = [unit for unit in alike if unit.name == name or unit.vhdl or user.vhdl]
        return min(alike, key=lambda unit: (self._is_special(unit), *_distance(unit.path, user.path)), default=None)

    def _is_special(self, unit: Unit) -> bool:
        uses = re.findall(r"\buse\s+(?!ieee\b|std\b)\w+\.(\w+)\.", self._code[unit.path].lower()) if unit.vhdl else []
        return _is_bench(unit) or any(name not in self._by_name for name in uses)

    def _with_named_files(self, design: Design) -> tuple[Design, set[str]]:
        """With the folders in which its includes and memory files lie. Also returns the included files."""
        included: set[str] = set()
        for path in (queue := list(design.sources)):
            for include, name in _NAMED.findall(self._code.get(path) or code_of(path, self._read(path))):
                place = next(found([name], [posixpath.dirname(path), *search_folders(design)], self.paths), None)
                elsewhere = sorted(other for other in self.paths if other.endswith(f"/{name}")) if not place else []
                if elsewhere:
                    place = min(elsewhere, key=lambda other: (bool(_BENCH.search(other)), *_distance(other, path)))
                    design = design.but(include_dirs=(*design.include_dirs, place.removesuffix(f"/{name}")))
                if place and include and place not in included:
                    included.add(place)
                    queue.append(place)
                elif place and not include and place not in (*design.data, *self._code):
                    design = design.but(data=(*design.data, place))
        return design, included

    def _macro_files(self, sources: tuple[str, ...], included: set[str]) -> Iterator[str]:
        """The files that define the macros which sources use without including them. A project lists these first."""
        defined = {path: set(re.findall(r"`define\s+(\w+)", code)) for path, code in self._code.items()}
        known = set[str]().union(*(defined.get(path, ()) for path in included))
        missing = set[str]()
        for path in sources:
            known |= defined[path]
            missing |= set(re.findall(r"`(\w+)", self._code[path])) - known
        free = [path for path in self._code if path not in self._in_file]
        free.sort(key=lambda path: (bool(_BENCH.search(path)), *_distance(path, sources[0])))
        for path in (*sources, *free):
            if missing & defined[path]:
                missing -= defined[path]
                yield path


def _distance(path: str, other: str) -> tuple[bool, int, int]:
    return path != other, -len(posixpath.commonpath([path, other])), len(path)
