"""One narrow row for each result, so that very many can be filtered, ranked and charted at once."""

from typing import Any

from sqlalchemy import ColumnElement, ForeignKey, Index, false, text
from sqlalchemy.orm import Mapped, mapped_column

from ...jobs.basics.caveats import Caveat
from ...jobs.stages.outcomes import METHOD
from ...jobs.stages.state import Document
from ..database.tables import Base

_BROKEN = text("broken_by IS NOT NULL")
# Results that were measured elsewhere have no job. Their serials start here, beyond that of any job.
FIRST_SHARED = 10**15


class ResultRow(Base):
    """The summary of a job with figures, over all the seeds of its pool, or of a `SharedResultRow`. All is derived."""

    __tablename__ = "results"
    __table_args__ = (
        Index("ix_results_ranking", "latest", "group_key", "atp"),
        # With the algorithm, the results of some cores can be counted from the index alone.
        Index("ix_results_interval_ranking", "latest", "group_key", "atp_interval", "algorithm"),
        Index("ix_results_result_key", "result_key", "serial"),
        Index("ix_results_flow", "flow_key", "series_key", "serial"),
        Index("ix_results_pool", "pool_key", "pool_state"),
        Index("ix_results_broken", "group_key", "broken_by", sqlite_where=_BROKEN, postgresql_where=_BROKEN),
    )

    # That of its job, or of its shared result.
    serial: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    id: Mapped[str]
    reference: Mapped[bool] = mapped_column(server_default=false())
    lab: Mapped[str | None]
    series_key: Mapped[str] = mapped_column(index=True)
    result_key: Mapped[str]
    # What `standing` says: whether it stands, and where its commit is in the branch's history.
    latest: Mapped[bool]
    place: Mapped[float] = mapped_column(server_default="0")
    # The job that has shown its circuit wrong, and the one that shows the head of its branch to be broken.
    withdrawn_by: Mapped[str | None]
    broken_by: Mapped[str | None]
    # Its pool, and the state of that when the figures were derived.
    pool_key: Mapped[str | None]
    pool_state: Mapped[str | None]
    # Equal for results that may be ranked together; `flow_key` is the same without width, operation and fixed modulus.
    group_key: Mapped[str]
    flow_key: Mapped[str]
    # Changes with the part's weights and with the registry of metrics. The row is then derived again.
    derivation: Mapped[str]

    name: Mapped[str]
    algorithm: Mapped[str | None]
    design: Mapped[str | None]
    device: Mapped[str]
    toolchain: Mapped[str]
    n_bits: Mapped[int | None]
    k: Mapped[int | None]
    version: Mapped[int | None]
    params: Mapped[str]
    modulus: Mapped[str | None]
    fixed_modulus: Mapped[str | None]
    target_mhz: Mapped[float | None]
    strategy: Mapped[str]
    seeds: Mapped[int]
    board: Mapped[str | None]
    status: Mapped[str]
    branch: Mapped[str | None]
    commit: Mapped[str | None]
    dirty: Mapped[bool] = mapped_column(server_default=false())
    sweep_id: Mapped[str | None] = mapped_column(index=True)
    submitter: Mapped[str]

    origin: Mapped[str]
    tools: Mapped[str]
    fmax_method: Mapped[str | None]
    method: Mapped[int]
    operation: Mapped[str | None]
    output_bound: Mapped[int | None]
    chains: Mapped[bool | None]
    assurance: Mapped[str | None]

    # Those that are known, by name. The four that most pages rank or draw by have columns of their own as well.
    metrics: Mapped[Document]
    latency_us: Mapped[float | None]
    sec: Mapped[float | None]
    atp: Mapped[float | None]
    atp_interval: Mapped[float | None]
    # The spec's `params` with their types, and the job's `ranges`.
    settings: Mapped[Document]
    ranges: Mapped[Document]
    # Null where there is none.
    caveats: Mapped[list[Any] | None]

    @classmethod
    def column(cls, name: str) -> ColumnElement[Any]:
        """A column or a metric, to filter or sort by."""
        return getattr(cls, name) if name in cls.__table__.columns else cls.metrics[name].as_float()

    @property
    def measured_here(self) -> bool:
        return self.serial < FIRST_SHARED

    @property
    def caveat_list(self) -> list[Caveat]:
        return [Caveat.model_validate(caveat) for caveat in self.caveats or ()]

    @property
    def superseded(self) -> bool:
        """It was measured by an earlier method, so it ranks apart from new results."""
        return self.method < METHOD


MEASURED_HERE = ResultRow.serial < FIRST_SHARED


class CollectionRow(Base):
    """Results that were measured elsewhere and came together: the reference results, or one lab's bundle."""

    __tablename__ = "collections"

    # The digest of the file that they came from.
    id: Mapped[str] = mapped_column(primary_key=True)
    # Null for the reference results.
    lab: Mapped[str | None] = mapped_column(unique=True)
    # The version of montbench that made it.
    made_with: Mapped[str]
    added_by: Mapped[str | None]
    added_at: Mapped[float]


class SharedResultRow(Base):
    """One result of a collection. It is no job, so the queue, the cache and the history of a series never see it."""

    __tablename__ = "shared_results"

    serial: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    id: Mapped[str] = mapped_column(unique=True)
    collection: Mapped[str] = mapped_column(ForeignKey("collections.id"), index=True)
    source_hash: Mapped[str]
    # As the API gives it.
    job: Mapped[Document]
