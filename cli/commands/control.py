"""`montbench cancel`, `retry`, `delete` and `logs`."""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from ...client import ApiError
from ...jobs.api.answers import Deleted, Job, Sweep
from ...jobs.api.verdicts import SweepCheck
from ...jobs.basics.problems import invalid
from ...jobs.stages.state import UNFINISHED
from ..options import Server
from ..wiring import connected


def cancel(
    id: Annotated[str, typer.Argument(metavar="ID", help="A job, a sweep or a check.")], server: Server = None
) -> None:
    """Cancel a job, or every unfinished job of a sweep or a check."""
    with connected(server) as session:
        client = session.client
        _apply(id, job=client.cancel_job, sweep=partial(client.cancel_sweep, jobs=False), check=client.cancel_check)


def retry(id: Annotated[str, typer.Argument(metavar="ID", help="A job or a sweep.")], server: Server = None) -> None:
    """Queue a failed or cancelled job again, or all such jobs of a sweep."""
    with connected(server) as session:
        _apply(id, job=session.client.retry_job, sweep=partial(session.client.retry_sweep, jobs=False))


def delete(
    id: Annotated[str, typer.Argument(metavar="ID", help="A finished job or sweep.")],
    force: Annotated[
        bool, typer.Option("--force", help="Also if a regression or a series' level rests on it.")
    ] = False,
    server: Server = None,
) -> None:
    """Delete a job, or a sweep with all its jobs, for good."""
    with connected(server) as session:
        client = session.client
        _apply(id, job=partial(client.delete_job, force=force), sweep=partial(client.delete_sweep, force=force))


def logs(
    job: Annotated[str, typer.Argument(metavar="JOB")],
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on until the job has finished.")] = False,
    server: Server = None,
) -> None:
    """Print what the tools of a job have written."""
    cursor, stage = "", None
    with connected(server) as session:
        while True:
            more = follow and session.client.job(job).status in UNFINISHED
            for chunk in session.client.logs(job, cursor=cursor):
                sys.stdout.write(chunk.text if chunk.stage == stage else f"== {chunk.stage}\n{chunk.text}")
                cursor, stage = chunk.cursor, chunk.stage
            sys.stdout.flush()
            if not more:
                return
            time.sleep(1)


def _apply(id: str, **actions: Callable[[str], Job | Sweep | SweepCheck | Deleted]) -> None:
    for kind, action in actions.items():
        try:
            print(f"{kind.capitalize()} {id}: {_outcome(action(id))}")
            return
        except ApiError as error:
            if error.status != 404:
                raise
    raise invalid("ID", id, "is neither a " + " nor a ".join(actions))


def _outcome(answer: Job | Sweep | SweepCheck | Deleted) -> str:
    if isinstance(answer, Deleted):
        return f"deleted; jobs: {answer.jobs}, files: {answer.files}, {answer.size / 2**20:.1f} MB"
    return answer.status
