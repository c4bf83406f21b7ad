"""Checks, their verdicts, the regressions that they found, and the level that each series is held to."""

from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ...jobs.stages.state import Document
from ..database.tables import Base


class CheckRow(Base):
    __tablename__ = "checks"

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    status: Mapped[str] = mapped_column(index=True)
    sweep_id: Mapped[str] = mapped_column(ForeignKey("sweeps.id"), index=True)
    schedule: Mapped[str | None]
    # The branch to compare with; null for each job's own.
    baseline: Mapped[str | None]
    # The job at the merge base, by series.
    bases: Mapped[Document]
    # What the submitter's checkout knows of the commits, oldest first.
    commits: Mapped[list[Any]]
    # Those that differ from the service's settings.
    rules: Mapped[Document]
    budgets: Mapped[Document]
    min_assurance: Mapped[str | None]

    # The sweeps that the service has added, and when it added the last.
    added_sweeps: Mapped[list[Any]]
    added_at: Mapped[float | None]
    # The seeds that it has asked for, by what they measure. One that fails is not asked for again.
    asked: Mapped[Document]
    problem: Mapped[str | None]
    created_at: Mapped[float]
    finished_at: Mapped[float | None]


class VerdictRow(Base):
    __tablename__ = "verdicts"

    job_serial: Mapped[int] = mapped_column(ForeignKey("jobs.serial"), primary_key=True, autoincrement=False)
    check_id: Mapped[str] = mapped_column(ForeignKey("checks.id"), index=True)
    document: Mapped[Document]


class LevelRow(Base):
    """Where one series of one branch stands. Each metric has its own jobs, since one may fall as another improves."""

    __tablename__ = "levels"

    scope: Mapped[str] = mapped_column(primary_key=True)
    # The job that drift is measured from: the first, or the last that improved or was reported.
    marks: Mapped[Document]
    # The job that was judged last.
    latest: Mapped[Document]


class RegressionRow(Base):
    __tablename__ = "regressions"

    serial: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    series_key: Mapped[str] = mapped_column(index=True)
    branch: Mapped[str | None]
    # The series and branch, and whether it is in the branch's own history or in a change that is only proposed.
    scope: Mapped[str]
    metric: Mapped[str]
    status: Mapped[str]
    check_id: Mapped[str] = mapped_column(ForeignKey("checks.id"))
    before_job: Mapped[str | None] = mapped_column(ForeignKey("jobs.id"))
    after_job: Mapped[str] = mapped_column(ForeignKey("jobs.id"))
    # The mark that it moved, which comes back when it is fixed.
    mark_job: Mapped[str | None] = mapped_column(ForeignKey("jobs.id"))
    finding: Mapped[Document]
    cause: Mapped[Document]
    created_at: Mapped[float]
    closed_at: Mapped[float | None]
    accepted_by: Mapped[str | None]
    reason: Mapped[str | None]
