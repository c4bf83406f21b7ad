"""Results as CSV or JSON, for programs. These have only what was measured here, unless more is asked for."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from sqlalchemy import select

from ...jobs.api.answers import Job
from ...service.browsing import streams
from ...service.browsing.queries import list_results, parameter_columns, result_views
from ...service.context import Service
from ...service.results import rankings
from ...service.results.filters import Filters, own_unless_asked
from ...service.results.tables import ResultRow
from ..selection import Selection
from .blocks import best_rows
from .options import Options

_RANKED_AT_ONCE = 10_000


def data_file(service: Service, selection: Selection, options: Options) -> Iterator[str]:
    session, asked = selection.session, own_unless_asked(selection.query)
    filters = [*selection.filters(), *asked]
    if options.top:
        groups = rankings.groups(session, filters)
        rows = (row for group in groups for row in best_rows(selection, group, options.top, *asked))
        chunks = _views(service, [row.serial for row in rows])
    elif selection.given("sort") and selection.groups:
        chunks = _views(service, _in_order(selection, filters, selection.sort(selection.groups[0])))
    else:
        chunks = streams.every_page(partial(list_results, service, filters))
    beside = _run_time_cores(selection, filters, asked) if options.run_time else []
    chunks = chain(chunks, _views(service, beside))
    if options.format == "json":
        return streams.as_json(chunks)
    parameters = parameter_columns(service, ResultRow, filters)
    if beside:
        parameters |= parameter_columns(service, ResultRow, [ResultRow.serial.in_(beside)])
    return streams.as_csv(chunks, parameters)


def _in_order(selection: Selection, filters: Filters, sort: str) -> list[int]:
    serials: list[int] = []
    while rows := rankings.ranked(selection.session, filters, sort, _RANKED_AT_ONCE, len(serials)):
        serials += [row.serial for row in rows]
    return serials


def _run_time_cores(selection: Selection, filters: Filters, asked: Filters) -> list[int]:
    """Those beside the groups of one prime that the file does not have anyway."""
    primes = [group for group in rankings.groups(selection.session, filters) if group.prime]
    serials = dict.fromkeys(row.serial for group in primes for row in selection.beside(group))
    among = select(ResultRow.serial).where(ResultRow.serial.in_(serials))
    allowed, listed = (set(selection.session.scalars(among.where(*conditions))) for conditions in (asked, filters))
    return [serial for serial in serials if serial in allowed - listed]


def _views(service: Service, serials: Sequence[int]) -> Iterator[list[Job]]:
    for start in range(0, len(serials), streams.CHUNK):
        with service.database.read() as session:
            jobs = result_views(session, service, serials[start : start + streams.CHUNK])
        yield jobs
