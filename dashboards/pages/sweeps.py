"""The list of sweeps, the grid of one, and the form for a new one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.answers import JobVerdict, Sweep
from ...jobs.basics.caveats import Caveat
from ...jobs.spec.job import JobSpec
from ...jobs.stages.state import QUEUED, RUNNING, UNFINISHED
from ...service.browsing.queries import get_sweep
from ...service.browsing.searching import DOES_NOT_FIT
from ...service.browsing.time_left import seconds_left
from ...service.browsing.verdicts import job_verdicts
from ...service.context import Service, ServiceDep
from ...service.database.check_tables import CheckRow
from ...service.database.tables import JOBS, JobRow
from ...service.queue.waiting import WaitingReasons
from ...service.results.job_view import job_view
from ...service.results.pools import state_of
from ...service.results.tables import ResultRow
from ..rendering import page_router, render
from ..sweep_form import form_choices
from .run_lists import list_of_sweeps

router = page_router()

_PAGE = 300
_MOST_COLUMNS = 12
_SAMPLED = 20
# Fields from the one that best makes rows to the one that best makes columns. Parameters come in between.
_ROW_FIELDS = ("name", "modulus", "device", "toolchain", "strategy", "board")
_COLUMN_FIELDS = ("target_mhz", "n_bits", "k", "version")


@dataclass(frozen=True)
class Cell:
    job: JobRow
    spec: JobSpec
    # The job's own figures, by name, with their caveats. Empty if it is no result.
    metrics: Mapping[str, float]
    caveats: Sequence[Caveat]
    withdrawn: bool
    verdict: JobVerdict | None

    @property
    def place(self) -> dict[str, Any]:
        spec = self.spec
        fields = [(name, getattr(spec, name)) for name in _ROW_FIELDS]
        params = [(f" {name}", value) for name, value in spec.params.items()]
        return dict([*fields, *params, *((name, getattr(spec, name)) for name in _COLUMN_FIELDS)])


@router.get("/sweeps")
def sweeps_page(service: ServiceDep, request: Request) -> Response:
    return list_of_sweeps(service, request)


@router.get("/sweeps/new")
def new_sweep_page(service: ServiceDep, request: Request) -> Response:
    with service.database.read() as session:
        return render(request, "new_sweep.html", 200, **form_choices(session))


@router.get("/sweeps/{sweep_id}")
def sweep_page(service: ServiceDep, request: Request, sweep_id: str, page: int = 1) -> Response:
    sweep = get_sweep(service, sweep_id, with_jobs=False)
    pages = math.ceil(sum(sweep.counts.values()) / _PAGE)
    page = max(1, min(page, pages))
    own = JobRow.sweep_id == sweep_id
    with service.database.read() as session:
        query = select(JobRow, ResultRow).outerjoin(ResultRow, ResultRow.serial == JobRow.serial).where(own)
        rows = session.execute(query.order_by(JobRow.serial).limit(_PAGE).offset((page - 1) * _PAGE))
        cells = _cells(session, [(job, result) for job, result in rows])
        waiting = _waiting(session, service, sweep)
        # Nothing says how long a job will wait for a worker that is not there.
        left_s = None if waiting else seconds_left(session, sweep_id, sweep.counts[QUEUED] + sweep.counts[RUNNING])
        added = session.scalars(select(CheckRow.added_sweeps).where(CheckRow.sweep_id == sweep_id)).all()
    failed = [cell for cell in cells if cell.job.failure]
    return render(
        request,
        "sweep.html",
        sweep=sweep,
        caveats=[caveat for cell in cells for caveat in cell.caveats],
        judged=[cell for cell in cells if cell.verdict and cell.verdict.reasons],
        **_grid(cells),
        failed=[cell for cell in failed if cell.job.failure_kind != DOES_NOT_FIT],
        too_large=[cell for cell in failed if cell.job.failure_kind == DOES_NOT_FIT],
        waiting=waiting,
        left_s=left_s,
        added=[one for sweeps in added for one in sweeps],
        under_way=sweep.status in UNFINISHED,
        busy=sweep.status in UNFINISHED or bool(sweep.verdict and sweep.verdict.status == RUNNING),
        page=page,
        pages=pages,
    )


def _waiting(session: Session, service: Service, sweep: Sweep) -> list[str]:
    """What the sweep's jobs wait for, or will: a board is needed only at the end."""
    ahead = [warning.message.removeprefix(f"{warning.field}: ") for warning in sweep.warnings]
    unfinished = JOBS.where(JobRow.sweep_id == sweep.id, JobRow.finished_at.is_(None))
    sampled = session.scalars(unfinished.order_by(JobRow.serial.desc()).limit(_SAMPLED)).all()
    reasons = dict.fromkeys(filter(None, map(WaitingReasons(session, service), sampled)))
    return [*ahead, *(reason for reason in reasons if not any(reason.rstrip(".") in said for said in ahead))]


