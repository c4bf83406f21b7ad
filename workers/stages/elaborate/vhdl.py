"""Reads VHDL with GHDL. It is a native program that opens whatever file the VHDL names, so it runs confined."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ....hdl.description import Value
from ....jobs.basics.caveats import Caveat, listed
from ....jobs.basics.problems import describe
from ....jobs.designs.design import FOLDER
from ....jobs.designs.outline import Unit, code_of, find_module
from ....jobs.designs.parameters import vhdl_literal
from ...runtime import confinement
from ...runtime.workspace import StageError, Tool, answer_of, error_lines
from .gates import translate
from .refusals import refusal
from .sources import OURS, Sources, source_error

SETTING = "MONTBENCH_GHDL"
MISSING_LIBRARY = "library that only its vendor's tool has"

_TESTED_VERSION = "2.0."
_STANDARDS = ("08", "93c")
_VENDOR_LIBRARIES = ("unisim", "unimacro", "xpm", "xilinxcorelib", "altera", "altera_mf", "lpm", "ecp5u", "ecp5um")
_CONSOLE = f"{OURS}ghdl.log"
_SYNTHESISE, _PARSE = ("--synth", "--no-formal", "--latches"), ("-f",)
_DIALECT = ("-fsynopsys", "-frelaxed")
# What decides how GHDL reads a design, for the identity of the front end.
GHDL_OPTIONS = (*_STANDARDS, *_SYNTHESISE, *_DIALECT)
_ERROR = re.compile(r"^(\S.*?:\d+):\d+:(?!warning|note|\((?:report|assertion) (?:note|warning))(.*)", re.MULTILINE)
_IS_X = re.compile(rb"(?<!function )\bis_x\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)", re.IGNORECASE)
_GAP = r"(?:\s|--[^\n\r\v\f]*+)"
_FILE = re.compile(rf"(?<![a-z_])file(?![a-z0-9_]){_GAP}*+(?:/\*|\\|[^\s:,/-]++{_GAP}*+(?:[:,]|/\*))", re.IGNORECASE)
_ALIAS = re.compile(r"\balias\s+(\w+)\s+is\s+(?:\w+\s*\.\s*)*(\w+)\s*\[")
_RESIZE_SPECIMEN = """library ieee; use ieee.numeric_std.all;
entity specimen is port (a : in signed(7 downto 0); z : out signed(3 downto 0)); end;
architecture plain of specimen is begin z <= resize(a, 4); end;
"""
_ENTITY = r"\bentity\s+{0}\s+is\b.*?\bend\b(\s+entity)?(\s+{0})?\s*;"


@dataclass(frozen=True)
class Ghdl:
    tool: Tool
    version: str
    banner: str


def ghdl() -> Ghdl | None:
    selected = os.environ.get(SETTING)
    path = shutil.which(selected or "ghdl")
    if selected and not path:
        raise StageError("infrastructure", f"{SETTING} names {selected!r}, which is not a program.")
    # Debian's launcher looks for the compiler beside itself, which fails through a link.
    return _found(str(Path(path).resolve())) if path else None


@cache
def _found(path: str) -> Ghdl | None:
    tool = Tool("ghdl", (path,))
    banner = re.search(r"^GHDL (\d[\w.+-]*).*", answer_of(tool, ["--version"]), re.MULTILINE)
    return Ghdl(tool, banner[1], banner[0]) if banner else None


def read_vhdl(sources: Sources, entity: Unit, params: Mapping[str, Value]) -> tuple[str, str]:
    """The name of a Verilog module that is this entity with these generics, and its text."""
    generics = [
        f"-g{name}={vhdl_literal(sources.place_of(setting) if isinstance(setting, str) else setting)}"
        for name, setting in sources.settings(entity, params).items()
    ]
    arguments = [*generics, *_files(sources, entity), "-e", entity.name]
    standard, dump = _synthesised(sources, arguments)
    # A vendor's tool gets one standard for all files.
    sources.vhdl_standard = "1993" if standard == "93c" else sources.vhdl_standard or "2008"

    @cache
    def instances() -> dict[tuple[str, str], list[str]]:
        """The dump leaves out the values that a component is given, and GHDL's Verilog has them."""
        found: dict[tuple[str, str], list[str]] = {}
        verilog = _run(sources, [f"--std={standard}", "--out=verilog", *arguments])[1]
        for module, body in re.findall(r"^module (\S+)\n(.*?)^endmodule", verilog, re.MULTILINE | re.DOTALL):
            for component, values in re.findall(r"^  (\w+) #\(\n((?:    \..*\n)+)", body, re.MULTILINE):
                found.setdefault((module.lower(), component.lower()), []).append(values)
        return found

    def bind(module: str, component: str) -> tuple[str, dict[str, str]]:
        unit = find_module([unit for unit in sources.units if not unit.vhdl], component, any_case=True)
        words = (*sorted(unit.words), *unit.parameters) if unit else ()
        spelling = {word.lower(): word for word in words}
        pending = instances().get((module.lower(), component.lower()))
        values = re.findall(r"\.(\w+)\((.*?)\)[,)]\n", pending.pop(0)) if pending else []
        given = ", ".join(f".{spelling.get(name.lower(), name)}({_constant(value)})" for name, value in values)
        return f"\\{unit.name if unit else component.upper()} {f'#({given})' if given else ''}", spelling

    @cache
    def lines(path: str) -> list[bytes]:
        return sources.contents.get(path.removeprefix(f"{FOLDER}/"), b"").expandtabs().splitlines()

    def text_at(path: str, line: int, column: int) -> str:
        return b"".join(lines(path)[line - 1 : line])[column - 1 :].decode("latin-1")

    cut_resizes = _names_of_resize(sources) if _cuts_resize(sources) else ()
    try:
        return translate(dump, bind, text_at, cut_resizes)
    except StageError as error:
        raise refusal(sources, str(error)) from None


