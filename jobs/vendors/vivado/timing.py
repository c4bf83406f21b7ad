"""Vivado's `report_timing_summary`."""

import re
from collections.abc import Iterator

from ..common.model import Clock, Timing
from ..common.text import NUMBER, Report, count, decimal, is_negative, megahertz
from . import paths as vivado_paths
from .header import Headed
from .sections import Row, Summary, ends_of

# The shortest period that something allows, and what that is.
_Limit = tuple[float, str]

_PULSE_CHECK = rf"^(Min Period|Low Pulse Width|High Pulse Width) .*? ({NUMBER}) +({NUMBER}) +{NUMBER} "
_SOME = r"There (?:are|is) ([1-9]\d*)"
_UNTIMED = {
    rf"{_SOME} pins? that (?:are|is) not constrained for maximum delay\.": "endpoints without a constraint",
    rf"{_SOME} combinational (?:latch )?loops? ": "combinational loops",
    rf"{_SOME} generated clocks? that (?:are|is) not connected": "generated clocks without a source",
}
_OPEN_PORTS = rf"{_SOME} (?:input )?ports? with no (?:in|out)put delay (?:specified|but user has a false path)"
_FULL_DIGITS = 3


def read(headed: Headed) -> Timing:
    report, summary = headed.report, Summary(headed)
    verdict = report.need(
        r"^(All user specified timing constraints are met|Timing constraints are not met|There are no user spec)",
        "the verdict on its constraints",
    )
    periods = dict(re.findall(rf"^ *(\S+) +\{{[^}}\n]*\}} +({NUMBER})", summary.clock_lines, re.MULTILINE))
    rounding = max(0.01, 10.0 ** -digits_of(headed))
    clocks = [_clock(name, decimal(period) or 0, summary, rounding) for name, period in periods.items()]
    return Timing(
        clocks=clocks,
        timing_met=verdict.startswith("All") if clocks and not verdict.startswith("There") else None,
        timed=True,
        unclocked=bool(report.find(rf"{_SOME} register/latch pins? with no clock")),
        untimed=list(_untimed(headed)),
        untimed_ports=bool(report.find(_OPEN_PORTS)),
        failing=list(_failing(summary)),
        warnings=list(_warnings(headed)),
        setup_checked=_checks(headed, "setup"),
        hold_checked=_checks(headed, "hold"),
    )


def digits_of(headed: Headed) -> int:
    given = count(headed.value("si"))
    return _FULL_DIGITS if given is None else min(given, _FULL_DIGITS)


def _checks(headed: Headed, check: str) -> bool:
    """Whether the report's options leave in this check, which is `setup` or `hold`."""
    other, others_delay = ("hold", "min") if check == "setup" else ("setup", "max")
    return not (headed.value("de") == others_delay or (headed.has(other) and not headed.has(check)))


def covers_all_cells(headed: Headed) -> bool:
    return not headed.has("ce") and not headed.has("inter")


def _untimed(headed: Headed) -> Iterator[str]:
    yield from (what for pattern, what in _UNTIMED.items() if headed.report.find(pattern))
    if not covers_all_cells(headed):
        yield "what the options of report_timing_summary leave out"


def _warnings(headed: Headed) -> Iterator[str]:
    status = headed.fields.get("Speed File", "").split()[1:2]
    if status and status[0].isalpha() and status[0].upper() != "PRODUCTION":
        yield f"The part's timing model is not final: Vivado marks its speed file {status[0]}."
    if digits_of(headed) < _FULL_DIGITS:
        yield "The timing summary rounds its slacks (-significant_digits), so fmax is not exact."
    if not headed.fields:
        yield "The timing summary names no design and no date (-no_header), so only its folder ties it to this run."
    if _slow_corner_is_off(headed.report):
        yield "The slow corner was left out of the timing analysis, so fmax is not that of the worst corner."


def _slow_corner_is_off(report: Report) -> bool:
    return report.find(r"^ +Slow +(No) +(?:Yes|No) *$") is not None


def _failing(summary: Summary) -> Iterator[str]:
    for name, row in summary.within.items():
        if _fails(row, "WHS(ns)"):
            yield f"hold on {name}"
        if _fails(row, "WPWS(ns)"):
            yield f"pulse width on {name}"
    for row in summary.between + summary.other_groups:
        group, start, end = ends_of(row)
        ends = (("from", start), ("to", end), ("in group", group.strip("*")))
        where = "".join(f" {word} {name}" for word, name in ends if name)
        yield from (
            check + where for check, column in (("setup", "WNS(ns)"), ("hold", "WHS(ns)")) if _fails(row, column)
        )


def _fails(row: Row, column: str) -> bool:
    return is_negative(row.get(column))


def _clock(name: str, period: float, summary: Summary, rounding: float) -> Clock:
    row, detail = summary.within.get(name, {}), summary.details.get(("", name, name), "")
    wns, pulse_slack = decimal(row.get("WNS(ns)")), decimal(row.get("WPWS(ns)"))
    paths = vivado_paths.setup_paths(detail)
    own_groups = [other for other in summary.other_groups if ends_of(other)[1:] == (name, name)]
    scaled = _scaled_periods(period, wns, paths, rounding)
    pulse_limits = _pulse_limits(period, detail)
    limits = [
        *(pulse_limits or _pulse_limit_by_slack(period, pulse_slack)),
        *((shortest, "a critical path that does not take exactly one period") for shortest in scaled.values()),
        *(
            (period - slack, f"the paths of group {ends_of(other)[0].strip('*')}")
            for other in own_groups
            if (slack := decimal(other.get("WNS(ns)"))) is not None
        ),
    ]
    shortest, cause = max(limits, default=(None, None))
    crossings = (ends_of(other)[1:] for other in summary.between if decimal(other.get("WNS(ns)")) is not None)
    return Clock(
        name=name,
        period_ns=period,
        wns_ns=wns,
        fmax_mhz=None if wns is None else megahertz(period - wns),
        tns_ns=None if wns is None else decimal(row.get("TNS(ns)")),
        hold_ns=decimal(row.get("WHS(ns)")),
        hold_violated=any(_fails(one, "WHS(ns)") for one in (row, *own_groups)),
        limit_mhz=megahertz(shortest),
        limit_cause=cause,
        possible_limit_mhz=None if pulse_limits or pulse_slack is None else megahertz(period - pulse_slack),
        worst_path_mhz=megahertz(scaled.get(0)),
        related=sorted({clock for ends in crossings if name in ends for clock in ends} - {name, ""}),
        critical_path=vivado_paths.steps(paths[0]) if paths else [],
    )


def _scaled_periods(period: float, wns: float | None, paths: list[str], rounding: float) -> dict[int, float]:
    """By its place in the list, the period that each path allows which has half a period, or several."""
    found = {}
    for index, path in enumerate(paths):
        slack, requirement = vivado_paths.slack_of(path) if index else wns, vivado_paths.requirement_of(path)
        if slack is not None and requirement and abs(requirement - period) > rounding:
            found[index] = period * (1 - slack / requirement)
    return found


def _pulse_limits(period: float, detail: str) -> list[_Limit]:
    return [
        ((decimal(required) or 0) * period / share, f"the {check.lower()} check")
        for check, required, actual in re.findall(_PULSE_CHECK, detail, re.MULTILINE)
        if (share := decimal(actual))
    ]


def _pulse_limit_by_slack(period: float, slack: float | None) -> list[_Limit]:
    """The limit where no details name the check. It is taken for that of a pulse, which has half the period."""
    return [] if slack is None else [(period - 2 * slack, "a pulse width check")]
