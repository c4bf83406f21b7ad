"""`montbench doctor`."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from ...client import ApiError, Client, UnavailableError
from ...jobs.api.broker import celery_app
from ...jobs.basics.problems import invalid
from ...workers.exporting.export import vendor_toolchains
from ...workers.exporting.self_test import self_test_rows
from ...workers.runtime import confinement, machine
from ...workers.runtime.tools import compiler, open_tool, setting_for
from ...workers.runtime.workspace import StageError
from ...workers.stages.board.survey import doctor_rows
from ...workers.stages.elaborate import vhdl
from ...workers.toolchains.open.families import FAMILIES
from .. import exits
from ..options import Format, FormatOption, Server
from ..output import note, print_rows
from ..wiring import load_settings, stored

_COLUMNS = ("item", "status", "detail")


def doctor(
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Run small cores through each vendor tool that is found.")
    ] = False,
    device: Annotated[str | None, typer.Option(metavar="PART", help="The part for --self-test.")] = None,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Say which tools, boards and services were found, and how to get the rest."""
    from ...service.errors import ServiceError

    if device and not self_test:
        raise invalid("--device", device, "is only for --self-test")
    if self_test:
        return _self_test(device, format)
    rows: list[dict[str, str]] = []
    for name, check in _checks(server):
        try:
            rows.append({"item": name, "status": "ok", "detail": check()})
        except (StageError, ServiceError, UnavailableError, ApiError) as error:
            rows.append({"item": name, "status": "missing", "detail": str(error)})
    rows += [_ghdl_row(), _confinement_row(), *_vendor_rows(), *doctor_rows()]
    print_rows(_COLUMNS, rows, format)
    if any(row["status"] == "missing" for row in rows):
        raise typer.Exit(exits.UNAVAILABLE)
    return None


def _ghdl_row() -> dict[str, str]:
    try:
        found = vhdl.ghdl()
    except StageError as error:
        return {"item": "GHDL", "status": "missing", "detail": str(error)}
    absent = f"VHDL designs need it. Install the package ghdl, or set {vhdl.SETTING}."
    return {"item": "GHDL", "status": "ok" if found else "optional", "detail": found.version if found else absent}


def _vendor_rows() -> Iterator[dict[str, str]]:
    for name, toolchain in vendor_toolchains().items():
        try:
            [identity] = toolchain.identities()
            toolchain.prepare(note)
        except StageError as error:
            yield {"item": name, "status": "optional" if toolchain.optional else "missing", "detail": str(error)}
        else:
            found = f"{identity.tools[name]}, in {toolchain.installation().folder}; `doctor --self-test` tries it"
            yield {"item": name, "status": "ok", "detail": found}


def _self_test(device: str | None, format: Format) -> None:
    rows = self_test_rows(device, note)
    print_rows(_COLUMNS, rows, format)
    if any(row["status"] != "ok" for row in rows):
        raise typer.Exit(exits.FAILED)


def _checks(server: str | None) -> Iterator[tuple[str, Callable[[], str]]]:
    for program in ("yosys", *(f"nextpnr-{family}" for family in FAMILIES)):
        yield program, partial(_tool, program)
    yield "C++ compiler", lambda: compiler().name
    yield "machine", lambda: f"{machine.default_slots(machine.memory_mb())} tasks at once, in {machine.memory_mb()} MB"
    yield "scratch folder", _scratch
    yield ("service", partial(_service, server)) if server else ("database", _database)
    if broker_url := load_settings().broker_url:
        yield "broker", partial(_broker, broker_url.get_secret_value())


def _scratch() -> str:
    folder = machine.temporary_folder()
    if problem := machine.scratch_problem(folder):
        raise StageError("infrastructure", problem)
    return f"{folder}; TMPDIR selects another"


def _confinement_row() -> dict[str, str]:
    reason = confinement.why_not()
    detail = reason or f"by Landlock, version {confinement.landlock_version()}"
    return {"item": "confinement", "status": "optional" if reason else "ok", "detail": detail}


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
        service.room.probe()
        service.check_disk()
        return f"{service.database.description}; {service.free_mb():.0f} MB free for artifacts"


def _broker(url: str) -> str:
    from kombu.exceptions import OperationalError

    with celery_app(url).connection_for_write() as connection:
        try:
            connection.ensure_connection(max_retries=0)
        except OperationalError as error:
            raise UnavailableError(f"Redis cannot be reached: {error} Check MONTBENCH_BROKER_URL.") from None
        return connection.as_uri()
