"""Reads Verilog and SystemVerilog into a netlist, with whichever of Yosys's two readers takes them."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ....jobs.basics.problems import describe
from ....jobs.designs.design import FOLDER
from ....jobs.designs.outline import find_module
from ....jobs.designs.parameters import Setting, macro_value, verilog_literal
from ...runtime.workspace import StageError, error_lines
from . import primitives
from .netlist import ANONYMOUS, Netlist
from .refusals import refusal
from .sources import OURS, Sources, source_error

_SHELL, _INSTANCE = "mb_reading_shell", "mb_top"
_ALL = f"{OURS}all.v"
_IN_SHELL = rf"{OURS}all\.v:1: (?!syntax)|for defparam"
_SLANG = (
    "read_slang -j 1 -I. --timescale 1ns/1ps --ignore-timing --ignore-assertions --empty-blackboxes --compat vcs "
    "-Werror=undefined-param-override -Werror=static-skipped -Werror=range-select-reversed "
    "-Wno-unconnected-port -Wno-misplaced-trailing-separator "
    "--unroll-limit 1000000 --max-constexpr-steps 100000000"
)
_SLANG_HIERARCHY, _SLANG_FLAT = "--best-effort-hierarchy", "--allow-toplevel-iface-ports"
_VERILOG = "read_verilog -defer -nodpi"
_SYSTEM_VERILOG = f"{_VERILOG} -sv -noassert"
MOST_SIGNAL_BITS = 2**20
_TOO_WIDE = f"s:{MOST_SIGNAL_BITS + 1}:{2**31 - 1}"
_AFTER_READING = (
    f"select -assert-none {_TOO_WIDE}",
    f"setattr -set keep 1 {_SHELL}/{_INSTANCE}",
    "setattr -mod -set keep 1 =A:blackbox",
    "proc",
    "tribuf",
    "opt_clean",
    "check",
    f"rename -enumerate -pattern {ANONYMOUS}%",
    f"write_json {OURS}read.json",
)
# What Yosys is told whatever the design, for the identity of the front end.
READING_COMMANDS = (_SLANG, _SLANG_HIERARCHY, _SLANG_FLAT, _SYSTEM_VERILOG, *_AFTER_READING)
_MISSING_FILE = re.compile(r"Can ?(?:not|'t) open (?:include )?file|failed to open file|No such file", re.IGNORECASE)
# The design itself asked to stop, or lacks something. Another reader that went on would only hide that.
_FINAL = re.compile(rf"{_MISSING_FILE.pattern}|\$(?:finish|stop|error|fatal)|{_IN_SHELL}", re.IGNORECASE)
# What slang cannot do, as against what is wrong.
_BEYOND_SLANG = re.compile(r"unsupported|not supported|unimplemented|unknown module|Exception|wasm trap", re.IGNORECASE)
_NEEDS_FLATTENING = re.compile(r"preserved module boundary|RTLIL identifiers|interface port")


@dataclass(frozen=True)
class _Reader:
    slang: bool
    # Whether the keywords of SystemVerilog are reserved in .v files too.
    new_keywords: bool = True
    flat: bool = False


def literal(sources: Sources, setting: Setting) -> str:
    return verilog_literal(sources.place_of(setting) if isinstance(setting, str) else setting)


def read_verilog(
    sources: Sources, top: str, params: Mapping[str, str], translated: str = "", for_vendor: bool = False
) -> Netlist:
    """`params` are Verilog expressions, and `translated` is what GHDL made of the design's VHDL."""
    errors: list[str] = []
    for reader in _readers(sources, errors):
        _write_all(sources, reader, top, params, translated, for_vendor)
        done, log = sources.yosys(_script(sources, reader, top, params))
        if wide := re.search(rf"selection is not empty: {_TOO_WIDE}\s+Selection contains:\s+\S*/(\S+)", log):
            raise source_error(f"The signal {wide[1]} has more than {MOST_SIGNAL_BITS} bits, which is the limit.")
        if done and not _misread(log):
            _refuse_conflicts(sources, log)
            modules = json.loads(sources.workspace.read(f"{OURS}read.json"))["modules"]
            return Netlist(modules, top if reader.flat else modules.pop(_SHELL)["cells"][_INSTANCE]["type"])
        errors.append(_misread(log) if done else _errors(log))
        if _FINAL.search(errors[-1]) and not _NEEDS_FLATTENING.search(errors[-1]):
            break
    if sources.repair_for("\n".join(errors)):
        return read_verilog(sources, top, params, translated, for_vendor)
    raise _explained(sources, top, errors)


def _readers(sources: Sources, errors: list[str]) -> Iterator[_Reader]:
    """The one to try next, after those that gave these errors. Yosys's own is the first choice for plain Verilog."""
    new = any(path.lower().endswith((".sv", ".svh")) for path in sources.verilog)
    old = any(path.lower().endswith(".v") for path in sources.verilog)
    if not new:
        yield _Reader(slang=False, new_keywords=False)
    if not sources.verilog:
        return
    for new_keywords in (True, False) if old else (True,):
        yield _Reader(True, new_keywords)
        if _NEEDS_FLATTENING.search(errors[-1]) or "Internal frontend error" in errors[-1]:
            yield _Reader(True, new_keywords, flat=True)
    if _BEYOND_SLANG.search(" ".join(errors)):
        yield _Reader(slang=False)


