"""Turns a stored job and its tasks into the job that the API shows."""

from collections.abc import Callable

from ...jobs import metrics
from ...jobs.devices import find_device
from ...jobs.figures import Failure, Placement, Simulation
from ...jobs.metrics import Metrics
from ...jobs.spec import JobSpec
from ...jobs.views import FAILED, QUEUED, SUCCEEDED, UNFINISHED, Check, CoreFacts, Job, Run, Source
from ..database.tables import DELAYED, JobRow, TaskRow, moment
from ..queue.orders import CONTRACT


def job_view(row: JobRow, why_waiting: Callable[[JobRow], str | None]) -> Job:
    tasks = row.current_tasks
    simulation = next((task for task in tasks if task.stage == "simulate"), None)
    unfinished = row.status in UNFINISHED
    runs = [_run(task, simulation) for task in tasks if task.stage == "place"]
    figures, unknown = _figures(row, simulation, [task for task in tasks if task.stage == "place"])
    return Job(
        id=row.id,
        sweep=row.sweep_id,
        status=row.status,
        stage=tasks[-1].stage if unfinished and tasks else None,
        waiting=why_waiting(row) if unfinished else None,
        cached=bool(tasks) and all(task.cached_from for task in tasks),
        method=row.method,
        spec=JobSpec.model_validate(row.spec),
        core=CoreFacts.model_validate(CONTRACT.validate_python(row.contract), from_attributes=True),
        metrics=figures,
        unknown=unknown,
        ranges=metrics.ranges([run.metrics for run in runs if run.metrics]) if row.status == SUCCEEDED else {},
        target_met=figures.fmax_mhz >= row.target_mhz if figures.fmax_mhz and row.target_mhz else None,
        runs=runs,
        checks=_checks(simulation),
        # The simulator's tools are shown only until there is a toolchain, whose versions the figures depend on.
        tools=next((task.identity["tools"] for task in reversed(tasks) if task.identity), {}),
        source=Source(hash=row.source_hash, branch=row.branch, commit=row.commit),
        failure=failure_of(row),
        submitter=row.submitter,
        priority=row.priority,
        created_at=moment(row.created_at),
        finished_at=moment(row.finished_at) if row.finished_at else None,
    )


def failure_of(row: JobRow | TaskRow) -> Failure | None:
    return Failure.model_validate(row.failure) if row.failure else None


def shown_status(task: TaskRow) -> str:
    return QUEUED if task.status == DELAYED else task.status


def _derive(row: JobRow, simulation: TaskRow | None, placements: list[Placement]) -> Metrics:
    assert simulation
    return metrics.derive(
        Simulation.model_validate(simulation.figures), placements, find_device(row.device), row.n_bits
    )


def _figures(row: JobRow, simulation: TaskRow | None, seeds: list[TaskRow]) -> tuple[Metrics, dict[str, str]]:
    if row.status == SUCCEEDED:
        placements = [Placement.model_validate(task.figures) for task in seeds if task.figures]
        return _derive(row, simulation, placements), metrics.unknown_timing(placements)
    reason = f"The job failed: {row.failure_kind}." if row.status == FAILED else f"The job is {row.status}."
    return Metrics(), dict.fromkeys(Metrics.model_fields, reason)


def _run(task: TaskRow, simulation: TaskRow | None) -> Run:
    if not task.figures:
        return Run(seed=task.seed, status=shown_status(task), failure=failure_of(task))
    placement = Placement.model_validate(task.figures)
    figures = _derive(task.job, simulation, [placement])
    return Run(seed=task.seed, status=task.status, metrics=figures, note=placement.fmax_note)


def _checks(simulation: TaskRow | None) -> list[Check]:
    if simulation and simulation.figures:
        return [Check(level="rtl", passed=True, vectors=simulation.figures["vectors"])]
    if simulation and simulation.failure and simulation.failure["kind"] == "wrong_result":
        return [Check(level="rtl", passed=False, vectors=simulation.job.vectors)]
    return []
