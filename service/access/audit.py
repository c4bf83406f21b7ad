"""The audit log: who changed what, or tried to."""

import logging

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import exc, select
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...jobs.api.answers import AuditEntry, Page
from ..context import Service
from ..database.connection import now
from ..database.logs import storable
from ..database.tables import AuditRow, moment
from ..errors import first_line
from ..paging import Paging

_log = logging.getLogger(__name__)

COMMAND = "(command)"
_LONGEST = 500
# They change nothing, or come by the thousand before the submission that is recorded.
_UNRECORDED = ("preview_sweep", "find_missing_sources", "upload_source")


def about(request: Request, subject: str | None) -> None:
    """Says what a request has made, where neither its URL nor its answer's Location does."""
    request.state.subject = subject


def record(
    service: Service,
    token: str,
    action: str,
    subject: str | None = None,
    status: int | None = None,
    address: str | None = None,
) -> None:
    """It never fails, since a full disk must not undo or hide a deletion. The process's own log has the entry too."""
    entry = {"token": token, "action": storable(action)[:_LONGEST], "status": status, "address": address}
    entry["subject"] = subject and storable(subject)[:_LONGEST]
    _log.info("audit", extra=entry)
    try:
        with service.database.write() as session:
            session.add(AuditRow(at=now(session), **entry))
    except exc.SQLAlchemyError as error:
        _log.warning("An entry of the audit log could not be stored: %s", first_line(error), extra=entry)


def entries(service: Service, token: str, paging: Paging) -> Page[AuditEntry]:
    query = select(AuditRow).where(AuditRow.token == token) if token else select(AuditRow)
    with service.database.read() as session:
        rows, cursor = paging.rows(session, query, AuditRow.serial)
        return Page(items=[AuditEntry.model_validate(vars(row) | {"at": moment(row.at)}) for row in rows], next=cursor)


class Auditor:
    """Records each request of a known token that may change something, before it is answered."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self._app(scope, receive, send)
        state = scope.setdefault("state", {})

        async def recording(message: Message) -> None:
            if message["type"] == "http.response.start" and _is_recorded(scope, message["status"]):
                query = scope["query_string"].decode("latin-1")
                action = f"{scope['method']} {scope['path']}" + (f"?{query}" if query else "")
                subject = state.get("subject") or Headers(raw=message["headers"]).get("location")
                address = scope["client"][0] if scope.get("client") else None
                token = state["caller"].name
                await run_in_threadpool(record, self._service, token, action, subject, message["status"], address)
            await send(message)

        return await self._app(scope, receive, recording)


def _is_recorded(scope: Scope, status: int) -> bool:
    state = scope["state"]
    if "caller" not in state:
        return False
    return status == 403 or (state["needed_role"] != "worker" and scope["route"].name not in _UNRECORDED)
