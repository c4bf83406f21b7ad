"""What the files of a design may hold, unless they come from a repository that the operator lists."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from ..basics.problems import describe, invalid, refused
from . import constraints
from .design import Design
from .outline import code_of, is_vhdl
from .selection import SOURCE_SUFFIXES, found, search_folders

LISTED_ONLY = "is taken only through `git`, from a repository that the operator lists"
# A vendor's tool reads some files unasked, such as start-up scripts and settings. None has one of these suffixes.
_DATA_SUFFIXES = (".hex", ".mem", ".vmem", ".mif", ".coe", ".bin", ".dat", ".data", ".init", ".rom", ".txt", ".csv")
_HARMLESS_SUFFIXES = (*SOURCE_SUFFIXES, ".h", ".inc", ".vi", ".def", *_DATA_SUFFIXES)

_HARMLESS_TASKS = (
    r"signed|unsigned|clog2|bits|size|left|right|low|high|increment|(unpacked_)?dimensions|countones|countbits|"
    r"onehot0?|isunknown|cast|typename|rtoi|itor|(real|bits)to(real|bits)|ln|log10|exp|sqrt|pow|floor|ceil|"
    r"a?(sin|cos|tan)h?|readmem[hb]|(display|write|strobe|monitor)[bho]?|sformatf?|error|warning|info|fatal|finish|stop|"
    r"s?time|realtime|u?random|urandom_range|past|rose|fell|stable|changed|sampled|unit|root|(test|value)\$plusargs"
)
_IN_VERILOG = {
    "the system task {}": rf"(?<![\w$])\$(?!(?:{_HARMLESS_TASKS})(?![\w$]))[A-Za-z_`][\w$]*",
    "an include whose name comes from a macro": r'`include(?!\s*")',
    "a macro that pastes words or strings together": r'``|`"',
    "a call of foreign code": r'"DPI(-C)?"',
}
_IN_VHDL = {
    "a file that may be written": r"\b(write_mode|append_mode|file_open_kind|is\s+out\s+\")",
    "a call of foreign code": r"\battribute\s+foreign\b",
}
# Tools read these in comments too.
_ANYWHERE = {
    "the directive {}": r"altera_attribute|sdc_statement|read_comments_as_hdl|`uselib",
    "encrypted code": r"(pragma\s+|`)protect(ed)?\b",
    "a line break that tools disagree about": r"\r(?!\n)|[\v\0]",
}
_INTERPRETER = re.compile(r"(.*/)?(python[\d.]*|sh|bash|perl|tclsh)")
_STRING = re.compile(r'(`include\s*)?"((?:\\.|[^"\\\n])*)"')
_LEAVES = re.compile(r"(/|~/|\\\\|[A-Za-z]:[/\\]|\\(0?57|x2f))\S|(.*[/\\])?\.\.[/\\]", re.IGNORECASE)


def check_design(design: Design, contents: Mapping[str, bytes]) -> None:
    """Raises `InvalidInputError` for whatever could run code. The service applies this before it queues anything."""
    for path in contents:
        if clash := next((folder for folder in PurePosixPath(path).parents if str(folder) in contents), None):
            raise invalid("design.files", str(clash), "is both a file and a folder")
    if design.trusted:
        _check_command(design, contents)
        return
    for field in ("scripts", "board_test"):
        if getattr(design, field):
            raise invalid(f"design.{field}", design.name, f"can run code, so it {LISTED_ONLY}")
    for path in design.constraints:
        if not path.lower().endswith(constraints.SUFFIXES):
            reason = f"is of a kind that may run code, so it {LISTED_ONLY}"
            raise invalid("design.constraints", path, reason, describe(constraints.SUFFIXES))
        if refusal := constraints.refusal(path, contents[path]):
            line, what = refusal
            message = f"{path}:{line}: {what} {LISTED_ONLY}. Others may give only plain constraints."
            raise refused("design.constraints", message, value=path)


def vendor_refusal(design: Design, contents: Mapping[str, bytes], values: Iterable[object]) -> str | None:
    """Why a vendor's tool may not read these files. It is not confined, so their text must show them to be harmless."""
    # These come from whoever submits, even if the files do not.
    for value in (*values, *design.defines.values()):
        if isinstance(value, str) and _LEAVES.match(value):
            return f"The path {value} leaves the design's folder, and a vendor's tool runs unconfined."
    reason = None if design.trusted else next(_hazards(design, contents), None)
    return reason and f"{reason} {LISTED_ONLY}, since a vendor's tool runs unconfined."


def _check_command(design: Design, contents: Mapping[str, bytes]) -> None:
    """The repository is trusted, but the command comes from whoever submits."""
    if design.board_test:
        program, *arguments = design.board_test.command
        script = arguments[0] if arguments and _INTERPRETER.fullmatch(program) else program
        if posixpath.normpath(script) not in contents:
            allowed = "one of `board_test.files`, alone or after python3, sh, bash, perl or tclsh"
            raise invalid("design.board_test.command", script, "is not a file of the repository", allowed)


def _hazards(design: Design, contents: Mapping[str, bytes]) -> Iterator[str]:
    for path in contents:
        if path not in design.constraints and not path.lower().endswith(_HARMLESS_SUFFIXES):
            yield f"The file {path}, which is neither RTL nor a memory file,"
    folders, read = search_folders(design), list(design.sources)
    for path in read:
        text, vhdl = contents[path].decode("latin-1"), path in design.sources and is_vhdl(path)
        code = code_of(path if vhdl else "", contents[path])
        places = [(m.start(), what.format(m[0])) for what, p in _ANYWHERE.items() for m in re.finditer(p, text, re.I)]
        hazards, flags = (_IN_VHDL, re.I) if vhdl else (_IN_VERILOG, re.NOFLAG)
        for what, pattern in hazards.items():
            places += [(match.start(), what.format(match[0])) for match in re.finditer(pattern, code, flags)]
        for match in _STRING.finditer(code):
            named = list(found([match[2]], [posixpath.dirname(path), *folders], contents))
            read += [name for name in dict.fromkeys(named) if match[1] and name not in read]
            if _LEAVES.match(match[2]) and not named:
                places.append((match.start(), f"the path {match[2][:100]}, which leaves the design's folder,"))
        if places:
            offset, what = min(places)
            line = text.count("\n", 0, offset) + 1
            yield f"{path}:{line}: {what}"
