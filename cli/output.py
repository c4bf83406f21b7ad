"""Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..jobs.api.answers import Job
from ..jobs.api.tables import csv_text, figure_text, jobs_csv
from ..jobs.api.verdict_text import printable
from ..jobs.basics.caveats import Caveat, distinct
from ..jobs.spec.advice import modulus_caveats
from ..jobs.spec.job import JobSpec
from ..jobs.stages.state import SUCCEEDED
from .options import Format

# Users' and tools' text is never read as markup.
notes = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_FIGURES = {
    "luts": "LUTs",
    "ffs": "FFs",
    "slices": "slices",
    "dsps": "DSPs",
    "brams": "BRAMs",
    "fmax_mhz": "MHz",
    "cycles": "cycles",
    "latency_us": "us",
    "atp": "ATP",
}


def note(message: str) -> None:
    notes.print(message)


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    """Writes the file whole. A refusal or a lost connection leaves an earlier one as it was."""
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    note(f"Wrote {path}.")


def print_json(value: object) -> None:
    """Prints plain values and models, however they are nested."""
    print(json.dumps(value, indent=2, default=lambda model: model.model_dump(mode="json")))


def print_rows(names: Sequence[str], rows: Sequence[Mapping[str, Any]], format: Format) -> None:
    if format is Format.JSON:
        print_json(rows)
    elif format is Format.CSV:
        sys.stdout.write(csv_text(names, rows))
    else:
        _print_table(names, rows)


def print_jobs(jobs: Sequence[Job], format: Format) -> None:
    if format is Format.JSON:
        print_json(jobs)
    elif format is Format.CSV:
        sys.stdout.write(jobs_csv(jobs))
    else:
        _print_job_table(jobs)


def _print_job_table(jobs: Sequence[Job]) -> None:
    specs = [
        {"algorithm": job.spec.algorithm, "design": job.spec.design and job.spec.design.name}
        | job.spec.model_dump(include={"device", "n_bits", "k", "version", "modulus", "target_mhz", "seeds", "board"})
        | {"params": job.spec.params_text()}
        | ({} if all(job.origin == "measured" for job in jobs) else {"origin": job.origin})
        for job in jobs
    ]
    # What every job has in common is said once, so that the table fits a terminal.
    shared = {name: value for name, value in specs[0].items() if all(spec[name] == value for spec in specs)}
    shared = {name: value for name, value in shared.items() if name != "k" or value is None}
    print(", ".join(f"{name} {value}" for name, value in shared.items() if value))
    rows = [
        {name: value for name, value in spec.items() if name not in shared}
        | {title: figure_text(name, getattr(job.metrics, name)) for name, title in _FIGURES.items()}
        | {"assurance": job.assurance, "status": _status(job)}
        for job, spec in zip(jobs, specs, strict=True)
    ]
    right = ["n_bits", "k", "version", *_FIGURES.values()]
    print_with_caveats(list(rows[0]), rows, [job.caveats for job in jobs], right)


def _status(job: Job) -> str:
    if job.failure:
        return job.failure.kind
    return "cached" if job.cached and job.status == SUCCEEDED else job.status


def print_with_caveats(
    names: list[str], rows: Sequence[dict[str, Any]], caveats: Sequence[list[Caveat]], right: Sequence[str] = ()
) -> None:
    """A table that names each caveat in the rows that have it, and gives it in full once, under its number."""
    numbers = {caveat: number for number, caveat in enumerate(distinct(chain(*caveats)), 1)}
    for row, own in zip(rows, caveats, strict=True):
        row["caveats"] = ", ".join(f"{caveat.label} [{numbers[caveat]}]" for caveat in own)
    _print_table([*names, "caveats"] if numbers else names, rows, right)
    for caveat, number in numbers.items():
        print(printable(f"[{number}] {caveat.message}"))


def _print_table(names: Sequence[str], rows: Sequence[Mapping[str, Any]], right: Sequence[str] = ()) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name in names:
        table.add_column(name, justify="right" if name in right else "left")
    for row in rows:
        table.add_row(*(Text("-" if row[name] in (None, "") else str(row[name])) for name in names))
    # However narrow the terminal is, no number is cut short.
    Console(width=10_000).print(table)


def note_moduli(specs: Iterable[JobSpec]) -> None:
    """Says once of each modulus that was probably meant as a decimal number that it is hex."""
    for hint in dict.fromkeys(caveat.message for spec in specs for caveat in modulus_caveats(spec)):
        note(hint)
