"""`montbench workers`, `drain` and `withdraw`."""

from datetime import datetime
from typing import Annotated

import typer

from ...jobs.api.tables import tool_versions
from ...jobs.basics.problems import not_one_of
from ..options import Format, FormatOption, Server
from ..output import print_json, print_rows
from ..wiring import connected


def workers(server: Server = None, format: FormatOption = Format.TABLE) -> None:
    """List the workers of a service."""
    with connected(server) as session:
        listed = session.client.workers()
    if format is Format.JSON:
        return print_json(listed)
    names = ["id", "name", "status", "running", "slots", "memory_mb", "tools", "labels", "faults", "problem"]
    rows = [
        worker.model_dump()
        | {
            "tools": tool_versions({name: v for identity in worker.identities for name, v in identity.tools.items()}),
            "labels": " ".join(f"{name}={value}" for name, value in worker.labels.items()),
        }
        for worker in listed
    ]
    return print_rows(names, rows, format)


def drain(worker: Annotated[str, typer.Argument(help="A worker's name or id.")], server: Server = None) -> None:
    """Let a worker finish what it is running, and then exit."""
    with connected(server) as session:
        alive = [item for item in session.client.workers() if item.status != "offline"]
        chosen = [item for item in alive if worker in (item.id, item.name)]
        if not chosen:
            raise not_one_of("WORKER", worker, sorted({item.name for item in alive}), "is not online")
        for item in chosen:
            print(f"{item.name} ({item.id}) is draining; tasks left: {session.client.drain_worker(item.id).running}")


def withdraw(
    worker: Annotated[str | None, typer.Option(metavar="NAME", help="The workers of this name.")] = None,
    token: Annotated[str | None, typer.Option(metavar="NAME", help="The workers that had this token.")] = None,
    since: Annotated[datetime | None, typer.Option(help="Only what they reported from then on, in local time.")] = None,
    server: Server = None,
) -> None:
    """Take back what a worker has reported, and run its jobs again. Drain it or revoke its token first."""
    with connected(server) as session:
        withdrawn = session.client.withdraw(worker=worker, token=token, since=since)
    print(f"Reports that have left the cache: {withdrawn.tasks}. Jobs that are queued again: {withdrawn.jobs}.")
