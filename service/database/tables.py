"""The tables. Times are seconds since 1970 in UTC, on the database's clock, so no driver can drop an offset."""

from collections.abc import Mapping
from dataclasses import fields
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, ClassVar, cast

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
    func,
    select,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, column_property, mapped_column, relationship, selectinload

from ...jobs.spec.job import JobSpec
from ...jobs.stages.state import Document, JobState, Task

# SQLite numbers rows by itself only for this exact type, which there has 64 bits.
_SERIAL = BigInteger().with_variant(Integer(), "sqlite")

# A task that is held back until `due_at`. The API shows it as queued.
DELAYED = "delayed"


_STATE = [field.name for field in fields(JobState) if field.name not in ("spec", "tasks")]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def searchable(params: Mapping[str, object]) -> str:
    """Parameters as ",arch=2,chainable=false,", in which both databases can look for one in the same way."""
    return "".join(f",{name}={str(value).lower()}" for name, value in sorted(params.items())) + ","


def _partial(name: str, condition: str, *columns: Any, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(condition), postgresql_where=text(condition))


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: _SERIAL,
        str: Text(),
        float: Double(),
        Document: JSON(none_as_null=True),
        list[Any]: JSON(none_as_null=True),
    }


class IdentityRow(Base):
    """One row, which tells this database from every other. A backup leaves it out, so a restored one has its own."""

    __tablename__ = "identity"

    id: Mapped[str] = mapped_column(primary_key=True)
    # The store that has its artifacts, from the first one on.
    store: Mapped[str | None]
    # Where that store was when it was last opened.
    store_place: Mapped[str | None]
    # The highest id that a deleted task had. SQLite would give it out again.
    last_deleted_task: Mapped[int | None]


class SweepRow(Base):
    __tablename__ = "sweeps"

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str | None]
    skipped: Mapped[list[Any]]
    submitter: Mapped[str]
    created_at: Mapped[float]


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (
        _partial("ix_jobs_unfinished", "finished_at IS NULL", "submitter", "priority", "turn"),
        _partial("ix_jobs_started", "started_at IS NOT NULL", "priority", "started_at"),
        # With all that the list of series reads, so that it need not touch the wide rows.
        Index(
            "ix_jobs_history",
            "series_key",
            "branch",
            "auxiliary",
            "failure_kind",
            "result_key",
            "algorithm",
            "design",
            "serial",
        ),
        Index("ix_jobs_pool", "pool_key", "sample_key", "serial"),
        Index("ix_jobs_commit", "commit", "branch"),
    )

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    sweep_id: Mapped[str | None] = mapped_column(ForeignKey("sweeps.id"), index=True)
    status: Mapped[str]
    failure: Mapped[Document | None]
    failure_kind: Mapped[str | None]

    spec: Mapped[Document]
    # Copies of the spec's fields, to filter by.
    algorithm: Mapped[str | None]
    design: Mapped[str | None]
    device: Mapped[str]
    toolchain: Mapped[str]
    n_bits: Mapped[int | None]
    k: Mapped[int | None]
    version: Mapped[int | None]
    params: Mapped[str]
    modulus: Mapped[str | None]
    target_mhz: Mapped[float | None]
    strategy: Mapped[str]
    seeds: Mapped[int]
    board: Mapped[str | None]

    # What was submitted stays what is built, whatever a later release does to the algorithm.
    contract: Mapped[Document | None]
    vectors: Mapped[int]
    sources: Mapped[Document]
    source_hash: Mapped[str]
    branch: Mapped[str | None]
    commit: Mapped[str | None]
    dirty: Mapped[bool]
    # Where its commit is in the branch's history, on the scale of `serial`. Null if it was the newest: see `place`.
    position: Mapped[float | None] = mapped_column()
    place: Mapped[float] = column_property(func.coalesce(position, serial), deferred=True)
    # The only modulus that its circuit takes, in hex.
    fixed_modulus: Mapped[str | None]
    # The kind of board to build for, once that is known, and for a self-test the one board to run on.
    board_kind: Mapped[Document | None]
    tested_board: Mapped[str | None]

    origin: Mapped[str]
    # Its vendor runs were made elsewhere. An import of a synthesis alone has the origin `estimated`.
    imported: Mapped[bool]
    fmax_method: Mapped[str | None]
    method: Mapped[int]
    # Equal for jobs of one configuration, whatever their sources, seeds, branch and tool versions.
    series_key: Mapped[str]
    # Equal for jobs that measure the same thing in the same way; `results.standing` chooses among them.
    result_key: Mapped[str | None] = mapped_column(index=True)
    # Equal for jobs with the same logic and contract, whatever their part, tools and constraints.
    circuit_key: Mapped[str | None] = mapped_column(index=True)
    # Of a job with figures: equal for those whose seeds are pooled, and among them for those with equal runs.
    pool_key: Mapped[str | None]
    sample_key: Mapped[str | None]

    fresh: Mapped[bool]
    auxiliary: Mapped[bool]
    # Auxiliary, and of no check. `tune` picks among such jobs by their luck, so their seeds join no result.
    trial: Mapped[bool] = mapped_column(default=False, server_default=false())
    submitter: Mapped[str]
    # The token whose limits it counts for, if that is not the submitter.
    charged_to: Mapped[str | None]
    priority: Mapped[int]
    turn: Mapped[int]
    # Raised by a retry. Tasks of earlier rounds stay, for their logs and as the cache.
    round: Mapped[int]
    created_at: Mapped[float]
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]

    tasks: Mapped[list["TaskRow"]] = relationship(back_populates="job", order_by="TaskRow.id")
    disproofs: Mapped[list["DisproofRow"]] = relationship(
        primaryjoin="JobRow.circuit_key == foreign(DisproofRow.circuit_key)",
        order_by="DisproofRow.job_serial",
        viewonly=True,
    )

    @property
    def disproof(self) -> "DisproofRow | None":
        """What withdraws this job, which has finished without being found wrong itself."""
        if self.finished_at is None or self.failure_kind == "wrong_result":
            return None
        return next(iter(self.disproofs), None)

    @property
    def current_tasks(self) -> list["TaskRow"]:
        return [task for task in self.tasks if task.round == self.round]

    @cached_property
    def job_spec(self) -> JobSpec:
        return JobSpec.model_validate(self.spec)

    @property
    def state(self) -> JobState:
        """The job as its stages see it now."""
        copied = {name: getattr(self, name) for name in _STATE}
        return JobState(spec=self.job_spec, tasks=[task.shown for task in self.current_tasks], **copied)

    def tasks_of(self, *stages: str) -> list["TaskRow"]:
        return [task for task in self.current_tasks if task.stage in stages]

    def task_of(self, stage: str) -> "TaskRow | None":
        return next(iter(self.tasks_of(stage)), None)


