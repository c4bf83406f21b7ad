"""An ISE run, from the reports of map (`.mrp`), place and route (`.par`) and trace (`.twr`)."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import combinations

from ..common.model import Area, LogFailure, Timing, VendorRun
from ..common.text import (
    Report,
    cells,
    count,
    find,
    halves,
    moment,
    need_order,
    need_same,
    refusal,
    same_part,
    two_runs,
)
from . import timing as ise_timing

_MAP = r"\s*Release \S+ Map.*\nXilinx Mapping Report"
_PAR = r"\s*Release \S+ par "
_TRACE = r"\s*-+\nRelease \S+ Trace"
_DSPS = r"(MULT18X18\w*?|DSP48\w*?)s?"


def recognises(report: Report) -> bool:
    return any(re.match(opening, report.text) for opening in (_MAP, _PAR, _TRACE))


def label(report: Report) -> str:
    """What tells a report from those of another run in the same folder."""
    return re.sub(r"_(map|preroute|routed|par)$", "", report.stem)


def is_timing(report: Report) -> bool:
    return re.match(_TRACE, report.text) is not None


def read(reports: Sequence[Report]) -> tuple[VendorRun, datetime | None]:
    mapped, par = _only(reports, _MAP), _only(reports, _PAR)
    if mapped is None:
        names = ", ".join(report.name for report in reports)
        raise refusal(f"There is no map report beside {names}. Add the .mrp file.")
    errors = count(mapped.need(r"^Number of errors *: *(\d+)\s", "its design summary"))
    if not errors:
        _check_whole(mapped)
    if par and not par.find(r"^(ERROR:)"):
        par.need(r"^(PAR done)", "its closing 'PAR done!'")
    traces = {report: ise_timing.read(report) for report in reports if is_timing(report)}
    trace = _only([report for report in traces if not _before_routing(report, mapped, par)], _TRACE)
    fields = ("Device", "Package", "Speed")
    device, package, speed = (mapped.need(rf"^Target {field} *: *(\S+)", "its part") for field in fields)
    part = f"{device}-{package}-{speed.lstrip('-')}"
    date = _need_one_run(mapped, par, trace, part)

    timing = traces[trace] if trace else Timing()
    if par and not timing.clocks:
        timing.clocks = ise_timing.automatic_clocks(par)
    area, dsp_unit, bram_unit = _totals(mapped)
    unrouted = par is not None and not par.find(r"^(All signals are completely routed)")
    run = VendorRun(
        tool="ise",
        tool_version=_version(mapped),
        design=_design(mapped),
        part=part,
        full_part=part,
        stage="mapped",
        status="failed" if errors or unrouted else "ok",
        dsp_unit=dsp_unit,
        bram_unit=bram_unit,
        routed=bool(par or trace) and not errors and not unrouted,
        instances=_hierarchy(mapped, area),
        files=sorted(report.name for report in (mapped, par, trace) if report),
        **dict(area),
        **dict(Timing() if errors or unrouted else timing),
    )
    if par and unrouted and not par.find(r"^(ERROR:)"):
        run.failure = LogFailure(tool="ise", kind="tool", code=None, message=f"{par.name}: some signals are unrouted.")
    return run, date


def _only(reports: Sequence[Report], opening: str) -> Report | None:
    found = [report for report in reports if re.match(opening, report.text)]
    for other in found[1:]:
        if other.text != found[0].text:
            raise two_runs(found[0], other, "both come from the same step")
    return found[0] if found else None


def _check_whole(mapped: Report) -> None:
    contents = mapped.need(r"^Table of Contents\n-+\n((?:Section .*\n)+)\n", "its table of contents")
    last = contents.splitlines()[-1].strip()
    # Some releases word or number a section differently from its entry.
    number, _, title = map(re.escape, last.partition(" - "))
    parts = re.split(rf"^(?:{number} - .*|Section \d+ - {title} *)$", mapped.text, flags=re.MULTILINE)
    body = parts[-1].strip("-\n ")
    borders = len(re.findall(r"^\+-", body, re.MULTILINE))
    if len(parts) < 3 or ("Hierarchy" in last and (not body or borders in (1, 2))) or body.endswith("|"):
        raise mapped.cut_short(f"all or part of its '{last}'")


def _version(report: Report) -> str | None:
    return report.find(r"^Release (\S+)")


def _design(mapped: Report) -> str | None:
    return mapped.find(r"Report File for Design '(.*)'")


def _file(path: str | None) -> str | None:
    return path and re.split(r"[/\\]", path.strip('"'))[-1]


def _map_command(mapped: Report) -> str:
    return " ".join((mapped.find(r"^Command Line *:((?:.*\n)+?)Target Device") or "").split())


def _routed_file(par: Report | None) -> str | None:
    return _file(par.find(r"^Writing design to file (.*\.ncd)")) if par else None


def _traced_file(trace: Report) -> str | None:
    return _file(trace.find(r"^Design file: *(.*)"))


def _before_routing(trace: Report, mapped: Report, par: Report | None) -> bool:
    """Whether trace ran on map's output, with estimated net delays, which it marks `e`."""
    traced = _traced_file(trace)
    from_map = traced == _file(find(r" -o (\S+)", _map_command(mapped))) and traced != _routed_file(par)
    return from_map or trace.find(r"net \(fanout=\d+\) +(e) ") is not None


