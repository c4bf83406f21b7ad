"""ISE's timing: the constraints in a `.twr`, or for want of any, the automatic ones in the `.par`."""

import re
from collections.abc import Iterator

from ...stages.placements import PathStep
from ..common.model import Clock, Timing
from ..common.text import NUMBER, Report, cells, count, decimal, find, lowest, megahertz

_AMOUNT = rf"({NUMBER}) ?([pnum]s|[kmg]hz)\b"
_SCALES = {"ps": 1e-3, "ns": 1, "us": 1e3, "ms": 1e6, "khz": 1e6, "mhz": 1e3, "ghz": 1}


def read(report: Report) -> Timing:
    report.need(r"^Analysis completed (.*)\n", "its closing 'Analysis completed'")
    blocks = [_split(block) for block in re.split(r"^Timing constraint: ", report.text, flags=re.MULTILINE)[1:]]
    named = {name: head for head, _ in blocks if (name := _name(head))}
    clocks = [_clock(name, _period(head, named), body) for head, body in blocks if (name := _name(head))]
    constrained = any(not head.startswith(("Default", "Unconstrained")) for head, _ in blocks)
    verdict = report.find(r"^(All constraints were met|\d+ constraints? not met)")
    met = verdict.startswith("All") if verdict and constrained else None
    model = report.find(r"^Device,(?:package,)?speed:.*\((?!PRODUCTION)([A-Z]+) ")
    # Trace has no count of what it left out. It only advises, with this message, how to get one.
    partly_covered = "Timing:2752" in report.text
    return Timing(
        clocks=clocks,
        timing_met=met,
        timed=True,
        untimed=["paths that no constraint covers"] if any(_has_unconstrained_paths(*one) for one in blocks) else [],
        untimed_ports=partly_covered and not any(" OFFSET " in f" {head}" for head, _ in blocks),
        failing=[check for head, body in blocks for check in _failing(head, body)],
        warnings=[f"The part's timing model is not final: ISE marks its speed file {model}."] if model else [],
    )


def _paths(body: str) -> int | None:
    return count(find(r"^ *(\d+) (?:paths?|items?) analyzed", body))


def _has_unconstrained_paths(head: str, body: str) -> bool:
    return head.startswith("Unconstrained") and bool(_paths(body))


def _failing(head: str, body: str) -> Iterator[str]:
    """The errors of one constraint, apart from the setup errors of a clock, which are in its minimum period."""
    if name := _name(head):
        kinds = re.findall(r"[(,] ?[1-9]\d* (hold|component switching limit) errors?", body)
        yield from (f"{kind} on {name}" for kind in dict.fromkeys(kinds))
    elif count(find(r"^ *(\d+) timing errors? detected", body)):
        yield find(r"^(TS\S+) = ", head) or head.rstrip("; ")[:100]


def automatic_clocks(par: Report) -> list[Clock]:
    """The clocks that par constrained by itself. Its table breaks long names over rows, in the middle of a word."""
    clocks = []
    for entry in re.split(r"^-{20,}\n", par.text, flags=re.MULTILINE):
        if not re.match(r"[ *]+Autotimespec constraint", entry):
            continue
        rows = [row for line in entry.splitlines() if len(row := cells(f"|{line}|", "|")) > 3]
        name = "".join("".join(row[0] for row in rows).split()).partition("forclocknet")[2]
        period = max((decimal(row[3]) or 0 for row in rows), default=0) or None
        has_paths = any(row[1] == "SETUP" for row in rows)
        hold = lowest(decimal(row[2]) for row in rows if row[1] == "HOLD")
        fmax = megahertz(period) if has_paths else None
        clocks.append(Clock(name=name, min_period_ns=period, fmax_mhz=fmax, hold_ns=hold, automatic=True))
    return clocks


def _split(block: str) -> tuple[str, str]:
    """A constraint's text, on one line, and its analysis."""
    opening = r"^(For more information| *\d+ ((path|item|net)s? analyzed|timing errors? detected))"
    match = re.search(opening, block, re.MULTILINE)
    end = match.start() if match else len(block)
    return " ".join(block[:end].split()), block[end:]


def _name(head: str) -> str | None:
    return (
        find(r"^(\S+) = PERIOD ", head)
        or find(r'^NET "([^"]+)" PERIOD', head)
        or find(r'^(?:PERIOD|Default period) analysis for net "([^"]+)"', head)
    )


def _period(head: str, named: dict[str, str]) -> float | None:
    if not (amount := _amount(head, named, depth=0)) or amount[0] <= 0:
        return None
    value, unit = amount
    return round(_SCALES[unit] / value if unit.endswith("hz") else _SCALES[unit] * value, 3)


def _amount(head: str, named: dict[str, str], depth: int) -> tuple[float, str] | None:
    """A constraint's value and unit. `TS_a * 2` doubles a frequency if TS_a is given as one, and else a period."""
    text = re.sub(r'"[^"]*"', '""', head)
    for pattern in (rf" by {NUMBER} to {_AMOUNT}", rf"PERIOD (?:=|TIMEGRP \S+) {_AMOUNT}"):
        if matches := re.findall(pattern, text, re.IGNORECASE):
            return decimal(matches[-1][0]) or 0, matches[-1][1].lower()
    match = re.search(rf"PERIOD TIMEGRP \S+ ([^\s;]+)(?: ([*/]) ({NUMBER}))?", text)
    if not match or depth > 8 or not (parent := _amount(named.get(match[1], ""), named, depth + 1)):
        return None
    factor = decimal(match[3]) or 1
    return parent[0] / factor if match[2] == "/" else parent[0] * factor, parent[1]


def _clock(name: str, period: float | None, body: str) -> Clock:
    shortest = decimal(find(r"^ *Minimum period is +(\S+)", body))
    switching = lowest(map(decimal, re.findall(r"^Slack: +(\S+) \(period - \(?min ", body, re.MULTILINE)))
    at_limit = period and shortest and switching is not None and period - switching > shortest - 0.0015
    return Clock(
        name=name,
        limit_cause="a component's switching limit" if at_limit else None,
        period_ns=period,
        min_period_ns=shortest,
        # The minimum period includes the components' switching limits, and without paths is only those.
        fmax_mhz=megahertz(shortest) if _paths(body) else None,
        hold_ns=lowest(decimal(slack) for slack in re.findall(r"^Slack \(hold path\): +(\S+)", body, re.MULTILINE)),
        hold_violated=bool(count(find(r"\b(\d+) hold errors?", body))),
        automatic=period is None and "Slack" not in body,
        critical_path=_steps(body),
    )


def _steps(body: str) -> list[PathStep]:
    table = find(r"^ +(?:Maximum )?Data Path(?: at .*)?: .*\n((?:.+\n)+?) +Total ", body) or ""
    steps = [
        PathStep(kind="routing" if kind.startswith("net") else "logic", delay_ns=decimal(delay) or 0, name=name)
        for kind, delay, name in re.findall(rf"^ +\S+ +(net \(\S+\)|T\S+) +e? *({NUMBER}) +(\S+)", table, re.MULTILINE)
    ]
    if len(steps) > 1:
        steps[0].kind, steps[-1].kind = "clock-to-output", "setup"
    return steps