def vhdl_caveats(sources: Sources) -> Iterator[Caveat]:
    found = ghdl() if sources.vhdl_standard else None
    if found and not found.version.startswith(_TESTED_VERSION):
        message = (
            f"The VHDL was read with GHDL {found.version}. Our translation of its netlist is checked only with GHDL "
            f"{_TESTED_VERSION}x, so it may be another circuit, unless simulation has verified it."
        )
        yield Caveat(kind="tool_warning", message=message)
    if sources.dropped_libraries and not sources.remarks:
        names = listed(sorted(sources.dropped_libraries))
        message = f"Our copy of the RTL leaves out the clauses for the library {names}, of which it needs nothing."
        yield Caveat(kind="rewritten_source", message=message)


def _cuts_resize(sources: Sources) -> bool:
    """Whether this GHDL just cuts a signed number short, where numeric_std keeps its sign. Version 2.0 does."""
    sources.workspace.write({f"{OURS}resize.vhd": _RESIZE_SPECIMEN})
    status, dump = _run(sources, ["--out=dump", f"{OURS}resize.vhd", "-e", "specimen"])
    if status:
        raise StageError(
            "tool", f"This GHDL cannot write the netlist that we read; use version 2.0. {error_lines(dump)}"
        )
    return re.findall(r"^    instance .*: (\$\w+)", dump, re.MULTILINE) == ["$strunc"]


def _names_of_resize(sources: Sources) -> set[str]:
    """`resize` and its aliases."""
    aliases = [
        (path, code.count("\n", 0, match.start()) + 1, match[1], match[2])
        for path in sources.vhdl
        for code in [code_of(path, sources.contents[path]).lower()]
        for match in _ALIAS.finditer(code)
    ]
    names = {"resize"}
    while more := {name for *_, name, target in aliases if target in names} - names:
        names |= more
    for path, line, name, target in aliases:
        if name in names and target not in names:
            raise source_error(
                f"{path}:{line}: the alias {name} also stands for resize. Give one of them another name."
            )
    return names