def _need_one_run(mapped: Report, par: Report | None, trace: Report | None, part: str) -> datetime | None:
    """Refuses reports that are not of one run, and returns the date of its last step."""
    need_same("ISE version", [(report, _version(report)) for report in (mapped, par, trace) if report])
    dates = [(mapped, moment(mapped.find(r"^Mapped Date *:(.*)")))]
    if par:
        need_same("design", [(mapped, _design(mapped)), (par, par.find(r'^[^"\n]*"(.*)" is an NCD'))])
        loaded = re.search(r"is an NCD, version \S+ device (\w+), package (\w+), speed\s+-(\w+)", par.text)
        need_same("part", [(mapped, part), (par, loaded and "-".join(loaded.groups()))], same_part)
        dates.append((par, moment(par.find(r"^\S*:: (.*)"))))
    if trace:
        device, *rest = trace.need(r"^Device,(?:package,)?speed: *(\S+)", "its part").lower().split(",")
        traced = f"{device}-{rest[0] if len(rest) > 1 else part.split('-')[1]}{''.join(rest[-1:])}"
        need_same("part", [(mapped, part), (trace, traced)], same_part)
        mapped_to = _file(find(r"(?<!\S)(\S+\.pcf)", _map_command(mapped)))
        traced_with = _file(trace.find(r"^Physical constraint file:(.*)"))
        need_same("constraint file", [(mapped, mapped_to), (trace, traced_with)])
        if par:
            need_same("routed design", [(par, _routed_file(par)), (trace, _traced_file(trace))])
        dates.append((trace, moment(trace.find(r"^Analysis completed (.*)"))))
    for first, then in combinations(dates, 2):
        need_order(first, then)
    return dates[-1][1]


def _totals(mapped: Report) -> tuple[Area, str | None, str | None]:
    """The area, and the units of its DSPs and block RAMs."""
    summary = mapped.text.partition("\nDesign Summary")[2].partition("\nTable of Contents")[0]

    def first(*labels: str) -> int | None:
        lines = (find(rf"^ *{label}: +([\d,]+) +out of", summary) for label in labels)
        return next((count(line) for line in lines if line), None)

    dsp_unit = find(rf"^ *Number of {_DSPS}:", summary)
    brams, bram_unit = None, None
    for whole, half, unit in (
        ("RAMB36E1/FIFO36E1s", "RAMB18E1/FIFO18E1s", "36 Kb tile (an 18 Kb block counts 0.5)"),
        ("Block ?RAM/FIFO", None, "36 Kb BlockRAM/FIFO"),
        ("RAMB16BWERs", "RAMB8BWERs", "RAMB16BWER (a RAMB8BWER counts 0.5)"),
        ("RAMB16BWEs", None, "RAMB16BWE"),
        ("(?:FIFO16/)?RAMB16s", None, "RAMB16"),
        ("Block RAMs", None, "Block RAM"),
    ):
        if (blocks := first(f"Number of {whole}")) is not None:
            brams, bram_unit = halves(blocks + ((half and first(f"Number of {half}")) or 0) / 2), unit
            break
    area = Area(
        luts=first("Number of Slice LUTs", "Total Number (?:of )?4 input LUTs", "Number of 4 input LUTs"),
        ffs=first("(?:Total )?Number (?:of )?Slice Registers", "Number of Slice (?:Flip Flops|Latches)"),
        slices=first("Number of occupied Slices", "Number of Slices"),
        dsps=first(f"Number of {dsp_unit}s?") if dsp_unit else None,
        brams=brams,
    )
    return area, dsp_unit, bram_unit


def _hierarchy(mapped: Report, whole: Area) -> dict[str, Area]:
    lines = (mapped.find(r"^(\| Module +\|.*\n(?:[+|].*\n)+)") or "").splitlines()
    header = [label.rstrip("*") for label in cells(lines[0], "|")] if lines else []
    rows = [dict(zip(header, cells(line, "|"), strict=False)) for line in lines[1:] if line.startswith("|")]

    if any(len(row) < len(set(header)) for row in rows):
        raise mapped.cut_short("the end of a row of its utilization by hierarchy")

    def total(row: dict[str, str], column: str) -> int | None:
        """The count with all below, from a cell that is `own/with all below`."""
        return count(next((text.partition("/")[2] for label, text in row.items() if re.fullmatch(column, label)), None))

    found = {}
    for row in rows[1:]:
        slices, blocks, all_blocks = total(row, "Slices"), total(row, "BRAM.*"), total(rows[0], "BRAM.*")
        # The column counts half blocks as whole ones, so it tells little unless there are none, or all are here.
        brams = blocks
        if blocks and all_blocks != whole.brams:
            brams = whole.brams if blocks == all_blocks else None
        found[row[header[-1]].partition("/")[2]] = Area(
            luts=total(row, "LUTs"),
            ffs=total(row, "Slice Reg"),
            # A slice that two modules share is counted in both, so the sum can exceed the design's.
            slices=min(slices, whole.slices) if slices and whole.slices else slices,
            dsps=total(row, _DSPS),
            brams=brams,
        )
    return found