class DisproofRow(Base):
    """A job that has shown a circuit wrong, which withdraws every other job with that `circuit_key`."""

    __tablename__ = "disproofs"

    job_serial: Mapped[int] = mapped_column(ForeignKey("jobs.serial"), primary_key=True, autoincrement=False)
    job_id: Mapped[str]
    circuit_key: Mapped[str] = mapped_column(index=True)
    # That of the check which failed.
    level: Mapped[str]
    message: Mapped[str]


class RouteRow(Base):
    """One distinct set of demands on a worker. There are few, so a claim matches them and never the tasks."""

    __tablename__ = "routes"

    key: Mapped[str] = mapped_column(primary_key=True)
    toolchain: Mapped[str]
    demands: Mapped[Document]


class TaskRow(Base):
    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("job_serial", "round", "stage", "seed", "step"),
        _partial("ix_tasks_claim_order", "status = 'queued'", "route_key", "rank", "turn", "id"),
        _partial("ix_tasks_due", "due_at IS NOT NULL", "due_at"),
        _partial("ix_tasks_claim_key", "claim_key IS NOT NULL", "claim_key", unique=True),
        _partial("ix_tasks_cached_from", "cached_from IS NOT NULL", "cached_from"),
        _partial("ix_tasks_cache_key", "cache_key IS NOT NULL", "cache_key"),
        # Whatever the claims do, two tasks cannot hold one board.
        _partial("ix_tasks_board", "status = 'running' AND board_key IS NOT NULL", "board_key", unique=True),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    job_serial: Mapped[int] = mapped_column(ForeignKey("jobs.serial"))
    round: Mapped[int]
    stage: Mapped[str]
    # 0 for a stage that has no seed.
    seed: Mapped[int]
    # Counts the runs of one seed's search from 1, and is 0 outside a search.
    step: Mapped[int]
    period_ns: Mapped[float | None]
    status: Mapped[str]

    route_key: Mapped[str] = mapped_column(ForeignKey("routes.key"))
    # The job's priority negated, so that the claim order is ascending throughout.
    rank: Mapped[int]
    turn: Mapped[int]
    attempt: Mapped[int]
    faults: Mapped[int]
    worker_id: Mapped[str | None]
    worker_name: Mapped[str | None]
    # The name of that worker's token.
    reporter: Mapped[str | None]
    claim_key: Mapped[str | None]
    board_key: Mapped[str | None]
    # When the lease of a running task ends, or when a delayed one is queued again.
    due_at: Mapped[float | None]
    # Why a task is delayed.
    note: Mapped[str | None]
    log_length: Mapped[int]

    identity: Mapped[Document | None]
    figures: Mapped[Document | None]
    failure: Mapped[Document | None]
    # The files that later stages take, by name.
    products: Mapped[Document | None]
    modules: Mapped[Document | None] = mapped_column(deferred=True)
    critical_path: Mapped[list[Any] | None] = mapped_column(deferred=True)
    commands: Mapped[list[Any] | None] = mapped_column(deferred=True)
    seconds: Mapped[float | None]
    finished_at: Mapped[float | None]
    # Set on a task that ran, if its outcome may be used again.
    cache_key: Mapped[str | None]
    # Set on a task that did not run: the one that did, which has the log and the artifacts.
    cached_from: Mapped[int | None]

    job: Mapped[JobRow] = relationship(back_populates="tasks")
    route: Mapped[RouteRow] = relationship(viewonly=True)

    @property
    def name(self) -> str:
        return "-".join(str(part) for part in (self.stage, self.seed, self.step) if part)

    @property
    def shown(self) -> Task:
        """Itself, as its stage sees it. A type checker cannot tell that a mapped column is its value."""
        return cast("Task", self)

    @property
    def origin_id(self) -> int:
        return self.cached_from or self.id