def _write_all(
    sources: Sources, reader: _Reader, top: str, params: Mapping[str, str], translated: str, for_vendor: bool
) -> None:
    """The top is instantiated, so that its parameters get their values by the language's own rules."""
    given = ", ".join(f".{name}({value})" for name, value in params.items())
    shell = f"module {_SHELL}; {top} {f'#({given}) ' if given else ''}{_INSTANCE} (); endmodule"
    lines = [] if reader.flat else [shell]
    for name, value in sources.design.defines.items():
        lines.append(f"`define {name} {macro_value(value, sources.contents, sources.place_of)}")
    if reader.slang:
        lines += primitives.stand_ins(sources, for_vendor)
    if translated:
        sources.workspace.write({f"{OURS}vhdl.v": translated})
        lines.append(f'`include "{OURS}vhdl.v"')
    for path in sources.verilog:
        include = f'`include "{FOLDER}/{path}"'
        old = reader.slang and not reader.new_keywords and path.lower().endswith(".v")
        lines += ['`begin_keywords "1364-2005"', include, "`end_keywords"] if old else [include]
    sources.workspace.write({_ALL: "\n".join(lines) + "\n"})


def _script(sources: Sources, reader: _Reader, top: str, params: Mapping[str, str]) -> list[str]:
    # Most includes were given their whole path. These are for names that come from macros.
    includes = " ".join(f"-I{FOLDER}/{folder}" for folder in sources.folders if re.fullmatch(r"[\w./+-]+", folder))
    if reader.slang:
        mode = _flat_options(sources, top, params) if reader.flat else f"{_SLANG_HIERARCHY} --top {_SHELL}"
        read = f"{_SLANG} {mode}"
    else:
        read = _SYSTEM_VERILOG if reader.new_keywords else _VERILOG
    used = {instance.module for unit in sources.units if not unit.vhdl for instance in unit.instances}
    return [
        *primitives.declarations(() if reader.slang else used - {unit.name for unit in sources.units}),
        f"{read} {includes} {_ALL}",
        f"hierarchy -top {top if reader.flat else _SHELL}",
        *_AFTER_READING,
    ]


def _flat_options(sources: Sources, top: str, params: Mapping[str, str]) -> str:
    """Here slang would pass over a parameter that the top does not have."""
    unit = find_module(sources.units, top)
    if unknown := [name for name in params if unit and name not in unit.parameters]:
        raise _explained(sources, top, [f"{_ALL}:1: {top} has no parameter {unknown[0]}."])
    if quoted := [name for name, value in params.items() if '"' in value and "'" in value]:
        raise source_error(f"params.{quoted[0]}: this design cannot be given a string with an apostrophe.")
    given = "".join(
        f"-G '{name}={value}'\n" if '"' in value else f'-G "{name}={value}"\n' for name, value in params.items()
    )
    sources.workspace.write({f"{OURS}options.f": given})
    return f"{_SLANG_FLAT} --top {top} -f {OURS}options.f"


def _misread(log: str) -> str:
    """Yosys's own reader takes a hierarchical reference for a new, undriven wire."""
    match = re.search(r"^(\S.*?:\d+): Warning: Identifier `\\(\S+\.\S+)' is implicitly declared", log, re.MULTILINE)
    return f"{match[1]}: the reference {match[2]} cannot be resolved." if match else ""


def _refuse_conflicts(sources: Sources, log: str) -> None:
    pattern = r"(?:multiple conflicting drivers for|Drivers conflicting with a constant \S+ driver)(.*)((?:\n {4}.*)*)"
    for match in re.finditer(pattern, log):
        if "$tribuf" not in match[2]:
            signal = re.sub(r"\$paramod\S*?\\|\\|:$", "", match[1].strip()) or "A signal"
            place = re.search(rf"{FOLDER}/[^:$]+:\d+", match[2])
            raise refusal(sources, f"{place[0] + ': ' if place else ''}{signal} has more than one driver.")


def _errors(log: str) -> str:
    lines = [line for line in log.splitlines() if "ERROR: " in line and "Design elaboration failed" not in line]
    return "\n".join(dict.fromkeys(line.replace("ERROR: ", "") for line in lines[:3])) or error_lines(log)


def _explained(sources: Sources, top: str, errors: list[str]) -> StageError:
    # Yosys's own reader has no place for a file that ends too early.
    errors = [e for e in errors if not _NEEDS_FLATTENING.search(e) and "unexpected end of file" not in e] or errors
    message = errors[-1] if _FINAL.search(errors[-1]) else errors[0]
    unit = find_module(sources.units, top)
    if _MISSING_FILE.search(message):
        others = [path for path in sources.contents if path not in sources.design.sources]
        message += (
            f"\nBeside its sources, the design has these files: {describe(others[:20])}. A file must lie in the"
            " design's folder; name its folder under `include_dirs`, or the file under `data`."
        )
    elif name := re.search(r"unknown module '(.*?)'", message):
        message = f"{message.partition('unknown module')[0].splitlines()[-1]}{no_module(sources, name[1])}"
    elif re.search(_IN_SHELL, message) and unit:
        message = f"params: {message} The parameters of {top} are: {describe(list(unit.parameters))}."
    else:
        return refusal(sources, _without_our_places(_at_end_of_file(sources, message)))
    return source_error(_without_our_places(message))


def _without_our_places(message: str) -> str:
    return re.sub(rf"{OURS}\w+\.v:\d+: ", "", message)


def _at_end_of_file(sources: Sources, message: str) -> str:
    if place := re.match(rf"{OURS}all\.v:(\d+): ", message):
        # The reader had left the file when it noticed.
        before = sources.workspace.read(_ALL).split("\n")[: int(place[1])]
        for path in re.findall(rf'`include "{FOLDER}/(.*)"', "\n".join(before))[-1:]:
            message = f"{path}:{len(sources.contents[path].splitlines())}: {message[place.end() :]}"
    return message


def no_module(sources: Sources, name: str) -> str:
    known = sorted({unit.name for unit in sources.units if unit.kind == "module"})
    return f"the module {name} is in none of the sources. They have: {describe(known[:40])}."
