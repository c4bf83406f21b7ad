"""Reads the reports of ISE."""

from typing import Any

from ..common.model import Area, VendorRun
from ..common.reader import Reader
from . import reports


def _counts(run: VendorRun, area: Area) -> tuple[dict[str, Any], dict[str, str]]:
    # Map leaves out the lines of what the design does not use.
    unused = {name: 0 for name in ("ffs", "dsps", "brams") if getattr(run, name) is None}
    return unused, {"brams": "The hierarchy table does not tell half blocks from whole ones."}


READER = Reader(
    tool="ise",
    title="ISE",
    recognises=reports.recognises,
    label=reports.label,
    is_timing=reports.is_timing,
    read=reports.read,
    counts=_counts,
    run_names=lambda first, _: [reports.label(first)],
    wanted=".mrp, .par and .twr",
    routing_reports="the .par and .twr files",
    instance_report="a map report written with -detail",
    error=r"^(?:FATAL_|INTERNAL_)?ERROR:([A-Za-z]\w*(?::\d+[a-z]?)?)(?: ?- |:)(.*(?:\n {3}\S.*)*)",
    causes={
        "licence": (r"Security(:.*)?|Map:258", r"licen[sc]e"),
        "unknown_part": (
            r"Map:92",
            r"(invalid|illegal|unknown|not a valid) (target )?(part|device|package|architecture)",
        ),
        "does_not_fit": (r"Pack:(18|2309|2310)|Map:(115|237)|Place:(543|836)", r"too (large|many)|not fit|overmapped"),
        "source": (r"HDL(Compilers?|Parsers):\d+|Xst:\d+|NgdBuild:(604|455|924)", r"syntax error"),
    },
    times_automatic_clocks=False,
)
