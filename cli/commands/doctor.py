"""`montbench doctor`."""

import os
from collections.abc import Callable, Iterator
from functools import partial

import typer

from ...client import ApiError, Client, UnavailableError
from ...jobs.broker import celery_app
from ...workers import machine
from ...workers.toolchains.nextpnr.families import FAMILIES
from ...workers.tools import compiler, open_tool, setting_for
from ...workers.workspace import StageError
from .. import exits
from ..options import Format, FormatOption, Server
from ..output import print_rows
from ..wiring import load_settings, stored


def doctor(server: Server = None, format: FormatOption = Format.TABLE) -> None:
    """Say which tools and services were found, and how to get the rest."""
    from ...service.errors import ServiceError

    rows: list[dict[str, str]] = []
    for name, check in _checks(server):
        try:
            rows.append({"item": name, "status": "ok", "detail": check()})
        except (StageError, ServiceError, UnavailableError, ApiError) as error:
            rows.append({"item": name, "status": "missing", "detail": str(error)})
    print_rows(["item", "status", "detail"], rows, format)
    if any(row["status"] != "ok" for row in rows):
        raise typer.Exit(exits.UNAVAILABLE)


def _checks(server: str | None) -> Iterator[tuple[str, Callable[[], str]]]:
    for program in ("yosys", *(f"nextpnr-{family}" for family in FAMILIES)):
        yield program, partial(_tool, program)
    yield "C++ compiler", lambda: compiler().name
    yield "machine", lambda: f"{machine.default_slots(machine.memory_mb())} tasks at once, in {machine.memory_mb()} MB"
    yield ("service", partial(_service, server)) if server else ("database", _database)
    if broker_url := load_settings().broker_url:
        yield "broker", partial(_broker, broker_url.get_secret_value())


def _tool(program: str) -> str:
    found = open_tool(program)
    if found.webassembly:
        return f"{found.version}, WebAssembly; {setting_for(program)} selects a native build"
    return f"{found.version}, {os.environ[setting_for(program)]}"


def _service(server: str) -> str:
    with Client(server) as client:
        try:
            online = sum(worker.status == "online" for worker in client.workers())
        except ApiError as error:
            if error.status != 403 or "role worker" not in str(error):
                raise
            return f"{client.url}, with a worker's token"
    return f"{client.url}, workers online: {online}"


def _database() -> str:
    with stored() as service:
        service.check_disk()
        return f"{service.database.description}; {service.blobs.free_mb():.0f} MB free for artifacts"


def _broker(url: str) -> str:
    from kombu.exceptions import OperationalError

    with celery_app(url).connection_for_write() as connection:
        try:
            connection.ensure_connection(max_retries=0)
        except OperationalError as error:
            raise UnavailableError(f"Redis cannot be reached: {error} Check MONTBENCH_BROKER_URL.") from None
        return connection.as_uri()
