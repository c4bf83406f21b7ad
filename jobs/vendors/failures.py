"""Why a run failed, from the errors in its log."""

import re

from .common.model import LogFailure
from .common.reader import Cause, Reader
from .readers import READERS

_LONGEST_MESSAGE = 1000

# Synthesis has one range of codes for all its errors, so these phrases go before the codes. No name can hold them.
_PHRASES: dict[Cause, str] = {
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
    for reader in READERS.values():
        errors = [
            (code, " ".join(text.split())[:_LONGEST_MESSAGE]) for code, text in re.findall(reader.error, log, re.M)
        ]
        is_its_log = reader.log_word is None or reader.log_word in log or any(code for code, _ in errors)
        if not errors or not is_its_log:
            continue
        code, message = next((one for one in errors if _kind(reader, *one)), errors[0])
        kind = _kind(reader, code, message) or "tool"
        if kind == "unknown_part" and (named := re.search(r"No parts matched '.{0,80}'", log)):
            message += f" {named[0]}."
        busy = kind == "licence" and re.search(_BUSY, " ".join(log.split()), re.IGNORECASE) is not None
        return LogFailure(tool=reader.tool, kind=kind, code=code or None, message=message, licence_busy=busy)
    return None


def build_failure_in(log: str) -> LogFailure | None:
    """The failure of a build, in a log that may also hold the errors of a test bench or of programming a board."""
    return failure_in(_NOT_OF_A_BUILD.sub("", log))


def _kind(reader: Reader, code: str, message: str) -> Cause | None:
    for kind, phrases in _PHRASES.items():
        if re.search(phrases, message, re.IGNORECASE):
            return kind
    # Codes come before single words, since a message about the source may quote any word.
    kinds = reader.causes.items()
    for kind, (codes, _) in kinds:
        if re.fullmatch(codes, code):
            return kind
    for kind, (_, words) in kinds:
        if re.search(words, message, re.IGNORECASE):
            return kind
    return None
