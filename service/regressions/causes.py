"""What lies between the two sides of a regression: commits, critical paths and area by module."""

import contextlib

from sqlalchemy.orm import Session

from ...jobs.api.verdicts import Cause, Commit, Side
from ...jobs.basics.problems import InvalidInputError
from ..browsing import records
from ..database.tables import JobRow
from ..errors import ServiceError
from ..queue.stages import counted_runs, has_figures
from ..results.job_view import job_view
from ..settings import Settings
from ..sources.repository import Repository
from .points import source_of
from .tables import CheckRow


class Causes:
    def __init__(self, session: Session, settings: Settings, check: CheckRow) -> None:
        self._session, self._settings, self._check = session, settings, check

    def between(self, before: JobRow | None, measured: JobRow | None, after: JobRow) -> Cause:
        """`measured` has the sources of `before` and the tools of `after`."""
        return Cause(
            before=before and self._side(before, measured or before),
            after=self._side(after, after),
            commits=self._commits(before, after) if before else [],
        )

    def _side(self, job: JobRow, measured: JobRow) -> Side:
        side = Side(job=measured.id, source=source_of(job), caveats=job_view(measured, lambda _: None).caveats)
        runs = sorted(counted_runs(measured), key=lambda task: (task.figures or {})["fmax_mhz"] or 0)
        if runs and has_figures(measured):
            seed = runs[len(runs) // 2].seed
            side.critical_path = records.critical_path(self._session, measured, seed)
            side.modules = records.modules(self._session, measured, seed)
        return side

    def _commits(self, before: JobRow, after: JobRow) -> list[Commit]:
        if not before.commit or not after.commit:
            return []
        if git := (after.spec["design"] or {}).get("git"):
            # The repository may have been taken off the list, or its copy lost.
            with contextlib.suppress(InvalidInputError, ServiceError):
                log = Repository(self._settings, git["url"]).log(before.commit, after.commit)
                return [Commit.of(**vars(commit)) for commit in log]
        ids = [commit["id"] for commit in self._check.commits]
        if before.commit not in ids:
            return []
        return [Commit(**commit) for commit in self._check.commits[ids.index(before.commit) + 1 :]]
