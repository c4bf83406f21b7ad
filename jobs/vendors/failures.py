"""Why a run failed, from the errors in its log."""

import re
from typing import Literal

from .common.model import LogFailure, Tool

_Kind = Literal["licence", "source", "does_not_fit", "unknown_part"]
_LONGEST_MESSAGE = 1000

# An error's code, and its text with the lines that it wraps onto.
_ERRORS: dict[Tool, str] = {
    "vivado": r"^ERROR: \[([\w ]+ [\w-]+)\] (.*(?:(?<=determining)\n.*)?)",
    "ise": r"^(?:FATAL_|INTERNAL_)?ERROR:([A-Za-z]\w*(?::\d+[a-z]?)?)(?: ?- |:)(.*(?:\n {3}\S.*)*)",
    "quartus": r"^ *(?:Error ?\((\d+)\)|(?:Internal )?Error): (?!Peak v|Processing e|Elapsed t|Total CPU|System p)(.*)",
}
# Codes and words of each kind. Only errors are searched: good runs mention licences too.
_KINDS: dict[Tool, dict[_Kind, tuple[str, str]]] = {
    "vivado": {
        "licence": (r"Common 17-345", r"valid licen[sc]e|licen[sc]e (check|was not|not found)"),
        "unknown_part": (
            r"Coretcl 2-106|Device 21-436",
            r"\bpart\b.{0,80}(not (be )?found|not supported)|no parts matched",
        ),
        "does_not_fit": (
            r"DRC UTLZ-\d+|Synth 8-(583[345]|3323|7048)|Place 30-(640|487|415|58|4)",
            r"over-?utili[sz]|UTLZ-1|than are available|more instances than sites",
        ),
        "source": (r"Synth 8-\d+|HDL 9-\d+|VRFC .*|DRC (INBB|MDRV)-\d+|Vivado 12-172", r"top module.{0,80}not found"),
    },
    "quartus": {
        "licence": (r"292\d{3}|119013", r"licen[sc]e"),
        "unknown_part": (
            r"125095|20004",
            r"part name.{0,80}(invalid|illegal)|(device|family).{0,80}not (installed|valid)",
        ),
        "does_not_fit": (
            r"1700(11|12|48)|171000|11802|169281|169282|179000|184037|276003",
            r"can(')?t fit|cannot fit|can't place all|device (contains|has) only",
        ),
        "source": (r"10\d{3}|12(002|006|007|014|061|152|153)|13\d{3}|16045", r"(Verilog HDL|VHDL) (\w+ )?error"),
    },
    "ise": {
        "licence": (r"Security(:.*)?|Map:258", r"licen[sc]e"),
        "unknown_part": (
            r"Map:92",
            r"(invalid|illegal|unknown|not a valid) (target )?(part|device|package|architecture)",
        ),
        "does_not_fit": (r"Pack:(18|2309|2310)|Map:(115|237)|Place:(543|836)", r"too (large|many)|not fit|overmapped"),
        "source": (r"HDL(Compilers?|Parsers):\d+|Xst:\d+|NgdBuild:(604|455|924)", r"syntax error"),
    },
}
# Synthesis has one range of codes for all its errors, so these phrases go before the codes. No name can hold them.
_PHRASES: dict[_Kind, str] = {
    "does_not_fit": r"than (the )?device capacity|(been|is|are) over-?utili[sz]ed|more than 100% of device resources"
    r"|than are available in the (target )?device|device (contains|has) only",
    "licence": r"valid licen[sc]e was not found",
}
# The simulator's and the programmer's, which share the log of a Vivado session with the build.
_NOT_OF_A_BUILD = re.compile(
    r"^ERROR: \[(VRFC|XSIM|USF-|Simtcl|Wavedata|Labtools|Xicom|Hsi|Vivado 12-4473|Common 17-39\] 'launch_simulation).*",
    re.MULTILINE,
)
_BUSY = (
    r"licensed number of users already reached|all (of the )?licen[sc]es? (are )?(currently )?in use"
    r"|maximum number of users|Licensing error: ?-4\b"
)


def failure_in(log: str) -> LogFailure | None:
    """The first error that tells the cause, else the first of all. None if the log has no error."""
    log = log.replace("\r", "")
    for tool, pattern in _ERRORS.items():
        errors = [(code, " ".join(text.split())[:_LONGEST_MESSAGE]) for code, text in re.findall(pattern, log, re.M)]
        # Any program may print "Error:", so that alone does not make a log Quartus's.
        if not errors or (tool == "quartus" and "Quartus" not in log and not any(code for code, _ in errors)):
            continue
        code, message = next((one for one in errors if _kind(tool, *one)), errors[0])
        kind = _kind(tool, code, message) or "tool"
        if kind == "unknown_part" and (named := re.search(r"No parts matched '.{0,80}'", log)):
            message += f" {named[0]}."
        busy = kind == "licence" and re.search(_BUSY, " ".join(log.split()), re.IGNORECASE) is not None
        return LogFailure(tool=tool, kind=kind, code=code or None, message=message, licence_busy=busy)
    return None


def build_failure_in(log: str) -> LogFailure | None:
    """As `failure_in`, for a log that may also hold the errors of a test bench or of programming a board."""
    return failure_in(_NOT_OF_A_BUILD.sub("", log))


def _kind(tool: Tool, code: str, message: str) -> _Kind | None:
    for kind, phrases in _PHRASES.items():
        if re.search(phrases, message, re.IGNORECASE):
            return kind
    # Codes come before single words, since a message about the source may quote any word.
    kinds = _KINDS[tool].items()
    for kind, (codes, _) in kinds:
        if re.fullmatch(codes, code):
            return kind
    for kind, (_, words) in kinds:
        if re.search(words, message, re.IGNORECASE):
            return kind
    return None
