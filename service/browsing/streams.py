"""Any number of jobs or results as one file, in flat memory."""

import gc
from collections.abc import Callable, Iterable, Iterator

from ...jobs.api.answers import Job, Page
from ...jobs.api.tables import columns, csv_text, job_row
from ..paging import Paging

CHUNK = 500


def as_csv(chunks: Iterable[list[Job]], parameters: Iterable[str]) -> Iterator[str]:
    names = columns([dict.fromkeys(parameters)])
    yield csv_text(names, [])
    for chunk in chunks:
        yield csv_text(names, map(job_row, chunk), header=False)


def as_json(chunks: Iterable[list[Job]]) -> Iterator[str]:
    yield "["
    for index, chunk in enumerate(chunks):
        if index:
            yield ",\n"
        yield ",\n".join(job.model_dump_json() for job in chunk)
    yield "]\n"


def every_page(read: Callable[[Paging], Page[Job]]) -> Iterator[list[Job]]:
    page = read(Paging(limit=CHUNK))
    while page.items:
        yield page.items
        if page.next is None:
            return
        # A job and its tasks refer to each other, and the service collects such garbage only seldom.
        gc.collect()
        page = read(Paging(int(page.next), CHUNK))
