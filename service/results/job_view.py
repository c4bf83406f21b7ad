"""Turns a stored job and its tasks into the job that the API shows."""

from collections.abc import Callable, Sequence
from statistics import median

from ...jobs.api.answers import FAILED, QUEUED, UNFINISHED, CoreFacts, Job, Run, Source
from ...jobs.catalogue.devices import known_device
from ...jobs.catalogue.toolchains import ESTIMATOR, OPEN_FLOW
from ...jobs.metrics import derivation as metrics
from ...jobs.metrics.derivation import Metrics
from ...jobs.spec.job import JobSpec
from ...jobs.stages.figures import Failure, Placement, Simulation, Synthesis
from ..database.tables import DELAYED, Document, JobRow, TaskRow, moment
from ..queue.orders import CONTRACT
from ..queue.stages import RUN_STAGES, counted_runs, has_figures, measuring_tools, netlist_is_pending
from .caveats import caveats_of, stage_caveats
from .checks import checks_of

_NO_INTERFACE = "The design has no `interface`, so it was not simulated, and is unverified."
_NO_SOURCES = "The run was imported without its sources, so it was not simulated, and is unverified."


def job_view(row: JobRow, why_waiting: Callable[[JobRow], str | None]) -> Job:
    tasks, counted = row.current_tasks, counted_runs(row)
    unfinished = row.status in UNFINISHED
    runs = [_run(task, task in counted) for task in row.tasks_of(*RUN_STAGES)]
    measured = has_figures(row)
    spec = JobSpec.model_validate(row.spec)
    placements = _placements(row, counted) if measured else []
    figures, unknown = _derive(row, placements) if measured else _no_figures(row)
    checks = checks_of(row)
    return Job(
        id=row.id,
        sweep=row.sweep_id,
        status=row.status,
        stage=next((task.stage for task in tasks if task.finished_at is None), None),
        waiting=why_waiting(row) if unfinished else None,
        cached=bool(tasks) and all(task.cached_from for task in tasks),
        origin=row.origin,
        method=row.method,
        fmax_method=row.fmax_method,
        verified=any(check.level == "rtl" for check in checks) and all(check.passed for check in checks),
        spec=spec,
        core=_core(row),
        metrics=figures,
        unknown=unknown,
        ranges=metrics.ranges([run.metrics for run in runs if run.metrics and run.counted])
        if measured and runs
        else {},
        target_met=_target_met(spec, figures, placements),
        caveats=caveats_of(row, spec, placements) if measured else stage_caveats(row) if figures.cycles else [],
        runs=runs,
        checks=checks,
        tools=measuring_tools(row),
        source=Source(hash=row.source_hash, branch=row.branch, commit=row.commit, dirty=row.dirty),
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


def _figures_of(row: JobRow, stage: str) -> Document:
    task = row.task_of(stage)
    return (task and task.figures) or {}


def _placements(row: JobRow, tasks: Sequence[TaskRow]) -> list[Placement]:
    if row.toolchain == ESTIMATOR:
        return [metrics.estimate(Synthesis.model_validate(_figures_of(row, "synthesise")))]
    placements = [Placement.model_validate(task.figures) for task in tasks]
    if reason := _figures_of(row, "elaborate").get("untimed"):
        return [_untimed(placement, reason) for placement in placements]
    return placements


def _untimed(placement: Placement, reason: str) -> Placement:
    """Without its timing, and so without the caveats that only qualify a figure for fmax."""
    caveats = [caveat for caveat in placement.caveats if caveat.kind not in ("capped", "lower_bound")]
    return placement.model_copy(update={"fmax_mhz": None, "fmax_note": reason, "clocks": [], "caveats": caveats})


def _target_met(spec: JobSpec, figures: Metrics, placements: Sequence[Placement]) -> bool | None:
    """The clock that ranks is judged by its median. Every other timed path must pass with every seed."""
    # A search sets its own constraints, and is meant to miss some.
    if spec.search_runs:
        return None
    if any(placement.other_paths_fail for placement in placements):
        return False
    if spec.target_mhz:
        return figures.fmax_mhz >= spec.target_mhz if figures.fmax_mhz else None
    # The design's own files may constrain that clock.
    slacks = [one.clocks[0].wns_ns for one in placements if one.clocks and spec.toolchain == OPEN_FLOW]
    return False if slacks and median(slack or 0 for slack in slacks) < 0 else None


def _derive(row: JobRow, placements: Sequence[Placement]) -> tuple[Metrics, dict[str, str]]:
    figures = _figures_of(row, "simulate")
    simulation = Simulation.model_validate(figures) if figures else _NO_INTERFACE if row.sources else _NO_SOURCES
    return metrics.derive(simulation, placements, known_device(row.device), row.n_bits)


def _no_figures(row: JobRow) -> tuple[Metrics, dict[str, str]]:
    """A job that failed after a simulation that passed keeps its cycles, unless its circuit was shown to be wrong."""
    if row.status != FAILED:
        return metrics.cycles_alone(None, f"The job is {row.status}.")
    counted = _figures_of(row, "simulate") if row.failure_kind != "wrong_result" else {}
    simulation = Simulation.model_validate(counted) if counted else None
    return metrics.cycles_alone(simulation, f"The job failed: {row.failure_kind}.")


def _run(task: TaskRow, counted: bool) -> Run:
    job = task.job
    run = Run(seed=task.seed, period_ns=task.period_ns, status=shown_status(task), failure=failure_of(task))
    run.counted = counted
    # A circuit that is wrong, or is yet to be simulated, has no figures, not even those of one run.
    simulated = not job.contract or (_figures_of(job, "simulate") and not netlist_is_pending(job))
    if task.figures and job.failure_kind != "wrong_result" and simulated:
        (placement,) = _placements(job, [task])
        run.metrics, run.clocks = _derive(job, [placement])[0], placement.clocks
        nudged = job.toolchain == "vivado" and task.seed > 1 and task.period_ns
        remark = f"Vivado has no seed, so the constraint is {task.seed - 1} ps tighter instead." if nudged else None
        run.note = " ".join(filter(None, (placement.fmax_note, remark))) or None
    return run


def _core(row: JobRow) -> CoreFacts | None:
    if not row.contract:
        return None
    facts = CoreFacts.model_validate(CONTRACT.validate_python(row.contract), from_attributes=True)
    if simulation := _figures_of(row, "simulate"):
        facts.constant_time &= simulation["cycles"] == simulation["fewest_cycles"]
        facts.held_outside = simulation["held_outside"]
        facts.holds_operands = not facts.held_outside
        facts.includes_loading = simulation.get("includes_loading", False)
    elif row.design:
        facts.holds_operands = None
    return facts
