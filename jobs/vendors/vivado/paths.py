"""The detailed paths in a Vivado timing summary."""

import re

from ...stages.placements import PathStep
from ..common.text import NUMBER, Report, decimal, find

_STEP = rf"(?:\(Prop_[^\s(]+\)|(net) \(fo=[^)\n]*\))\s+({NUMBER}) +{NUMBER} .*?(?<!\S)(\S++) *$"


def setup_paths(detail: str) -> list[str]:
    """The text of each setup path of one pair of clocks, the worst first."""
    listed = detail.partition("Max Delay Paths")[2].partition("Min Delay Paths")[0]
    return re.split(r"^Slack\b", listed, flags=re.MULTILINE)[1:]


def slack_of(path: str) -> float | None:
    return decimal(find(r"\A[^:\n]*: *(\S+)", path))


def requirement_of(path: str) -> float | None:
    """The time between the two clock edges. A path under `set_max_delay` has none that follows the period."""
    line = find(r"^ +Requirement: +(.*)", path) or ""
    return None if "MaxDelay" in line else decimal(line)


def net_states(report: Report) -> set[str]:
    """Whether the first path's nets are `routed`, `estimated` or `unplaced`."""
    first = "".join(setup_paths(report.text)[:1])
    return set(re.findall(r"net \(fo=\d+, (\w+)\)", _data_path(first)))


def steps(path: str) -> list[PathStep]:
    found = [
        PathStep(kind="routing" if net else "logic", delay_ns=decimal(delay) or 0, name=name)
        for net, delay, name in re.findall(_STEP, _data_path(path), re.MULTILINE)
    ]
    if found and found[0].kind == "logic":
        found[0].kind = "clock-to-output"
    if found and (setup := decimal(find(rf"\(Setup_[^\s(]+\)\s+({NUMBER})", path))) is not None:
        found.append(PathStep(kind="setup", delay_ns=0 - setup, name=find(r"^ +Destination: +(\S+)", path) or ""))
    return found


def _data_path(path: str) -> str:
    """The part of a path's table before the capturing clock's."""
    parts = re.split(r"^  -{20,} +-+ *$", path, flags=re.MULTILINE)[1:]
    edges = [index for index, part in enumerate(parts) if index and re.match(r"\s*\(clock ", part)]
    return parts[edges[-1] - 1] if edges else "".join(parts[:1])
