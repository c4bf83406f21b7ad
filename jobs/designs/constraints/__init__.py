"""The one reader of constraint files, for the screening of submissions and for every flow.

`tcl` and `statements` have the formats' syntax, which `screening` checks. `sdc`, `ucf` and `lattice` have their
meaning, and put it into a `Timing`.
"""

from collections.abc import Sequence

from ..top import Top
from .lattice import read_lattice
from .model import MOST_CLOCKS, Timing
from .screening import screen
from .sdc import SdcReader
from .source import ConstraintError, Source
from .statements import KEYWORDS, statements
from .ucf import UcfReader

TCL_SUFFIXES = (".xdc", ".sdc", ".qsf")
SUFFIXES = (*TCL_SUFFIXES, *KEYWORDS)


def refusal(path: str, content: bytes) -> tuple[int, str] | None:
    """The line and the description of the first thing in a constraint file that is not plain."""
    try:
        screen(Source.of(path, content))
    except ConstraintError as error:
        return error.place.line, error.reason
    return None


def read_timing(sources: Sequence[Source], top: Top) -> Timing:
    """What the files say; of a clock, the last of them. Raises `ConstraintError` for one that is malformed."""
    timing = Timing(top)
    if sources and len(top.clocks) > MOST_CLOCKS:
        raise sources[0].error(0, f"constraints are read for a design of at most {MOST_CLOCKS} clocks")
    scripts = SdcReader(timing)
    formats = [_format(source) for source in sources]
    ucf_files = [source for source, suffix in zip(sources, formats, strict=True) if suffix == ".ucf"]
    for source, suffix in zip(sources, formats, strict=True):
        if suffix in TCL_SUFFIXES:
            scripts.run(source)
        elif suffix != ".ucf":
            read_lattice(timing, source, suffix)
        elif source is ucf_files[-1]:
            UcfReader(timing).read(ucf_files)
    return timing


def _format(source: Source) -> str:
    """The suffix of the file's format. A listed repository may give a file any suffix, so its first word may tell."""
    source.require_text()
    if source.suffix in SUFFIXES:
        return source.suffix
    first = next((statement.keyword.upper() for statement in statements(source, ".pcf")), "")
    return next((suffix for suffix, keywords in KEYWORDS.items() if first in keywords.split()), ".sdc")
