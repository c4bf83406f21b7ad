"""`montbench run`."""

import os
import sys
import threading
import webbrowser
from typing import Annotated

import typer

from ...jobs.basics.problems import invalid
from ...jobs.spec.sweep import expand_sweep
from .. import exits
from ..options import Format, FormatOption, Keep, Port, Server, SweepFile, Workers
from ..output import note, print_jobs
from ..sweep_files import read_sweep
from ..sweep_runs import explain, submit_and_wait
from ..wiring import connected, kept_folder, load_settings
from .serve import wait_for_ctrl_c


def run(
    sweep: SweepFile,
    branch: Annotated[str | None, typer.Option(help="The branch to record the results under.")] = None,
    commit: Annotated[str | None, typer.Option(help="The commit to record with them.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Bypass the cache.")] = False,
    priority: Annotated[int | None, typer.Option(help="From -100 to 100; higher goes first.")] = None,
    serve: Annotated[bool, typer.Option("--serve", help="Serve the dashboard meanwhile, and afterwards.")] = False,
    open_browser: Annotated[
        bool, typer.Option("--open", help="With --serve, open the dashboard in a browser.")
    ] = False,
    port: Port = 8000,
    workers: Workers = None,
    keep: Keep = False,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Submit a sweep, wait for it and print its jobs. Ctrl-C cancels it; finished stages stay cached."""
    if serve and server:
        raise invalid("--serve", server, "already serves the dashboard; leave out --serve, or MONTBENCH_SERVER")
    if open_browser and not serve:
        raise invalid("--open", True, "needs --serve")
    if keep and server:
        raise invalid("--keep", server, "has workers of its own; give --keep to `montbench worker` there")
    local = read_sweep(sweep, branch=branch, commit=commit, fresh=fresh or None, priority=priority)
    if not server:
        # Bad input is refused before anything is started.
        expand_sweep(local.document, load_settings().max_sweep_points)
    with connected(server, workers, ("127.0.0.1", port) if serve else None, keep=keep) as session:
        if serve:
            note(f"The dashboard is ready at {session.client.url}/ and fills in as the jobs finish.")
        if open_browser:
            _open_browser(f"{session.client.url}/")
        finished = submit_and_wait(session, local, serve)
        print_jobs(finished.jobs, format)
        sys.stdout.flush()
        explain(finished.jobs, finished.skipped)
        if keep:
            note(f"The stages' folders are in {kept_folder()}. A cached stage leaves none; --fresh runs them all.")
        if serve:
            note(f"The dashboard is at {session.client.url}/ (Ctrl-C stops it).")
            wait_for_ctrl_c()
    if not all(job.answered for job in finished.jobs):
        raise typer.Exit(exits.FAILED)


def _open_browser(url: str) -> None:
    # Without a display, Python would start a text browser in this terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
