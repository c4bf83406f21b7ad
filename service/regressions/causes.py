"""What lies between the two sides of a regression: commits, critical paths and area by module."""

import contextlib

from sqlalchemy.orm import Session

from ...jobs.api.verdicts import Cause, Commit, Side
from ...jobs.basics.problems import InvalidInputError
from ...jobs.stages.placements import counted_runs, fmax_of
from ...jobs.stages.progress import has_figures
from ..browsing import records
from ..database.tables import JobRow
from ..errors import ServiceError
from ..results.job_view import job_view, source_of
from ..settings import Settings
from ..sources.repository import Repository
from .tables import CheckRow


def cause_between(
    session: Session, settings: Settings, check: CheckRow, before: JobRow | None, measured: JobRow | None, after: JobRow
) -> Cause:
    """The two sides of a regression. `measured` has the sources of `before` and the tools of `after`."""
    return Cause(
        before=before and _side(session, before, measured or before),
        after=_side(session, after, after),
        commits=_commits(settings, check, before, after) if before else [],
    )


def _side(session: Session, job: JobRow, measured: JobRow) -> Side:
    side = Side(job=measured.id, source=source_of(job), caveats=job_view(measured).caveats)
    runs = sorted(counted_runs(measured.state), key=lambda run: fmax_of(run) or 0)
    if runs and has_figures(measured.state):
        seed = runs[len(runs) // 2].seed
        side.critical_path = records.critical_path(session, measured, seed)
        side.modules = records.modules(session, measured, seed)
    return side


def _commits(settings: Settings, check: CheckRow, before: JobRow, after: JobRow) -> list[Commit]:
    if not before.commit or not after.commit:
        return []
    if git := (after.spec["design"] or {}).get("git"):
        # The repository may have been taken off the list, or its copy lost.
        with contextlib.suppress(InvalidInputError, ServiceError):
            return Repository(settings, git["url"]).log(before.commit, after.commit)
    ids = [commit["id"] for commit in check.commits]
    if before.commit not in ids:
        return []
    return [Commit(**commit) for commit in check.commits[ids.index(before.commit) + 1 :]]
