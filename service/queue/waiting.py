"""Says why a job cannot go on, where that is more than waiting its turn."""

from functools import cached_property

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.api.protocol import WorkerInfo
from ...jobs.stages.base import Role
from ...jobs.stages.progress import stages_of
from ...jobs.stages.registry import STAGES
from ...jobs.stages.routes import Route
from ...jobs.stages.state import QUEUED, RUNNING, Document
from ..context import Service
from ..database.tables import DELAYED, JobRow, TaskRow
from ..errors import DiskFullError
from ..fleet import board_leases
from ..fleet.health import problem_of
from ..fleet.registry import online_workers, present_workers
from .leases import running_by_toolchain
from .route_index import index_of, is_queued
from .routing import identity_for, why_unserved


class WaitingReasons:
    """Says why a job waits. It reads the fleet once, however many jobs it is asked about."""

    def __init__(self, session: Session, service: Service) -> None:
        self._session = session
        self._service = service
        self._by_route: dict[str, str | None] = {}

    def __call__(self, job: JobRow) -> str | None:
        tasks = [task for task in job.current_tasks if task.finished_at is None]
        if not tasks or any(task.status == RUNNING for task in tasks):
            return None
        if all(task.status == DELAYED for task in tasks):
            return tasks[0].note
        task = next(task for task in tasks if task.status == QUEUED)
        reason = self._known(task.route_key, task.route.demands)
        if reason or job.imported or STAGES[task.stage].role not in (Role.PREPARES, Role.VERIFIES):
            return reason
        # A job that nobody can synthesise should say so now, and not after its simulation.
        ahead = stages_of(job.state, Role.MEASURES)[0].route(job.state)
        return self._known(ahead.key, ahead.model_dump())

    def _known(self, key: str, demands: Document) -> str | None:
        if key not in self._by_route:
            self._by_route[key] = self._reason(Route.model_validate(demands))
        return self._by_route[key]

    @cached_property
    def _workers(self) -> list[WorkerInfo]:
        return online_workers(self._session, self._service.settings)

    def _reason(self, route: Route) -> str | None:
        try:
            self._service.check_disk()
        except DiskFullError as error:
            return str(error)
        limit = self._service.settings.tool_limits.get(route.toolchain)
        if limit and running_by_toolchain(self._session).get(route.toolchain, 0) >= limit:
            return f"This site runs {route.toolchain} at most {limit} at a time."
        if reason := why_unserved(route, self._workers):
            return self._failing_for(route) or reason
        return route.board and board_leases.why_none_usable(self._session, route.board, self._workers)

    @cached_property
    def _failing(self) -> list[tuple[WorkerInfo, str]]:
        rows = present_workers(self._session, self._service.settings)
        return [(WorkerInfo.model_validate(row.info), problem) for row in rows if (problem := problem_of(row))]

    def _failing_for(self, route: Route) -> str | None:
        able = (f"{info.name}: {problem}" for info, problem in self._failing if identity_for(route, info))
        return next((f"Every worker for it is failing. {text}" for text in able), None)


def backlog(session: Session, service: Service) -> list[tuple[str, int, str | None]]:
    """For each route with queued tasks: its toolchain, their number, and why no worker can take them, if none can."""
    routes, workers = index_of(service).waiting(session), online_workers(session, service.settings)
    counts = session.execute(select(TaskRow.route_key, func.count()).where(is_queued()).group_by(TaskRow.route_key))
    return [(routes[key].toolchain, count, why_unserved(routes[key], workers)) for key, count in counts]
