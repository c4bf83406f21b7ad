"""How far a job has come, and what may be said of it so far. All of it follows from the stages' roles."""

from itertools import groupby

from ..basics.caveats import Caveat
from ..metrics.derivation import Readings
from .base import Role, Stage, gave_verdict, showed_wrong
from .elaborate import ELABORATE
from .outcomes import Check
from .registry import STAGES
from .state import CANCELLED, FAILED, SUCCEEDED, UNFINISHED, Document, JobState, Task

_NEEDED = (Role.PREPARES, Role.VERIFIES, Role.MEASURES)


def stages_of(job: JobState, *roles: Role) -> list[Stage]:
    """The job's stages in their order: all of them, or those with these roles."""
    return [stage for stage in STAGES.values() if (not roles or stage.role in roles) and stage.applies(job)]


def steps_of(job: JobState) -> list[list[Stage]]:
    """The job's stages, with those that run side by side in one list."""
    return [list(step) for _, step in groupby(stages_of(job), key=lambda stage: stage.position)]


def tasks_with(job: JobState, *roles: Role) -> list[Task]:
    return [task for task in job.tasks if STAGES[task.stage].role in roles]


def shown_wrong(job: JobState) -> Document | None:
    """The failure by which an optional stage has shown the circuit to be wrong, if one has."""
    return next((task.failure for task in tasks_with(job, Role.OPTIONAL) if showed_wrong(task)), None)


def is_verified_so_far(job: JobState) -> bool:
    """Whether every stage that could show the circuit wrong, and that comes before the figures, has had its say."""
    if job.failure_kind == "wrong_result":
        return False
    if job.status in UNFINISHED and not all(job.tasks_of(stage.name) for stage in stages_of(job, Role.OPTIONAL)):
        return False
    ended = all(task.status in (SUCCEEDED, FAILED) for task in tasks_with(job, Role.OPTIONAL))
    return ended and all(job.figures_of(stage.name) for stage in stages_of(job, Role.VERIFIES))


def has_figures(job: JobState) -> bool:
    """Whether all is measured, and nothing has shown the circuit wrong. A fault of the board leaves the figures."""
    if job.status == SUCCEEDED:
        return True
    if not is_verified_so_far(job) or any(task.finished_at is None for task in tasks_with(job, *_NEEDED)):
        return False
    # A job that was cancelled among its seeds has some of them, which are not what was asked for.
    if job.status == CANCELLED and not tasks_with(job, Role.CONFIRMS):
        return False
    return all(any(task.figures for task in job.tasks_of(stage.name)) for stage in stages_of(job, *_NEEDED))


def measuring_tools(job: JobState) -> dict[str, str]:
    """The versions that the figures depend on. Until there is such a toolchain, those of the latest stage."""
    tasks = tasks_with(job, Role.MEASURES) or job.tasks
    measured = next((task.identity["tools"] for task in reversed(tasks) if task.identity), {})
    reader = job.task_of(ELABORATE.name)
    if reader and reader.identity and job.spec.has_vhdl and not job.spec.capabilities.implements:
        return measured | {"ghdl": reader.identity["tools"]["ghdl"]}
    return measured


def readings_of(job: JobState) -> Readings:
    """What holds for the whole job, whatever its seeds."""
    readings = {name: value for stage in STAGES.values() for name, value in stage.readings(job).items()}
    return readings | ({"n_bits": job.spec.n_bits} if job.spec.n_bits else {})


def stage_caveats(job: JobState) -> list[Caveat]:
    return [caveat for stage in STAGES.values() for caveat in stage.caveats(job)]


def checks_of(job: JobState) -> list[Check]:
    """The verdicts on the circuit. Optional stages come last, so that the others keep their places of release 0.1.0."""
    stages = sorted((stage for stage in STAGES.values() if stage.level), key=lambda stage: stage.role is Role.OPTIONAL)
    judged = ((stage, task) for stage in stages for task in job.tasks_of(stage.name) if gave_verdict(task))
    return [check for stage, task in judged for check in stage.checks(job, task)]