def _cells(session: Session, rows: Sequence[tuple[JobRow, ResultRow | None]]) -> list[Cell]:
    verdicts = job_verdicts(session, [job.serial for job, _ in rows])
    # A result's row is quicker to read, but may have the seeds of other jobs, or figures that are withdrawn.
    differ = [
        job.serial for job, row in rows if row and (row.withdrawn_by or row.pool_state != state_of([job.sample_key]))
    ]
    views = {job.serial: job_view(job) for job in session.scalars(JOBS.where(JobRow.serial.in_(differ)))}
    cells = []
    for job, row in rows:
        if view := views.get(job.serial):
            metrics, caveats = view.metrics.model_dump(exclude_none=True), view.caveats
        else:
            metrics, caveats = (row.metrics, row.caveat_list) if row else ({}, [])
        withdrawn = bool(row and row.withdrawn_by)
        cells.append(Cell(job, job.job_spec, metrics, caveats, withdrawn, verdicts.get(job.serial)))
    return cells


def _grid(cells: Sequence[Cell]) -> dict[str, Any]:
    """One field that varies among otherwise equal jobs gives the columns, and the others give the rows."""
    places = [cell.place for cell in cells]
    seen: dict[str, set[Any]] = {}
    for name, value in (item for place in places for item in place.items()):
        seen.setdefault(name, set()).add(value)
    varying = [name for name, values in seen.items() if len(values) > 1]

    def row_of(place: dict[str, Any], across: str | None) -> tuple[str, str]:
        shown = [(name, value) for name, value in place.items() if name in varying and name not in ("name", across)]
        return place["name"], " ".join(_word(name, value) for name, value in shown if value is not None)

    usable = (name for name in reversed(_COLUMN_FIELDS) if name in varying and len(seen[name]) <= _MOST_COLUMNS)
    across = next((name for name in usable if 3 * len({row_of(p, name) for p in places}) <= 2 * len(places)), None)
    grid: dict[tuple[str, str], dict[Any, list[Cell]]] = {}
    for cell, place in zip(cells, places, strict=True):
        grid.setdefault(row_of(place, across), {}).setdefault(place[across] if across else None, []).append(cell)
    columns = sorted(seen[across], key=lambda value: value or 0) if across else [None]
    common = [
        _word(name, value)
        for name, (value, *rest) in seen.items()
        if not rest and value not in (None, "default") and name in (*_ROW_FIELDS[1:], *_COLUMN_FIELDS)
    ]
    return {
        "grid": grid,
        "columns": {value: _word(across, value) if across else "" for value in columns},
        "common": common,
    }


def _word(name: str, value: object) -> str:
    forms = {"n_bits": "{}-bit", "version": "v{}", "target_mhz": "{} MHz", "device": "{}", "toolchain": "{}"}
    return forms.get(name, name.strip() + "={}").format(str(value).lower() if isinstance(value, bool) else value)
