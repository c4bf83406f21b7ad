"""Jobs as flat rows, for tables, CSV files and data frames."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..basics.caveats import as_cell
from ..catalogue.devices import known_device
from ..metrics.derivation import whole_if_possible
from ..metrics.registry import METRICS, REAL_METRICS
from ..spec.job import PARAMS, JobSpec
from .answers import Job

_SPEC = ("device", "toolchain", "n_bits", "k", "version", "modulus", "target_mhz", "strategy", "seeds", "board")
_RANGED = ("slices", "fmax_mhz", "atp")
_CONTRACT = ("input_bound", "output_bound", "signed", "signed_result", "negated", "includes_loading")
_COLUMNS = (
    *("id", "status", "algorithm", "design", *_SPEC, *METRICS),
    *(f"{name}_{end}" for name in _RANGED for end in ("min", "max")),
    *("seeds_placed", "operation", "r_exponent", "verified", "origin", "fmax_method", "method", "tools"),
    *("source_hash", "branch", "commit", "dirty", "failure_kind", "failure", "caveats", "assurance"),
    *("fixed_modulus", *_CONTRACT, "reference", "lab"),
)


def job_row(job: Job) -> dict[str, Any]:
    return {
        **job.model_dump(include={"id", "status", "verified", "assurance", "origin", "fmax_method", "method"}),
        **job.model_dump(include={"reference", "lab"}),
        **job.spec.model_dump(include={"algorithm", *_SPEC}),
        "design": job.spec.design and job.spec.design.name,
        **{PARAMS + name: value for name, value in job.spec.params.items()},
        **job.metrics.model_dump(),
        **{
            f"{name}_{end}": value
            for name in _RANGED
            for end, value in zip(("min", "max"), job.ranges.get(name, (None, None)), strict=True)
        },
        "seeds_placed": len([run for run in job.runs if run.metrics and run.counted]),
        "operation": job.core and job.core.operation,
        "r_exponent": job.core and job.core.r_exponent,
        "modulus": (job.core and job.core.modulus) or job.spec.modulus,
        "fixed_modulus": job.core and job.core.modulus is not None,
        **{name: job.core and getattr(job.core, name) for name in _CONTRACT},
        "tools": tool_versions(job.tools),
        "source_hash": job.source.hash,
        "branch": job.source.branch,
        "commit": job.source.commit,
        "dirty": job.source.dirty,
        "failure_kind": job.failure and job.failure.kind,
        "failure": job.failure and job.failure.message,
        "caveats": as_cell(job.caveats),
    }


def columns(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    """The fixed columns, with one after `version` for each parameter that any row has."""
    params = sorted({name for row in rows for name in row if name.startswith(PARAMS)})
    split = _COLUMNS.index("version") + 1
    return [*_COLUMNS[:split], *params, *_COLUMNS[split:]]


def figure_text(name: str, value: float | None) -> str:
    """A metric as tables show it: a count in full, and any other figure to its decimals or four significant digits."""
    if value is None:
        return "-"
    if name in METRICS and name not in REAL_METRICS:
        return str(whole_if_possible(value))
    decimals = METRICS[name].decimals if name in METRICS else None
    if decimals is None:
        decimals = max(0, 3 - math.floor(math.log10(value or 1)))
    return f"{value:.{decimals}f}"


def tool_versions(tools: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in tools.items())


def series_title(spec: JobSpec) -> str:
    """A job's title, with the other fields that give it a series of its own."""
    design, device = spec.design, known_device(spec.device)
    words = [
        spec.target_mhz and f"for {spec.target_mhz:g} MHz",
        device and spec.toolchain != device.toolchains[0] and f"with {spec.toolchain}",
        spec.search_runs and "searched",
        design and design.clock and f"clock {design.clock}",
        *(f"{name}={value}" if value else name for name, value in (design.defines if design else {}).items()),
    ]
    return ", ".join([spec.title(), *filter(None, words)])


def jobs_csv(jobs: Iterable[Job]) -> str:
    rows = [job_row(job) for job in jobs]
    return csv_text(columns(rows), rows)


def csv_text(names: Sequence[str], rows: Iterable[Mapping[str, Any]], header: bool = True) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if header:
        writer.writerow(names)
    writer.writerows([_cell(row.get(name)) for name in names] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    # A spreadsheet would run text that starts like a formula.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return "'" + value
    return str(value).lower() if isinstance(value, bool) else value
