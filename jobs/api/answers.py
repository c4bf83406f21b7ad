"""What the REST API answers with. Clients must tolerate new fields, and new values of the text ones."""

from datetime import datetime
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from ...hdl.description import Value
from ..basics.caveats import Caveat
from ..basics.problems import Problem
from ..metrics.metric import Number
from ..metrics.registry import Metrics
from ..spec.job import JobSpec
from ..spec.sweep import PRIORITIES, Skipped
from ..stages.outcomes import Check, Failure
from ..stages.placements import ClockTiming, Power
from ..stages.registry import STAGES
from ..stages.state import SUCCEEDED
from .protocol import Small, WorkerInfo

# How a job's `waiting` begins when there are workers, but none that can take it.
NO_WORKER = "No online worker has"
# And when only a self-test can bring back a board for it.
ALL_SET_ASIDE = "Every board that suits is set aside"

Item = TypeVar("Item")
_STATUS = "`queued`, `running`, `succeeded`, `failed` or `cancelled`."
_STAGES = ", ".join(f"`{name}`" for name in STAGES)


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(default=None, description="Pass this as `cursor` for more; null on the last page.")


class ProblemDocument(BaseModel):
    """RFC 9457. For bad input, `field`, `value`, `allowed` and `suggestion` repeat the first of `errors`."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    field: str | None = None
    value: object = None
    allowed: str | None = None
    suggestion: object = None
    errors: list[Problem] = []


class CoreFacts(BaseModel):
    operation: str = Field(description="Such as `product` or `exponentiation`.")
    r_exponent: int
    input_bound: int = Field(description="Operands are below this multiple of p.")
    output_bound: int = Field(description="Results are below this multiple of p.")
    chains: bool = Field(description="Results can be fed back with any modulus of `n_bits`.")
    constant_time: bool = Field(description="False also where simulation saw the cycles depend on the operands.")
    holds_operands: bool | None = Field(
        default=True, description="If not, its area leaves out what the built-in cores' has. Null until simulated."
    )
    held_outside: list[str] = Field(default=[], description="Which of `x`, `y`, `p` and `constants` it does not hold.")
    includes_loading: bool = Field(default=False, description="Its `cycles` have the clocks in which operands go in.")
    modulus: str | None = Field(
        default=None, description="The only modulus that it takes, by name or in hex. Null if p is given at run time."
    )
    signed: bool = Field(default=False, description="Values are two's complement, and the bounds hold on both sides.")
    signed_result: bool = Field(default=False, description="That holds for the result, if not for the operands.")
    input_bits: int | None = Field(
        default=None, description="A reducer takes every number this wide. If null, it takes every product."
    )
    negated: bool = Field(default=False, description="The result is congruent to minus that of the operation.")


class Disproof(BaseModel):
    """How another job has shown the same sources and contract wrong."""

    job: str
    level: str = Field(description="That of the check which failed: `rtl`, `proof`, `netlist` or `board`.")
    message: str


class JobVerdict(BaseModel):
    """What a check has found of one job. `/checks/{check}` has the whole of it."""

    check: str
    verdict: str = Field(description="`regressed`, `improved`, `unchanged`, `inconclusive` or `new`.")
    passed: bool
    reasons: list[str] = Field(description="Each thing that fails the check or was accepted, in words.")
    regressions: list[str] = Field(description="Their ids in `/regressions`.")


class RunVerdict(BaseModel):
    """What the check of a sweep has come to. A sweep may succeed and still fail its check."""

    check: str
    status: str = Field(description="That of the check.")
    outcome: str | None = Field(description="`passed`, `failed`, or `no_baseline` if nothing could be compared.")
    judged: int = Field(description="Series that have a verdict.")
    failing: int = Field(description="Those of them that fail the check.")
    problem: str | None


class ProofFacts(BaseModel):
    method: str | None = Field(description="`algebra`, `solver` or `trial`; null if it was not decided.")
    statements: list[str] = Field(description="What was shown, in plain words.")
    assumptions: list[str] = Field(description="What those statements rest on.")
    reason: str | None = Field(description="Why it was not decided.")


class Run(BaseModel):
    """One placement."""

    seed: int
    period_ns: float | None = Field(default=None, description="The constraint that a vendor tool was given.")
    counted: bool = Field(default=True, description="Of the runs of a search, only each seed's best is counted.")
    status: str = Field(description=_STATUS)
    metrics: Metrics | None = None
    note: str | None = Field(default=None, description="Why fmax is null, or this run's figure before a cap.")
    clocks: list[ClockTiming] = []
    power: Power | None = Field(default=None, description="As the tool reported it.")
    failure: Failure | None = None


class Source(BaseModel):
    hash: str
    branch: str | None = None
    commit: str | None = None
    dirty: bool = Field(default=False, description="The files differed from that commit.")


class Job(BaseModel):
    id: str
    sweep: str | None = None
    status: str = Field(description=_STATUS)
    stage: str | None = Field(default=None, description=f"Of an unfinished job: {_STAGES}.")
    waiting: str | None = Field(default=None, description="Why the job cannot go on, where that is not just the queue.")
    cached: bool = Field(description="Every stage came from the cache.")
    origin: str = Field(description="`measured`, `estimated` or `imported`.")
    reference: bool = Field(default=False, description="It ships with montbench, and was not measured here.")
    lab: str | None = Field(default=None, description="The lab whose bundle it is from. It was not measured here.")
    method: int
    fmax_method: str | None = Field(description="`seed_median`, `search_best` or `fixed_target`; null without timing.")
    verified: bool = Field(description="Its RTL passed simulation against big-integer arithmetic.")
    assurance: str | None = Field(
        default=None, description="`proved`, `exhaustive` (every operand was tried) or `tested`; null if not verified."
    )
    proof: ProofFacts | None = None
    spec: JobSpec
    core: CoreFacts | None = Field(description="Null for a design that is not known to be a multiplier.")
    metrics: Metrics
    unknown: dict[str, str]
    ranges: dict[str, tuple[Number, Number]] = Field(default={}, description="Lowest and highest over the seeds.")
    target_met: bool | None = Field(
        default=None,
        description="False if `fmax_mhz` misses `target_mhz`, or any timed path its constraint; null without a target.",
    )
    caveats: list[Caveat] = Field(default=[], description="What qualifies the figures; empty when nothing does.")
    runs: list[Run]
    pooled_from: list[str] = Field(
        default=[], description="In results: the other jobs whose seeds are among its `runs`, and in its figures."
    )
    checks: list[Check]
    withdrawn: Disproof | None = Field(default=None, description="Why it has lost its figures and its `verified`.")
    verdict: JobVerdict | None = Field(default=None, description="Null unless a check has judged it.")
    tools: dict[str, str]
    source: Source
    failure: Failure | None
    submitter: str
    priority: int
    created_at: datetime
    finished_at: datetime | None

    @property
    def measured_here(self) -> bool:
        return not self.reference and self.lab is None

    @property
    def answered(self) -> bool:
        """It has figures, or it is known not to fit. A job that is withdrawn has no answer."""
        if self.withdrawn:
            return False
        return self.status == SUCCEEDED or (self.failure is not None and self.failure.kind == "does_not_fit")


class Sweep(BaseModel):
    id: str
    name: str | None
    status: str = Field(description=f"{_STATUS} A job that does not fit is an answer, and does not fail its sweep.")
    counts: dict[str, int] = Field(description="Jobs by status.")
    does_not_fit: int = Field(default=0, description="Those of its failed jobs that are too large for their part.")
    jobs: list[Job] = Field(description="Empty in lists, and with `jobs=false`.")
    skipped: list[Skipped]
    verdict: RunVerdict | None = Field(default=None, description="Null unless it is a check's or a schedule's.")
    warnings: list[Problem] = Field(
        default=[], description="Parts and boards that it needs, and that no online worker has. Empty in lists."
    )
    submitter: str
    created_at: datetime


class SweepPreview(BaseModel):
    """The four counts add up to `jobs`. What is cached goes by the tools of the workers that are online."""

    jobs: int
    new: int = 0
    partly_cached: int = 0
    cached: int = 0
    too_large: int = Field(default=0, description="These plainly do not fit, and need no tool.")
    skipped: list[Skipped]
    warnings: list[Problem] = Field(
        default=[], description="Those of a sweep, and fields that have no effect or may be misread."
    )
    titles: list[str] = Field(default=[], description="Its first 12 jobs, in words.")


class Stage(BaseModel):
    name: str = Field(examples=["place-1"])
    status: str = Field(description=_STATUS)
    cached: bool
    attempts: int
    worker: str | None
    seconds: float | None = Field(description="What the stage took when it ran, also if it now comes from the cache.")
    tools: dict[str, str]
    commands: list[str]
    failure: Failure | None


class Artifact(BaseModel):
    name: str = Field(examples=["place-1/nextpnr.log"])
    size: int
    sha256: str


class LogChunk(BaseModel):
    cursor: str = Field(description="Pass this as `cursor` for what comes after this chunk.")
    stage: str
    attempt: int
    text: str


class ParameterInfo(BaseModel):
    name: str
    summary: str
    default: Value | None = Field(description="Null where it follows from the other fields; `summary` says how.")
    allowed: str
    versions: list[int]


class AlgorithmInfo(BaseModel):
    name: str
    title: str
    citation: str
    operation: str
    n_bits: str
    k: str
    default_k: int
    versions: list[int]
    params: list[ParameterInfo]
    r: str
    inputs: str
    output: str
    chaining: str
    cycles: str
    constant_time: bool = Field(description="With the default parameters; a job's `core` says it for that job.")


class Worker(WorkerInfo):
    id: str
    status: str = Field(description="`online`, `failing`, `draining` or `offline`. `problem` says why it is failing.")
    running: int
    token: str | None = Field(default=None, description="The name of its token.")
    faults: int = Field(default=0, description="Its attempts that were lost to infrastructure.")
    last_seen: datetime


class BoardState(BaseModel):
    id: str = Field(description="The worker's name and the board's own id.", examples=["lab-1:210319A28C7F"])
    name: str = Field(description="Its kind, or `virtual`.")
    device: str | None
    virtual: bool
    worker: str
    status: str = Field(description="`free`, `busy`, `set_aside` or `offline`.")
    job: str | None = Field(description="The job that holds it.")
    faults: int = Field(description="Faults in a row.")
    last_fault: str | None


class TokenLimits(BaseModel, extra="forbid"):
    """What a token may submit. Null is no limit."""

    top_priority: int | None = Field(default=None, ge=PRIORITIES[0], le=PRIORITIES[-1])
    max_unfinished: Small | None = Field(default=None, description="Jobs that are queued or running.")
    max_per_day: Small | None = Field(default=None, description="Jobs that were submitted in the last 24 hours.")
    max_upload_mb: Small | None = Field(default=None, description="Of all its uploads that are still stored.")


class Token(BaseModel):
    name: str
    role: str
    created_at: datetime
    revoked_at: datetime | None
    secret: str | None = Field(default=None, description="Given once, when the token is made.")
    limits: TokenLimits = TokenLimits()


class AuditEntry(BaseModel):
    at: datetime
    token: str = Field(description="Its name, or `(command)` for a command that worked on the data directly.")
    address: str | None
    action: str = Field(examples=["POST /api/v1/sweeps"])
    subject: str | None = Field(description="What it made or changed, where the action does not say.")
    status: int | None = Field(description="Of the HTTP answer.")


class Deleted(BaseModel):
    jobs: int
    files: int = Field(description="Artifacts that no other job uses.")
    size: int = Field(description="The bytes that those took in the store.")


class Withdrawn(BaseModel):
    tasks: int = Field(description="Reports that have left the cache.")
    jobs: int = Field(description="Jobs that have lost their figures, and are queued again.")