def read_ports(sources: Sources, entity: Unit, params: Mapping[str, Value]) -> tuple[str, str]:
    """The entity with an empty architecture, for a design whose own needs a vendor's libraries."""
    if _only_1993(sources):
        sources.vhdl_standard = "1993"
    code = code_of(entity.path, (sources.workspace.folder / FOLDER / entity.path).read_bytes())
    declaration = re.search(_ENTITY.format(entity.name), code, re.IGNORECASE | re.DOTALL)
    ours = "|".join(["ieee", "std", "work", *_libraries(sources)])
    before = code[: declaration.start()] if declaration else ""
    clauses = re.findall(rf"\b(?:use|context)\s+(?:{ours})\.[^;]*;", before, re.IGNORECASE)
    packages = before if re.search(r"\bpackage\b", before, re.IGNORECASE) else ""
    text = [packages, f"library {ours.replace('|', ', ')};", *clauses, declaration[0] if declaration else ""]
    text.append(f"architecture ports of {entity.name} is begin end;")
    (sources.workspace.folder / FOLDER / entity.path).write_text("\n".join(text), encoding="latin-1")
    keep = {unit.path for unit in sources.units if unit.kind == "package"} | {entity.path}
    sources.vhdl = [path for path in sources.vhdl if path in keep]
    return read_vhdl(sources, entity, params)


def _only_1993(sources: Sources) -> bool:
    """For VHDL that cannot be elaborated here, by its syntax and its shared variables."""

    def parses(standard: str) -> bool:
        # GHDL ends well here even after an error.
        _run(sources, [f"--std={standard}", *(f"{FOLDER}/{path}" for path in sources.vhdl)], _PARSE)
        return not _ERROR.search(sources.workspace.read(_CONSOLE))

    has_shared = any("shared" in unit.words for unit in sources.units if unit.vhdl)
    return parses("93c") and (has_shared or not parses("08"))


def _constant(value: str) -> str:
    """GHDL writes an integer as 32 bits without a sign, and a vector of more as a string of its bits."""
    if re.fullmatch(r'"[01]{33,}"', value):
        return f"{len(value) - 2}'b{value[1:-1]}"
    return value.replace("32'b", "32'sb") if value.startswith("32'b") else value


def _synthesised(sources: Sources, arguments: list[str]) -> tuple[str, str]:
    errors: list[list[str]] = []
    for standard in _STANDARDS:
        status, output = _run(sources, [f"--std={standard}", "--out=dump", *arguments])
        if status and 'ieee function "is_x"' in output:
            _without_is_x(sources)
            status, output = _run(sources, [f"--std={standard}", "--out=dump", *arguments])
        if status and "cannot find resource library" in output and _without_libraries(sources, output):
            status, output = _run(sources, [f"--std={standard}", "--out=dump", *arguments])
        if not status:
            return standard, output
        errors.append(_errors(output))
    # The standard that it was written for is the one that gets further.
    lines = errors[1] if _is_syntax(errors[0]) and not _is_syntax(errors[1]) else errors[0]
    message = "\n".join(lines)
    missing = ""
    if re.search(r"not found in library|cannot find (entity|resource)", message):
        known = sorted({unit.name for unit in sources.units if unit.kind != "body"})
        missing += f" The sources have: {describe(known[:40])}."
    if sources.dropped_libraries:
        missing += f" The design also names {listed(sorted(sources.dropped_libraries))}, a {MISSING_LIBRARY}."
    raise source_error(message + missing) if "The sources have" in missing else refusal(sources, f"{message}.{missing}")


def _without_libraries(sources: Sources, output: str) -> bool:
    """Templates name a vendor's library even where the design needs nothing of it."""
    missing = set(re.findall(r'cannot find resource library "(\w+)"', output)) & set(_VENDOR_LIBRARIES)
    names = "|".join(missing).encode()
    clause = re.compile(rb"\b(?:library\s+(?:%b)\s*;|use\s+(?:%b)\s*\.[\w.\s]+;)" % (names, names), re.IGNORECASE)
    for name in sources.vhdl if missing else ():
        path = sources.workspace.folder / FOLDER / name
        path.write_bytes(clause.sub(lambda match: re.sub(rb"\S", b" ", match[0]), path.read_bytes()))
    sources.dropped_libraries |= missing
    return bool(missing)


