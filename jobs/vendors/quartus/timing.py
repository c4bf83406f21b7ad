"""The Quartus Timing Analyzer's `.sta.rpt` and `.sta.summary`. Each figure is the worst of all corners."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...stages.placements import PathStep
from ..common.model import Clock, Timing
from ..common.text import Report, count, decimal, is_negative, lowest
from .panels import Panels

_CHECKS = ("Setup", "Hold", "Recovery", "Removal", "Minimum Pulse Width")
_CORNER = r"(?:.* Model )?"
_UNTIMED = {332125: "combinational loops", 335093: "loops that it takes for latches"}
_TO_MEGAHERTZ = {"GHz": 1e3, "kHz": 1e-3, "KHz": 1e-3}


@dataclass(frozen=True)
class Slack:
    check: str
    clock: str
    slack: float | None
    total: float | None


def summary_slacks(report: Report) -> list[Slack]:
    if not re.search(r"\n\n-{60}\s*\Z", report.text):
        raise report.cut_short("its closing rule")
    entry = rf"^Type +: {_CORNER}({'|'.join(_CHECKS)}) '(.*)' *\nSlack *: (.*)\nTNS *: (.*)"
    return [
        Slack(check, clock, decimal(slack), decimal(total))
        for check, clock, slack, total in re.findall(entry, report.text, re.MULTILINE)
    ]


def report_slacks(panels: Panels) -> list[Slack]:
    return [
        Slack(check, row["Clock"], decimal(row.get("Slack")), decimal(row.get("End Point TNS")))
        for check in _CHECKS
        # Some releases leave the last word out of the pulse width panel's title.
        for row in panels.records(rf"{_CORNER}{check}(?: Summary)?")
        if "Clock" in row
    ]


def worst_setup(slacks: list[Slack]) -> dict[str, float | None]:
    return {one.clock: _worst(slacks, "Setup", one.clock) for one in slacks if one.check == "Setup"}


def from_slacks(slacks: list[Slack], names: list[str] | None = None) -> Timing:
    clocks = []
    every = (names or []) + [one.clock for one in slacks if one.clock != "n/a"]
    for name in dict.fromkeys(every):
        hold = _worst(slacks, "Hold", name)
        clocks.append(
            Clock(
                name=name,
                wns_ns=_worst(slacks, "Setup", name),
                tns_ns=lowest(one.total for one in slacks if (one.check, one.clock) == ("Setup", name)),
                hold_ns=hold,
                hold_violated=hold is not None and hold < 0,
            )
        )
    worst = lowest(one.slack for one in slacks)
    met = None if worst is None else worst >= 0
    return Timing(clocks=clocks, timing_met=met, timed=True, failing=_failing(slacks, set()))


def _failing(slacks: list[Slack], automatic: set[str]) -> list[str]:
    """The checks that fail. For a clock that Quartus made up, only those count that do not depend on its period."""
    failing = (
        f"{one.check.lower()} on {one.clock}"
        for one in slacks
        if (one.slack or 0) < 0
        and (one.check != "Setup" or one.clock == "n/a")
        and (one.clock not in automatic or one.check in ("Hold", "Removal"))
    )
    return list(dict.fromkeys(failing))


def from_report(report: Report, panels: Panels) -> Timing:
    periods = {row["Clock Name"]: decimal(row.get("Period")) for row in panels.records("Clocks") if "Clock Name" in row}
    slacks = report_slacks(panels)
    timing = from_slacks(slacks, list(periods))
    speeds = panels.records(rf"{_CORNER}Fmax Summary")
    paths = panels.records(rf"{_CORNER}Setup: '.*'")
    derived = set(re.findall(r"create_clock -period 1\.000 -name (\S+)", report.text))
    transfers = [(row.get("From Clock", ""), row.get("To Clock", "")) for row in _timed_transfers(panels)]
    for clock in timing.clocks:
        rows = [row for row in speeds if row.get("Clock Name") == clock.name]
        clock.period_ns = periods.get(clock.name)
        clock.automatic = clock.name in derived
        clock.fmax_mhz = lowest(_frequency(row.get("Fmax")) for row in rows)
        clock.restricted_fmax_mhz = clock.limit_mhz = lowest(_frequency(row.get("Restricted Fmax")) for row in rows)
        if clock.limit_mhz is not None:
            note = next(row.get("Note") for row in rows if _frequency(row.get("Restricted Fmax")) == clock.limit_mhz)
            clock.limit_cause = "Restricted Fmax" + (f" ({note})" if note else "")
        clock.critical_path = _worst_path(paths, clock.name)
        clock.related = sorted({name for ends in transfers if clock.name in ends for name in ends} - {clock.name})
    unconstrained = panels.pairs("Unconstrained Paths(?: Summary)?")
    timing.unclocked = any(count(unconstrained.get(f"{kind} Clocks")) for kind in ("Unconstrained", "Illegal"))
    timing.untimed_ports = any(count(unconstrained.get(f"Unconstrained {way} Ports")) for way in ("Input", "Output"))
    timing.untimed = [what for code, what in _UNTIMED.items() if f"Warning ({code})" in report.text]
    crossing = (one for clock in timing.clocks if not clock.automatic for one in _failing_into(clock, paths))
    timing.failing = list(dict.fromkeys([*_failing(slacks, derived), *crossing]))
    timing.ignored_constraints = any(f"Warning ({code})" in report.text for code in (332049, 332174))
    return timing


def _timed_transfers(panels: Panels) -> Iterator[dict[str, str]]:
    """The pairs of clocks with timed paths. Their cells count the paths by edge, or say `false path`."""
    for row in panels.records("Setup Transfers"):
        if any(count(value.lstrip("> ")) for column, value in row.items() if column.endswith(" Paths")):
            yield row


def _failing_into(clock: Clock, paths: list[dict[str, str]]) -> list[str]:
    """The failing paths from elsewhere into a clock, which its slack covers and its Fmax does not."""
    starts = {
        row.get("Launch Clock", "")
        for row in paths
        if row.get("Latch Clock") == clock.name and is_negative(row.get("Slack"))
    } - {clock.name}
    if starts:
        return [f"setup from {start} to {clock.name}" for start in sorted(starts)]
    fast_enough = clock.fmax_mhz and clock.period_ns and clock.fmax_mhz > 1000 / clock.period_ns
    return [f"setup into {clock.name}, on paths that its Fmax leaves out"] if clock.is_late and fast_enough else []


def _worst(slacks: list[Slack], check: str, clock: str) -> float | None:
    return lowest(one.slack for one in slacks if (one.check, one.clock) == (check, clock))


def _frequency(text: str | None) -> float | None:
    value = decimal(text)
    return None if not text or not value else round(value * _TO_MEGAHERTZ.get(text.split()[-1], 1), 5)


def _worst_path(paths: list[dict[str, str]], clock: str) -> list[PathStep]:
    """A clock's critical path as one step, since the report gives at most its ends and its whole delay."""
    own = [
        (slack, delay, f"{row.get('From Node')} to {row.get('To Node')}")
        for row in paths
        if row.get("Launch Clock") == row.get("Latch Clock") == clock
        and (slack := decimal(row.get("Slack"))) is not None
        and (delay := decimal(row.get("Data Delay"))) is not None
    ]
    return [PathStep(kind="path", delay_ns=delay, name=name) for _, delay, name in sorted(own)[:1]]
