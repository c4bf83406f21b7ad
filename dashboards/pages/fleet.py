"""Workers, boards, the queue and the schedules."""

from collections import Counter

from fastapi import Request, Response
from sqlalchemy import select

from ...service.context import ServiceDep
from ...service.fleet.board_leases import board_states
from ...service.fleet.registry import listed_workers, online_workers
from ...service.queue.leases import queued_by_route, running_by_toolchain, waiting_routes
from ...service.queue.routing import why_unserved
from ...service.schedules.registry import schedule_view
from ...service.schedules.tables import ScheduleRow
from ..rendering import page_router, render

router = page_router()


@router.get("/fleet")
def fleet_page(service: ServiceDep, request: Request) -> Response:
    with service.database.read() as session:
        routes, online = waiting_routes(session), online_workers(session, service.settings)
        queued, unserved = Counter[str](), {}
        for key, count in queued_by_route(session).items():
            queued[routes[key].toolchain] += count
            if reason := why_unserved(routes[key], online):
                unserved[routes[key].toolchain] = reason
        running = running_by_toolchain(session)
        schedules = session.scalars(select(ScheduleRow).order_by(ScheduleRow.name))
        return render(
            request,
            "fleet.html",
            workers=listed_workers(session, service.settings),
            boards=board_states(session, service.settings),
            queue=[
                (name, running.get(name, 0), queued[name], unserved.get(name)) for name in sorted({*queued, *running})
            ],
            schedules=[schedule_view(service, session, row) for row in schedules],
        )
