"""Submits a check and follows its sweeps to the verdicts. Being interrupted cancels it."""

import contextlib
import time
from pathlib import Path
from typing import Annotated, Any
from uuid import uuid4

import typer

from ...client import ApiError, UnavailableError
from ...client.local_designs import LocalSweep
from ...jobs.api.verdicts import SweepCheck
from ...jobs.stages.state import RUNNING, SUCCEEDED, UNFINISHED
from ..output import note
from ..progress import PATIENCE_S, follow
from ..wiring import Session

SmallestChange = Annotated[
    float | None, typer.Option(metavar="PERCENT", help="The smallest change to report; by default the service's, 3.")
]
MaxSeeds = Annotated[
    int | None, typer.Option(metavar="N", help="The most seeds for each side; by default the service's, 160.")
]


def run_check(
    session: Session, local: LocalSweep, base: LocalSweep | None, id_file: Path | None = None, **options: Any
) -> SweepCheck:
    client = session.client
    client.upload_sources((local.contents | (base.contents if base else {})).values())
    options |= {"base": base and base.document, "idempotency_key": uuid4().hex}
    check = None
    try:
        check = client.submit_check(local.document, **options)
        if id_file:
            id_file.write_text(check.id)
        note(f"Check {check.id}: sweep {check.sweep}.")
        check = _followed(session, check)
    except BaseException as error:
        # A remote check outlives a lost connection. One that only this process would have run does not.
        if isinstance(error, KeyboardInterrupt) or (session.worker and check):
            with contextlib.suppress(ApiError, UnavailableError):
                # The service may have stored it without our hearing of it. The key finds it.
                client.cancel_check((check or client.submit_check(local.document, **options)).id)
                note("The check is cancelled, with its sweeps.")
        raise
    return _with_verdicts(check)


def await_check(session: Session, check: SweepCheck) -> SweepCheck:
    """Follows a check that the service has started by itself, as it does for an import."""
    note(f"Check {check.id}: sweep {check.sweep}.")
    # A list of checks has no verdicts, even for one that has ended.
    return _with_verdicts(_followed(session, session.client.check(check.id)))


def _with_verdicts(check: SweepCheck) -> SweepCheck:
    if check.status != SUCCEEDED:
        raise UnavailableError(f"Check {check.id} has no verdicts. {check.problem or 'It was cancelled.'}")
    return check


def _followed(session: Session, check: SweepCheck) -> SweepCheck:
    client = session.client
    followed: set[str] = set()
    reached = time.monotonic()
    while check.status == RUNNING:
        try:
            for sweep_id in (name for name in (check.sweep, *check.added_sweeps) if name not in followed):
                sweep = client.sweep(sweep_id, jobs=False)
                if sweep.status in UNFINISHED:
                    if sweep_id != check.sweep:
                        note(f"{sweep.name}: sweep {sweep.id}.")
                    session.start_worker(note)
                    follow(client, sweep, alone=session.worker is not None, worker=session.worker)
                followed.add(sweep_id)
                reached = time.monotonic()
            time.sleep(0.2)
            check, reached = client.check(check.id), time.monotonic()
        except UnavailableError:
            if session.worker or time.monotonic() - reached > PATIENCE_S:
                raise
            time.sleep(1)
    return check
