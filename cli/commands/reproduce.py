"""`montbench reproduce`."""

import contextlib
import sys
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from ...client import ApiError, Client, UnavailableError
from ...jobs.api.answers import Job, Sweep
from ...jobs.api.tables import figure_text
from ...jobs.api.verdict_text import printable
from ...jobs.bundles.files import Bundle, check_packed_size, read_bundle
from ...jobs.bundles.repeating import causes, differences, jobs_to_repeat
from ...jobs.metrics.registry import METRICS
from .. import exits
from ..options import Format, FormatOption, Server, Workers
from ..output import note, print_json, print_rows, print_with_caveats
from ..progress import NoWorkerError, follow
from ..wiring import Session, connected

SAME, DIFFERENT, NOT_MEASURED = "same", "different", "not measured"
_FIGURES = ("luts", "ffs", "slices", "dsps", "brams", "fmax_mhz", "cycles", "atp")
_REFUSED = 422


@dataclass
class Outcome:
    """What came of one result of the bundle."""

    result: str
    verdict: str = NOT_MEASURED
    differences: list[str] = field(default_factory=list)
    # Other tools, or why it was not measured.
    notes: list[str] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)


def reproduce(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="A file from `montbench bundle`.")],
    workers: Workers = None,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Measure a bundle's results again, without the cache. Exit with 0 if every figure is the same, and else with 1."""
    check_packed_size(file.stat().st_size)
    bundle = read_bundle(file.read_bytes())
    results, made_with = bundle.manifest.results, bundle.manifest.montbench
    if made_with != version("montbench"):
        note(f"The bundle was made with montbench {made_with}, and this is {version('montbench')}.")
    with connected(server, workers) as session:
        outcomes = _measure(session, bundle)
    _print(results, outcomes, format)
    sys.stdout.flush()
    same = sum(outcome.verdict == SAME for outcome in outcomes)
    note(f"Results that are the same here: {same} of {len(results)}.")
    if same < len(results):
        raise typer.Exit(exits.FAILED)


def _measure(session: Session, bundle: Bundle) -> list[Outcome]:
    client, results = session.client, bundle.manifest.results
    outcomes = [Outcome(result.spec.title()) for result in results]
    sweeps: list[list[Sweep]] = []
    try:
        # All are queued first, so that every core has work.
        for result, outcome in zip(results, outcomes, strict=True):
            sweeps.append([])
            _submit(client, bundle, result, outcome, sweeps[-1])
        if any(sweeps):
            session.start_worker(note)
        for number, (result, outcome, own) in enumerate(zip(results, outcomes, sweeps, strict=True), 1):
            if not outcome.notes:
                note(f"Result {number} of {len(results)}: {printable(outcome.result)}")
                _judge(session, result, outcome, own)
    finally:
        with contextlib.suppress(ApiError, UnavailableError):
            for outcome, own in zip(outcomes, sweeps, strict=False):
                for sweep in own if outcome.verdict == NOT_MEASURED else ():
                    client.cancel_sweep(sweep.id, jobs=False)
    return outcomes


def _submit(client: Client, bundle: Bundle, result: Job, outcome: Outcome, submitted: list[Sweep]) -> None:
    if not (files := bundle.files_of(result)):
        outcome.notes.append("It was imported without its sources.")
        return
    if result.spec.design:
        client.upload_sources(files.values())
    try:
        for job in jobs_to_repeat(result):
            submitted.append(client.submit_sweep(job | {"name": "reproduce"}, jobs=False))
    except ApiError as error:
        if error.status != _REFUSED:
            raise
        outcome.notes.append(str(error))


def _judge(session: Session, result: Job, outcome: Outcome, sweeps: list[Sweep]) -> None:
    try:
        for sweep in sweeps:
            follow(session.client, sweep, alone=session.worker is not None, worker=session.worker)
    except NoWorkerError as error:
        outcome.notes.append(str(error))
        return
    repeats = [job for sweep in sweeps for job in session.client.sweep(sweep.id).jobs]
    outcome.jobs = [job.id for job in repeats]
    outcome.differences, outcome.notes = differences(result, repeats), causes(result, repeats[0])
    outcome.verdict = DIFFERENT if outcome.differences else SAME
    if any(check.level == "board" for check in result.checks):
        outcome.notes.append("Its check on a board was not repeated.")


def _print(results: list[Job], outcomes: list[Outcome], format: Format) -> None:
    if format is Format.JSON:
        print_json([asdict(outcome) for outcome in outcomes])
    elif format is Format.CSV:
        rows = [{name: " ".join(v) if isinstance(v, list) else v for name, v in asdict(o).items()} for o in outcomes]
        print_rows(list(rows[0]), rows, format)
    else:
        rows = [_row(*pair) for pair in zip(results, outcomes, strict=True)]
        figures = [METRICS[name].title for name in _FIGURES]
        print_with_caveats(list(rows[0]), rows, [result.caveats for result in results], ["seeds", *figures])
        for outcome in outcomes:
            if lines := [*outcome.differences, *outcome.notes]:
                print(printable(outcome.result), *(f"  {printable(line)}" for line in lines), sep="\n")


def _row(result: Job, outcome: Outcome) -> dict[str, Any]:
    """The figures as the bundle states them, for a reviewer to hold against the paper."""
    figures = {METRICS[name].title: figure_text(name, getattr(result.metrics, name)) for name in _FIGURES}
    seeds = sum(bool(run.metrics and run.counted) for run in result.runs)
    named = {"in the bundle": printable(outcome.result), "seeds": seeds}
    return named | figures | {"assurance": result.assurance, "here": outcome.verdict}