class LogRow(Base):
    __tablename__ = "logs"

    id: Mapped[int] = mapped_column(primary_key=True)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), index=True)
    attempt: Mapped[int]
    # Empty where the text is in `packed`, in Zstandard's format.
    text: Mapped[str]
    packed: Mapped[bytes | None]


class ArtifactRow(Base):
    __tablename__ = "artifacts"

    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(index=True)
    size: Mapped[int]


class SourceRow(Base):
    """Sources are small and belong to a result for good, so they are in the database."""

    __tablename__ = "sources"

    digest: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]
    # The token that brought it, and when a client last brought it or asked for it.
    uploader: Mapped[str | None] = mapped_column(index=True)
    uploaded_at: Mapped[float | None]


class BoardRow(Base):
    """The record of a board that has had a fault. The boards themselves are in what their workers announce."""

    __tablename__ = "boards"

    key: Mapped[str] = mapped_column(primary_key=True)
    faults: Mapped[int]
    set_aside: Mapped[bool]
    last_fault: Mapped[str]


class WorkerRow(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    info: Mapped[Document]
    draining: Mapped[bool]
    signed_off: Mapped[bool]
    last_seen: Mapped[float]
    # The name of the token that announced it.
    token: Mapped[str | None]
    faults: Mapped[int] = mapped_column(server_default="0")
    # Of tasks that may be sound. With too many it is failing, and gets no task before `resting_until`.
    faults_in_a_row: Mapped[int] = mapped_column(server_default="0")
    last_fault: Mapped[str | None]
    resting_until: Mapped[float | None]


class TokenRow(Base):
    __tablename__ = "tokens"

    digest: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    role: Mapped[str]
    created_at: Mapped[float]
    revoked_at: Mapped[float | None]
    limits: Mapped[Document | None]


class ChargeRow(Base):
    """A submission of the last day by a token with a daily limit. It stays when its jobs are deleted."""

    __tablename__ = "charges"

    serial: Mapped[int] = mapped_column(primary_key=True)
    token: Mapped[str] = mapped_column(index=True)
    at: Mapped[float]
    jobs: Mapped[int]


class AuditRow(Base):
    __tablename__ = "audit"

    serial: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[float]
    token: Mapped[str]
    address: Mapped[str | None]
    action: Mapped[str]
    subject: Mapped[str | None]
    status: Mapped[int | None]


class IdempotencyRow(Base):
    __tablename__ = "idempotency_keys"

    submitter: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    request_digest: Mapped[str]
    # The id of the job or the sweep.
    target: Mapped[str]


# Jobs with their tasks and what withdraws them, in three queries however many there are.
JOBS = select(JobRow).options(selectinload(JobRow.tasks), selectinload(JobRow.disproofs))

# On PostgreSQL it holds room that is given up when the disk is full. With neither index nor long values, emptying it
# takes no room.
RESERVE = Table("reserve", Base.metadata, Column("filler", String(400)))
