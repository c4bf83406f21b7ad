"""Whole runs of vendors' tools with the values that they must give: made-up ones always, and real ones if present."""

import json

import pytest

from .data import REAL_REPORTS
from .vendor_reports import RUNS, files_of

needs_real = pytest.mark.skipif(not REAL_REPORTS.exists(), reason="the real vendor reports are not beside the checkout")
each_origin = pytest.mark.parametrize("origin", ["made up", pytest.param("real", marks=needs_real)])


def report_sets(origin):
    """By name, the files of each run and its expected values."""
    if origin == "made up":
        return {name: (files_of(name), _expected(name)) for name in RUNS}
    folders = [path.parent for path in sorted(REAL_REPORTS.glob("*/expected.json"))]
    assert len(folders) >= 24
    return {folder.name: _real(folder) for folder in folders}


def _real(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    expected = json.loads(files.pop("expected.json"))
    del expected["quirk"], expected["source"]
    return files, expected


def _expected(name):
    tool, run = name.partition("-")[0], RUNS[name][1].whole
    stage = {"vivado": "routed", "quartus": "fitted", "ise": "mapped"}[tool]
    facts = {"tool": tool, "part": run.part, "stage": stage, "status": "ok", "timing_met": True}
    # A period of 5 ns with 0.25 ns to spare.
    return facts | {
        "luts": run.luts,
        "ffs": run.ffs,
        "dsps": run.dsps,
        "clocks": [{"period_ns": 5, "fmax_mhz": 210.53}],
    }
