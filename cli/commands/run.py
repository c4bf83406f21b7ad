"""`montbench run`."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ...client import ApiError, UnavailableError
from ...jobs.documents import load_document
from ...jobs.problems import describe, invalid, nearest
from ...jobs.suites import suites
from ...jobs.sweep import expand_sweep
from ...jobs.views import UNFINISHED, Sweep
from .. import exits
from ..options import Format, FormatOption, Port, Server, Workers
from ..output import note, print_jobs
from ..progress import follow
from ..wiring import Session, connected, load_settings
from .serve import wait_for_ctrl_c


def run(
    sweep: Annotated[str, typer.Argument(metavar="FILE-OR-SUITE", help=f"A file, - or one of: {', '.join(suites())}.")],
    branch: Annotated[str | None, typer.Option(help="The branch to record the results under.")] = None,
    commit: Annotated[str | None, typer.Option(help="The commit to record with them.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Bypass the cache.")] = False,
    priority: Annotated[int | None, typer.Option(help="From -100 to 100; higher goes first.")] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Serve the dashboard meanwhile, and afterwards.")] = False,
    port: Port = 8000,
    workers: Workers = None,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Submit a sweep, wait for it and print its jobs. Ctrl-C cancels it; finished stages stay cached."""
    if serve and server:
        raise invalid("--serve", server, "already serves the dashboard; leave out --serve, or MONTBENCH_SERVER")
    document = _overridden(_read(sweep), branch=branch, commit=commit, fresh=fresh or None, priority=priority)
    if not server:
        # Bad input is refused before anything is started.
        expand_sweep(document, load_settings().max_sweep_points)
    with connected(server, workers, ("127.0.0.1", port) if serve else None) as session:
        finished = _submit_and_wait(session, document, serve)
        print_jobs(finished.jobs, format)
        sys.stdout.flush()
        _explain(finished)
        if serve:
            note(f"The dashboard is at {session.client.url}/ (Ctrl-C stops it).")
            wait_for_ctrl_c()
    if not all(job.answered for job in finished.jobs):
        raise typer.Exit(exits.FAILED)


def _read(name: str) -> Any:
    if name == "-":
        return load_document(sys.stdin.buffer.read())
    path = Path(name) if Path(name).exists() and not Path(name).is_dir() else suites().get(name.lower())
    if path is None:
        allowed = f"a YAML or JSON file, or one of {describe(list(suites()))}"
        raise invalid("FILE-OR-SUITE", name, "is neither a file nor a suite", allowed, nearest(name, list(suites())))
    return load_document(path.read_bytes())


def _overridden(document: Any, **options: object) -> Any:
    if not isinstance(document, dict):
        # This says what is wrong with it.
        expand_sweep(document)
    given = {name: value for name, value in options.items() if value is not None}
    return {key: value for key, value in document.items() if str(key).lower() not in given} | given


def _submit_and_wait(session: Session, document: Any, serving: bool) -> Sweep:
    client = session.client
    sweep = client.submit_sweep(document, jobs=False)
    try:
        count = sum(sweep.counts.values())
        note(
            f"Sweep {sweep.id}: {count} job{'s' * (count != 1)}." + (f" Watch at {client.url}/jobs" if serving else "")
        )
        if sweep.status in UNFINISHED or serving:
            session.start_worker(note)
        follow(client, sweep, alone=session.worker is not None and not serving)
    except BaseException as error:
        # A remote sweep outlives a lost connection. One that only this process would have run does not.
        if isinstance(error, KeyboardInterrupt) or session.worker:
            with contextlib.suppress(ApiError, UnavailableError):
                client.cancel_sweep(sweep.id, jobs=False)
                note("The sweep is cancelled. Run the command again to go on from what was finished.")
        raise
    return client.sweep(sweep.id)


def _explain(sweep: Sweep) -> None:
    reasons = list(dict.fromkeys(item.reason for item in sweep.skipped))
    if reasons:
        note(f"Combinations skipped: {len(sweep.skipped)}.\n" + "\n".join(f"  {reason}" for reason in reasons))
    for job in sweep.jobs:
        if job.failure:
            note(f"{job.spec.title()} (job {job.id}): {job.failure.kind}. {job.failure.message}")
        for placement in [] if job.failure else job.runs:
            if remark := placement.failure.message if placement.failure else placement.note:
                note(f"{job.spec.title()} (job {job.id}), seed {placement.seed}: {remark}")
        if job.target_met is False:
            note(f"{job.spec.title()} (job {job.id}) misses its target of {job.spec.target_mhz:g} MHz.")
