"""What the statements of Lattice's LPF files and of IceStorm's PCF files mean."""

import re

from .model import TIME, Clock, Effect, Timing, nanoseconds, waveform
from .source import ConstraintError, Source
from .statements import NAME, Statement, statements

_CLOCK = re.compile(
    rf"\w+\s++(?:(?:PORT|NET)\s++)?(?:(?![\d.])(?P<port>{NAME})\s++)?(?P<time>{TIME})"
    rf"(?:\s*+(?P<level>HIGH|LOW)\s++(?P<pulse>{TIME}))?(?P<rest>\s*+\b[A-Z_]{{4}}.*|\s*;?)",
    re.IGNORECASE | re.DOTALL,
)
_BETWEEN = re.compile(rf"BLOCK\s+PATH\s+FROM\s+CLKNET\s+({NAME})\s+TO\s+CLKNET\s+({NAME})", re.IGNORECASE)
_ALL_BETWEEN = re.compile(r"BLOCK\s+INTERCLOCKDOMAIN\s+PATHS", re.IGNORECASE)
# Diamond starts every file with these kinds of BLOCK, and none of them covers a path from data to data.
_HARMLESS = re.compile(
    r"(SET_IO|IOBUF|SYSCONFIG|BANK|COMMERCIAL|INDUSTRIAL|LOCATE\s+COMP|BLOCK\s+(ASYNC|RESET|JTAG)PATHS)\b",
    re.IGNORECASE,
)


def read_lattice(timing: Timing, source: Source, suffix: str) -> None:
    for statement in statements(source, suffix):
        keyword = statement.keyword.upper()
        between = _BETWEEN.fullmatch(statement.text)
        ends = [timing.clock_ports(name.strip('"')) for name in between.groups()] if between else [[]]
        if keyword in ("FREQUENCY", "PERIOD", "SET_FREQUENCY"):
            _declare(timing, statement, "ns" if keyword == "PERIOD" else "mhz")
        elif all(ends) and not set(ends[0]) & set(ends[1]):
            timing.leave_untimed(ends[0], ends[1])
        elif _ALL_BETWEEN.fullmatch(statement.text):
            timing.leave_untimed(timing.top.clocks, timing.top.clocks)
        elif _HARMLESS.match(statement.text):
            timing.remark(Effect.NONE, statement.keyword, statement.place)
        else:
            relaxes = keyword in ("BLOCK", "MULTICYCLE", "MAXDELAY")
            timing.remark(Effect.EXCEPTION if relaxes else Effect.SETTING, statement.keyword, statement.place)


def _declare(timing: Timing, statement: Statement, unit: str) -> None:
    """Declares a clock on its port, or without one on all. Neither format says how two clocks are related."""
    place = statement.place
    if not (found := _CLOCK.fullmatch(statement.text)):
        wanted = "a clock's port, and its period or frequency as a plain number"
        raise ConstraintError(place, f"{statement.text[:100]!r} must give {wanted}")
    period_ns = nanoseconds(found["time"], unit) or 0
    pulse_ns = nanoseconds(found["pulse"] or "") or period_ns / 2
    high_ns = period_ns - pulse_ns if (found["level"] or "").upper() == "LOW" else pulse_ns
    shape = waveform(place, period_ns, (0, high_ns))
    pattern = (found["port"] or "*").strip('"')
    if not (ports := timing.clock_ports(pattern)):
        timing.remark(Effect.NO_CLOCK, f"{statement.keyword} on {pattern[:40]!r}", place)
    for port in ports:
        if found["port"] or port not in timing.by_port:
            timing.declare(Clock("", (port,), shape, place, f"lattice {port}"))
    if rest := found["rest"].strip(" \t\n;"):
        timing.remark(Effect.SETTING, rest.split()[0], place)