def _without_is_x(sources: Sources) -> None:
    """No wire of a circuit is unknown, which early versions of GHDL do not know. Every column stays where it is."""
    for path in (sources.workspace.folder / FOLDER / name for name in sources.vhdl):
        path.write_bytes(_IS_X.sub(lambda call: b"false" + re.sub(rb"\S", b" ", call[0][5:]), path.read_bytes()))


def _is_syntax(lines: list[str]) -> bool:
    return bool(re.search(r"expected|missing|vhdl ?(20)?08|not allowed|protected type", lines[0], re.IGNORECASE))


def _errors(output: str) -> list[str]:
    lines = _ERROR.findall(output)
    if "GHDL Bug occurred" in output:
        fault = re.search(r"^raised .*", output, re.MULTILINE)
        return [f"GHDL stopped on a fault of its own, which a later version may not have: {fault[0] if fault else ''}"]
    return [f"{place}: {text.removeprefix('error:').strip()}" for place, text in lines[:3]] or [error_lines(output)]


def _run(sources: Sources, arguments: list[str], mode: tuple[str, ...] = _SYNTHESISE) -> tuple[int, str]:
    found = ghdl()
    if found is None:
        raise StageError("infrastructure", "VHDL needs GHDL, which this worker does not have.")
    tool = found.tool
    if confinement.landlock_version():
        prefix = Path(tool.command[0]).parents[1]
        readable = [sources.workspace.folder, *(prefix / name for name in ("bin", "lib", "libexec"))]
        tool = replace(
            tool, command=confinement.command(confinement.Reach(tuple(map(str, readable))), tool.command), reach=None
        )
    elif not sources.design.trusted:
        _refuse_files(sources)
    workspace, console, netlist = sources.workspace, _CONSOLE, f"{OURS}ghdl.out"
    options = [*mode, *_DIALECT, "-fno-caret-diagnostics"]
    status = workspace.run(tool, [*options, *arguments], console, data=netlist)
    return status, workspace.read(console if status else netlist)


def _refuse_files(sources: Sources) -> None:
    """No VHDL can open a file without this reserved word. Comments count too, so that none can be made to hide it."""
    for path in sources.vhdl:
        text = sources.contents[path].decode("latin-1")
        if match := _FILE.search(text):
            raise source_error(
                f"{path}:{text.count(chr(10), 0, match.start()) + 1}: this VHDL declares a file, and this worker cannot"
                " confine GHDL, which takes Linux with Landlock. Use such a worker, or a repository that is listed."
            )


def _libraries(sources: Sources) -> dict[str, set[str]]:
    """The libraries that the sources look for their own units in, each with the files of those units."""
    paths: dict[str, set[str]] = {}
    for unit in sources.units:
        paths.setdefault(unit.name, set()).add(unit.path)
    libraries: dict[str, set[str]] = {}
    for path in sources.vhdl:
        code = code_of(path, sources.contents[path]).lower()
        for library, name in re.findall(r"\b(?:use|entity|context)\s+(\w+)\s*\.\s*(\w+)", code):
            if name in paths and library not in ("work", "ieee", "std"):
                libraries.setdefault(library, set()).update(paths[name])
    return libraries


def _files(sources: Sources, entity: Unit) -> Iterator[str]:
    """Each library gets the files that it is asked for, and those that they use in turn. The top's comes last."""
    libraries = _libraries(sources)
    units = [unit for unit in sources.units if unit.vhdl]
    if len(libraries) <= 1:
        groups = {next(iter(libraries), "work"): set(sources.vhdl)}
    else:
        own = next((name for name, paths in libraries.items() if entity.path in paths), "work")
        groups = {name: _with_used(paths, units) for name, paths in libraries.items() if name != own}
        groups[own] = set(sources.vhdl)
    for library, paths in groups.items():
        yield f"--work={library}"
        yield from (f"{FOLDER}/{path}" for path in sources.vhdl if path in paths)


def _with_used(paths: set[str], units: list[Unit]) -> set[str]:
    while True:
        words = {word for unit in units if unit.path in paths for word in unit.words}
        more = {unit.path for unit in units if unit.name in words} | paths
        if more == paths:
            return paths
        paths = more
