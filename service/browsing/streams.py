"""Any number of jobs as one file, in flat memory."""

import gc
from collections.abc import Iterator
from itertools import islice

from ...jobs.api.answers import Job
from ...jobs.api.tables import columns, csv_text, job_row
from ..context import Service
from ..results.filters import Filters
from .queries import all_jobs, parameter_columns

_CHUNK = 500


def as_csv(service: Service, filters: Filters) -> Iterator[str]:
    names = columns([dict.fromkeys(parameter_columns(service, filters))])
    yield csv_text(names, [])
    for chunk in _chunks(all_jobs(service, filters)):
        yield csv_text(names, map(job_row, chunk), header=False)


def as_json(service: Service, filters: Filters) -> Iterator[str]:
    yield "["
    for index, chunk in enumerate(_chunks(all_jobs(service, filters))):
        yield ",\n" * bool(index) + ",\n".join(job.model_dump_json() for job in chunk)
    yield "]\n"


def _chunks(jobs: Iterator[Job]) -> Iterator[list[Job]]:
    while chunk := list(islice(jobs, _CHUNK)):
        yield chunk
        # A job and its tasks refer to each other, and the service collects such garbage only seldom.
        gc.collect()
