"""Which stages a job has, which tasks each is due to get, what they demand of a worker, and which of them count."""

from dataclasses import dataclass

from ...jobs.api.answers import CANCELLED, FAILED, SUCCEEDED
from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.boards import VIRTUAL
from ...jobs.catalogue.devices import find_device
from ...jobs.catalogue.toolchains import (
    BOARD_HOST,
    FRONT_END,
    NETLIST_SIMULATOR,
    OPEN_BITSTREAMS,
    OPEN_FLOW,
    SIMULATOR,
    VENDOR_TOOLCHAINS,
)
from ...jobs.spec.job import JobSpec
from ...jobs.stages.fmax_search import Trial, next_targets, period_for
from ..database.tables import Document, JobRow, TaskRow
from ..fleet.board_matching import BoardDemand
from .routing import Route

RUN_STAGES = ("place", "implement")
BOARD_STAGES = ("build", "check")
# It checks the netlist. It can show that the circuit is wrong, but any other failure of it leaves the figures.
NETLIST_STAGE = "resimulate"


@dataclass(frozen=True)
class Share:
    """The part of a stage that one task does."""

    seed: int = 0
    step: int = 0
    period_ns: float | None = None


def stages_of(job: JobRow) -> list[str]:
    """The stages that must each succeed, in their order."""
    wanted = {
        "elaborate": job.design and job.sources,
        "simulate": job.contract,
        "synthesise": job.toolchain not in VENDOR_TOOLCHAINS,
        "place": job.toolchain == OPEN_FLOW,
        "implement": job.toolchain in VENDOR_TOOLCHAINS,
        **dict.fromkeys(BOARD_STAGES, job.board),
    }
    return [stage for stage, applies in wanted.items() if applies]


def stages_beside(job: JobRow, stage: str) -> list[str]:
    """The stages that are queued together with this one. Method 1 did not check the netlist."""
    return [NETLIST_STAGE] if stage == "place" and job.contract and job.method > 1 else []


def netlist_is_pending(job: JobRow) -> bool:
    """Its check has not ended, or was cancelled, so that what was placed may still be wrong."""
    return any(task.status not in (SUCCEEDED, FAILED) for task in job.tasks_of(NETLIST_STAGE))


def netlist_fault(job: JobRow) -> Document | None:
    """The failure that shows the job's netlist to be wrong, if there is one."""
    task = job.task_of(NETLIST_STAGE)
    return task.failure if task and task.failure and task.failure["kind"] == "wrong_result" else None


def shares_due(job: JobRow, stage: str) -> list[Share]:
    """For a stage whose tasks so far have all finished."""
    done = job.tasks_of(stage)
    if done and (stage != "implement" or job.imported or job.target_mhz):
        return []
    if stage not in RUN_STAGES:
        return [Share()]
    spec = JobSpec.model_validate(job.spec)
    if stage == "place":
        return [Share(seed) for seed in spec.seed_numbers]
    if spec.target_mhz:
        return [Share(seed, 0, period_for(spec.target_mhz, seed, spec.toolchain)) for seed in spec.seed_numbers]
    return [share for seed in spec.seed_numbers for share in _search(spec, seed, done)]


def _search(spec: JobSpec, seed: int, done: list[TaskRow]) -> list[Share]:
    trials = [Trial(task.period_ns, _fmax(task)) for task in done if task.seed == seed and task.period_ns]
    targets = next_targets(trials, spec.search_runs or 1, find_device(spec.device).typical_mhz)
    return [
        Share(seed, step, period_for(mhz, seed, spec.toolchain)) for step, mhz in enumerate(targets, len(trials) + 1)
    ]


def _fmax(task: TaskRow) -> float | None:
    return task.figures["fmax_mhz"] if task.figures else None


def counted_runs(job: JobRow) -> list[TaskRow]:
    """For each seed that gave figures, its run; of a search, the fastest."""
    runs = sorted((task for task in job.tasks_of(*RUN_STAGES) if task.figures), key=lambda task: _fmax(task) or 0)
    return sorted({task.seed: task for task in runs}.values(), key=lambda task: task.seed)


def has_figures(job: JobRow) -> bool:
    """All is measured, and nothing has shown the circuit wrong. A fault of the board does not take that away."""
    measuring = [stage for stage in stages_of(job) if stage not in BOARD_STAGES]
    pending = netlist_is_pending(job) or any(task.finished_at is None for task in job.tasks_of(*measuring))
    if pending or job.failure_kind == "wrong_result":
        return False
    # A job that was cancelled among its seeds has some of them, which are not what was asked for.
    whole = job.status != CANCELLED or bool(job.tasks_of(*BOARD_STAGES))
    return whole and all(any(task.figures for task in job.tasks_of(stage)) for stage in measuring)


def measuring_tools(job: JobRow) -> dict[str, str]:
    """The versions that the figures depend on. Until there is such a toolchain, those of the latest stage."""
    tasks = job.tasks_of("synthesise", *RUN_STAGES) or job.current_tasks
    measured = next((task.identity["tools"] for task in reversed(tasks) if task.identity), {})
    front_end = job.task_of("elaborate")
    if front_end and front_end.identity and job.toolchain not in VENDOR_TOOLCHAINS and _has_vhdl(job):
        return measured | {"ghdl": front_end.identity["tools"]["ghdl"]}
    return measured


def _has_vhdl(job: JobRow) -> bool:
    design = JobSpec.model_validate(job.spec).design
    return design is not None and design.has_vhdl


def route_for(job: JobRow, stage: str) -> Route:
    labels = job.spec["labels"]
    if stage == "elaborate":
        return Route(toolchain=FRONT_END, programs=("ghdl",) if _has_vhdl(job) else (), labels=labels)
    if stage == "simulate":
        return Route(toolchain=SIMULATOR, labels=labels)
    if stage == NETLIST_STAGE:
        return Route(toolchain=NETLIST_SIMULATOR, labels=labels)
    if stage == "check":
        return Route(toolchain=BOARD_HOST, board=_board_demand(job))
    route = Route(toolchain=job.toolchain, tools=job.spec["tools"], labels=labels)
    if not job.imported:
        route = route.but(family=find_device(job.device).family, device=job.device)
    if stage == "build":
        toolchain = OPEN_BITSTREAMS if job.toolchain == OPEN_FLOW else job.toolchain
        reads_vhdl = toolchain == OPEN_BITSTREAMS and _has_vhdl(job) and job.spec["design"]["board_test"]
        route = route.but(programs=("ghdl",) if reads_vhdl else ())
        return route.but(toolchain=toolchain, board=None if job.board_kind else _board_demand(job))
    # All the seeds of a netlist, and all the runs of a vendor tool, come from one build of the tools.
    earlier = job.tasks_of("synthesise", "implement")
    return route.but(identity=next((task.identity["digest"] for task in earlier if task.identity), None))


def _board_demand(job: JobRow) -> BoardDemand:
    assert job.board
    if job.board == VIRTUAL:
        return BoardDemand(name=VIRTUAL, only=job.tested_board)
    kind = job.board_kind
    name, digest = (kind["name"], json_digest(kind)) if kind else (job.board, None)
    return BoardDemand(name=name, device=job.device, digest=digest, only=job.tested_board)
