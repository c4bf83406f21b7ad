"""The lists of sweeps and of jobs, with their search and filters."""

from collections.abc import Sequence

from fastapi import Request, Response
from sqlalchemy import or_, select

from ...jobs.api.answers import Page
from ...jobs.basics import values
from ...jobs.catalogue.devices import devices
from ...jobs.stages.state import STATUSES, UNFINISHED
from ...service.browsing import searching
from ...service.browsing.queries import list_jobs, list_sweeps
from ...service.browsing.searching import ADDED_JOB, ADDED_SWEEP, DOES_NOT_FIT, Condition
from ...service.context import Service
from ...service.database.tables import JobRow, SweepRow
from ..listing import ALGORITHM, Control, Listing, read_listing
from ..rendering import render

_SWEEPS, _JOBS = 30, 100
_STATUSES = {name: name for name in STATUSES}
_PART = Control("device", "Part", {name: name for name in devices()})
_SWEEP_CONTROLS = (
    Control("q", "Search", hint="name, id, submitter or job"),
    Control("status", "Status", _STATUSES | {DOES_NOT_FIT: "nothing fits"}),
    ALGORITHM,
    _PART,
)
_JOB_CONTROLS = (
    Control("q", "Search", hint="iddmm k=16, a branch, an id"),
    Control("status", "Status", _STATUSES | {DOES_NOT_FIT: "does not fit"}),
    ALGORITHM,
    _PART,
)


def search_jobs(name: str, texts: list[str]) -> list[Condition]:
    return searching.jobs_with(searching.words_of(name, " ".join(texts)))


def _search_sweeps(name: str, texts: list[str]) -> list[Condition]:
    return searching.sweeps_with(searching.words_of(name, " ".join(texts)))


def _statuses(name: str, texts: list[str]) -> list[str]:
    return [values.name(name, text, [*STATUSES, DOES_NOT_FIT]) for text in texts]


def _job_status(name: str, texts: list[str]) -> list[Condition]:
    wanted = _statuses(name, texts)
    with_status = JobRow.status.in_(wanted)
    return [with_status | (JobRow.failure_kind == DOES_NOT_FIT) if DOES_NOT_FIT in wanted else with_status]


def _sweep_status(name: str, texts: list[str]) -> list[Condition]:
    return [or_(*map(searching.sweep_status_is, _statuses(name, texts)))]


def list_of_sweeps(service: Service, request: Request) -> Response:
    listing = read_listing(request, _SWEEP_CONTROLS, {"q": _search_sweeps, "status": _sweep_status})
    filters = [*listing.conditions, *([searching.has_job(*listing.on_jobs)] if listing.on_jobs else [])]
    shown = filters if _with_added(listing) else [*filters, ~ADDED_SWEEP]
    page = Page(items=[]) if listing.mistakes else list_sweeps(service, listing.paging(_SWEEPS), shown)
    return render(
        request,
        "sweeps.html",
        listing.status,
        listing=listing,
        page=page,
        only_added=not page.items and _exists(service, listing, SweepRow, [*filters, ADDED_SWEEP]),
        busy=any(sweep.status in UNFINISHED for sweep in page.items),
    )


def list_of_jobs(service: Service, request: Request) -> Response:
    listing = read_listing(request, _JOB_CONTROLS, {"q": search_jobs, "status": _job_status})
    filters = [*listing.conditions, *listing.on_jobs]
    shown = filters if _with_added(listing) else [*filters, ~ADDED_JOB]
    page = Page(items=[]) if listing.mistakes else list_jobs(service, shown, listing.paging(_JOBS))
    return render(
        request,
        "jobs.html",
        listing.status,
        listing=listing,
        page=page,
        only_added=not page.items and _exists(service, listing, JobRow, [*filters, ADDED_JOB]),
        busy=any(job.status in UNFINISHED for job in page.items),
    )


def _with_added(listing: Listing) -> bool:
    """A sweep that is named is shown whole, whoever added it."""
    return listing.added or "sweep" in listing.others


def _exists(service: Service, listing: Listing, table: type[JobRow | SweepRow], filters: Sequence[Condition]) -> bool:
    if listing.mistakes or _with_added(listing):
        return False
    with service.database.read() as session:
        return session.scalar(select(table.serial).where(*filters).limit(1)) is not None
