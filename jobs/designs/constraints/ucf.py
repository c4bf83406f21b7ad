"""What the statements of ISE's UCF files mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..waveform import Waveform
from .model import AMOUNT, TIME, Clock, Effect, Timing, nanoseconds, waveform
from .source import ConstraintError, Place, Source
from .statements import NAME, Statement, statements

_GAP = r"[\s:]*+"
_PERIOD = (
    rf'(?P<period>(?:(?P<time>{TIME})|"?(?P<master>TS\w+)"?(?:\s*+(?P<sign>[*/])\s*+(?P<factor>{AMOUNT}))?)'
    rf"(?:{_GAP}PHASE\s*+(?P<back>-)?\+?\s*+(?P<phase>{TIME}))?"
    rf"(?:{_GAP}(?P<first>HIGH|LOW)\b(?:{_GAP}(?:(?P<share>{AMOUNT})\s*+%|(?P<pulse>{TIME})))?)?)"
    r"(?P<rest>\s*+(?:(?:INPUT_JITTER|PRIORITY)\b[^|]*)?)"
)
_NET = re.compile(rf"(?:NET|INST|PIN)\s++({NAME})", re.IGNORECASE)
_ON_NET = re.compile(rf"PERIOD\s*+=?\s*+{_PERIOD}", re.IGNORECASE)
_GROUP = re.compile(rf"TNM(?:_NET)?\s*+=\s*+(?:FFS[\s:]++)?({NAME})", re.IGNORECASE)
_SPEC = rf"TIMESPEC\s++(?P<name>{NAME})\s*+=\s*+"
_ON_GROUP = re.compile(rf"{_SPEC}PERIOD{_GAP}(?:TIMEGRP\s++)?(?P<group>{NAME}){_GAP}{_PERIOD}", re.IGNORECASE)
_IGNORED = re.compile(rf"{_SPEC}FROM{_GAP}(?P<from>{NAME}){_GAP}TO{_GAP}(?P<to>{NAME}){_GAP}TIG", re.IGNORECASE)
_HARMLESS = re.compile("IOSTANDARD|DRIVE|SLEW|FAST|SLOW|PULLUP|PULLDOWN|KEEPER|DIFF_TERM|TNM|TNM_NET|CONFIG|TIMEGRP")


class UcfReader:
    """Takes all of a design's UCF files at once, since a statement may use a name that a later one gives."""

    def __init__(self, timing: Timing) -> None:
        self._timing = timing
        self._ports = {port.name.lower() for port in timing.top.ports} - {name.lower() for name in timing.top.clocks}
        self._groups: dict[str, list[str]] = defaultdict(list)
        self._specs: dict[str, Clock] = {}

    def read(self, sources: Sequence[Source]) -> None:
        every = [statement for source in sources for statement in statements(source, ".ucf")]
        specs = [statement for statement in every if statement.keyword.upper() == "TIMESPEC"]
        for statement in every:
            if statement.keyword.upper() != "TIMESPEC":
                self._constraints(statement)
        periods = [(statement, _ON_GROUP.fullmatch(statement.text)) for statement in specs]
        # Those that are derived from another come last.
        for statement, period in sorted(periods, key=lambda pair: bool(pair[1] and pair[1]["master"])):
            if period:
                self._period(statement, period)
            else:
                self._paths(statement)

    def _constraints(self, statement: Statement) -> None:
        net = _NET.match(statement.text)
        name = net[1].strip('"') if net else ""
        ports = self._timing.clock_ports(name) if statement.keyword.upper() == "NET" else []
        at_port = re.split(r"[<\[(]", name)[0].lower() in self._ports
        constraints = list(_split(statement, net.end() if net else 0))
        for text, place in constraints:
            keyword = re.split(r"[\s=]", text, maxsplit=1)[0].upper()
            if group := _GROUP.fullmatch(text):
                self._groups[group[1].strip('"').lower()] += ports
            elif ports and (period := _ON_NET.fullmatch(text)) and period["time"]:
                self._timing.declare(self._clock("", ports, period, place))
            elif len(constraints) == 1 and (re.search(r"\bOFFSET\s*=", text.upper()) or (at_port and keyword == "TIG")):
                self._timing.remark(Effect.PORTS, "TIG" if keyword == "TIG" else "OFFSET", statement.place)
            elif _HARMLESS.fullmatch(keyword) or (keyword == "LOC" and statement.keyword.upper() == "NET"):
                self._timing.remark(Effect.NONE, keyword, place)
            else:
                self._timing.remark(Effect.EXCEPTION if keyword == "TIG" else Effect.SETTING, keyword, place)

    def _period(self, statement: Statement, period: re.Match[str]) -> None:
        name, ports = period["name"].strip('"'), self._ports_of(period["group"])
        if not ports:
            self._timing.other_clocks.add(name)
            self._timing.remark(Effect.SETTING, f"PERIOD {name}, which is on no clock port,", statement.place)
            return
        start, end = (statement.place.start + offset for offset in period.span("period"))
        clock = self._clock(name, ports, period, replace(statement.place, start=start, end=end))
        self._specs[name.lower()] = clock
        self._timing.declare(clock)
        if "JITTER" in period["rest"].upper():
            self._timing.remark(Effect.SETTING, "INPUT_JITTER", statement.place)

    def _paths(self, statement: Statement) -> None:
        ignored = _IGNORED.fullmatch(statement.text)
        sources, targets = (self._ports_of(ignored[end]) if ignored else [] for end in ("from", "to"))
        if sources and targets and not set(sources) & set(targets):
            self._timing.leave_untimed(sources, targets)
        elif re.search(r"=\s*PERIOD\b", statement.text, re.IGNORECASE):
            self._timing.remark(Effect.UNREAD, "PERIOD", statement.place)
        else:
            self._timing.remark(Effect.EXCEPTION, "TIMESPEC", statement.place)

    def _ports_of(self, group: str) -> list[str]:
        return list(dict.fromkeys(self._groups.get(group.strip('"').lower(), ())))

    def _clock(self, name: str, ports: list[str], period: re.Match[str], place: Place) -> Clock:
        """The clock of a PERIOD. ISE relates two only if one's period is given in terms of the other's."""
        if period["time"]:
            shape = _shape(period, nanoseconds(period["time"]) or 0, place)
            as_frequency = period["time"].lower().rstrip().endswith("hz")
            return Clock(name, (*ports,), shape, place, f"ucf {name or ports[0]}", as_frequency=as_frequency)
        master = self._specs.get(period["master"].lower())
        if not master or not master.waveform:
            return Clock(name, (*ports,), None, place, f"ucf {name}")
        if not (factor := float(period["factor"] or 1)):
            raise ConstraintError(place, "a period cannot be multiplied or divided by 0")
        # The factor applies to the master's value as it is written: to its frequency, or to its period.
        longer = (period["sign"] == "*") != master.as_frequency
        shape = _shape(period, master.waveform.period_ns * (factor if longer else 1 / factor), place)
        return Clock(name, (*ports,), shape, place, master.time_base, master.ports[0], master.as_frequency)


def _split(statement: Statement, start: int) -> Iterator[tuple[str, Place]]:
    """The constraints that | joins in one statement."""
    for found in re.compile(r'(?=[^\s|])(?:"[^"\n]*"|[^|])+').finditer(statement.text, start):
        begin, text = statement.place.start + found.start(), found[0].rstrip()
        yield text, replace(statement.place, start=begin, end=begin + len(text))


def _shape(period: re.Match[str], period_ns: float, place: Place) -> Waveform:
    """The waveform of a PERIOD. HIGH or LOW names the pulse with which a period starts, and gives its length."""
    pulse_ns = nanoseconds(period["pulse"] or "") or period_ns * float(period["share"] or 50) / 100
    rise_ns, fall_ns = (pulse_ns, period_ns) if (period["first"] or "").upper() == "LOW" else (0, pulse_ns)
    shift_ns = (nanoseconds(period["phase"] or "") or 0) * (-1 if period["back"] else 1)
    return waveform(place, period_ns, (rise_ns + shift_ns, fall_ns + shift_ns))
