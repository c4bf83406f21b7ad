"""Vivado's `report_utilization`: flat, for some cells, or by hierarchy."""

import re

from ..common.model import Area
from ..common.text import Report, cells, count, decimal, halves, labelled


def check_whole(report: Report) -> None:
    report.need_whole_lines()
    contents = report.need(r"^Table of Contents\n-+\n((?:\d.*\n)+)\n", "its table of contents")
    last = contents.splitlines()[-1].strip()
    parts = re.split(rf"^{re.escape(last)} *$", report.text, flags=re.MULTILINE)
    borders = len(re.findall(r"^\+-", parts[-1], re.MULTILINE))
    # A table of netlists may be empty, and then has one rule less.
    if len(parts) < 3 or borders < (2 if "Ref Name" in parts[-1] else 3) or report.last_line.startswith("|"):
        raise report.cut_short(f"all or part of its section '{last}'")


def black_boxes(report: Report) -> list[str]:
    table = report.find(r"^\d+\. Black Boxes *\n-+\n\n((?:[+|].*\n)+)") or ""
    return [cells(line, "|")[0] for line in table.splitlines() if line.startswith("| ") and line.count("|") > 1][1:]


def totals(report: Report) -> Area:
    used: dict[str, str] = {}
    column = None
    for line in report.text.splitlines():
        row = cells(line, "|") if line.startswith("|") else []
        if row[:1] == ["Site Type"]:
            # The tables by SLR repeat the labels, but have no such column.
            column = row.index("Used") if "Used" in row else None
        elif column and len(row) > column:
            used.setdefault(row[0].rstrip("* "), row[column])
        elif not line.startswith("+"):
            column = None

    def first(*labels: str) -> str | None:
        return next((used[label] for label in labels if label in used), None)

    area = Area(
        luts=count(first("Slice LUTs", "CLB LUTs")),
        ffs=count(first("Slice Registers", "CLB Registers", "Registers")),
        slices=count(first("Slice", "CLB", "SLICE")),
        dsps=count(first("DSPs", "DSP Slices")),
        brams=halves(decimal(first("Block RAM Tile"))),
        urams=count(first("URAM")),
        ai_engines=count(first("AI Engines", "AI ML Engines")),
    )
    if area.luts is None or area.ffs is None:
        raise report.cut_short("the rows of LUTs and registers")
    return area


def hierarchy(report: Report) -> dict[str, Area]:
    """Each instance by its path. The top's path is empty."""
    lines = report.need(r"^(\| +Instance +\|.*\n(?:[+|].*\n)+)", "its table of instances").splitlines()
    header = cells(lines[0], "|")
    found: dict[str, Area] = {}
    path: list[tuple[int, str]] = []
    for line in lines[1:]:
        row = dict(zip(header, cells(line, "|"), strict=False))
        # A name in parentheses stands for an instance's own cells, without its children's.
        if not row or row["Instance"].startswith("("):
            continue
        depth = len(line) - len(line[1:].lstrip())
        path = [*(step for step in path if step[0] < depth), (depth, row["Instance"])]
        large, small = count(row.get("RAMB36")), count(row.get("RAMB18"))
        found["/".join(name for _, name in path[1:])] = Area(
            luts=count(row.get("Total LUTs")),
            ffs=count(row.get("FFs")),
            dsps=count(labelled(row, "DSP")),
            brams=None if large is None or small is None else halves(large + small / 2),
            urams=count(row.get("URAM")),
        )
    if "" not in found:
        raise report.cut_short("the top's row")
    return found
