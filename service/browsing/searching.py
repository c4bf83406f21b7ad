"""Conditions for the lists of jobs and sweeps: a search by words, a status, and what a check has added."""

import re
from typing import Any

from sqlalchemy import ColumnElement, and_, exists, func, or_, select
from sqlalchemy.orm import InstrumentedAttribute

from ...jobs.basics import values
from ...jobs.basics.problems import invalid
from ...jobs.stages.state import CANCELLED, FAILED, QUEUED, RUNNING, SUCCEEDED
from ..database.check_tables import CheckRow
from ..database.tables import JobRow, SweepRow

Condition = ColumnElement[bool]

DOES_NOT_FIT = "does_not_fit"
_MOST_WORDS = 12
# A shorter word is found in some id by chance.
_SHORTEST_ID = 6
# Numbers, in the forms that a job's title has them.
_NUMBERS = {
    r"(\d{1,4})-?bits?": JobRow.n_bits,
    r"n_bits=(\d{1,4})": JobRow.n_bits,
    r"k=(\d{1,4})": JobRow.k,
    r"v(\d)": JobRow.version,
    r"version=(\d)": JobRow.version,
}
_TEXTS = (JobRow.algorithm, JobRow.design, JobRow.device, JobRow.modulus, JobRow.board, JobRow.branch, JobRow.submitter)
# A title has them, and they say nothing.
_FILLERS = ("on", "mod")

# A check adds jobs for more seeds and for its merge base. Its own jobs may be auxiliary too, as in a bisection.
ADDED_JOB: Condition = and_(
    JobRow.auxiliary, ~JobRow.trial, ~JobRow.imported, ~exists().where(CheckRow.sweep_id == JobRow.sweep_id)
)
# The jobs of a sweep are all alike in this, so one is enough to read.
ADDED_SWEEP: Condition = func.coalesce(
    select(ADDED_JOB).where(JobRow.sweep_id == SweepRow.id).limit(1).scalar_subquery(), False
)


def words_of(field: str, text: str) -> list[str]:
    words = values.text(field, " ".join(text.split())).split()
    if len(words) > _MOST_WORDS:
        raise invalid(field, text, "has too many words", f"at most {_MOST_WORDS}")
    return [word for word in words if word not in _FILLERS] or words


def jobs_with(words: list[str]) -> list[Condition]:
    """Each word is in the job, or in its sweep's name or id."""
    sweeps = (select(SweepRow.id).where(_in_sweep(word)).correlate(None) for word in words)
    return [_in_job(word) | JobRow.sweep_id.in_(named) for word, named in zip(words, sweeps, strict=True)]


def sweeps_with(words: list[str]) -> list[Condition]:
    """One job of the sweep has all those words that the sweep itself lacks."""
    return [has_job(*(_in_sweep(word) | _in_job(word) for word in words))]


def has_job(*conditions: Condition) -> Condition:
    return exists().where(JobRow.sweep_id == SweepRow.id, *conditions).correlate(SweepRow)


def sweep_status_is(status: str) -> Condition:
    """As `Sweep.status` has it, but a sweep in which nothing fits is told from one that has succeeded."""
    unfinished, begun = has_job(JobRow.finished_at.is_(None)), has_job(JobRow.status != QUEUED)
    cancelled, succeeded = has_job(JobRow.status == CANCELLED), has_job(JobRow.status == SUCCEEDED)
    broken = has_job(JobRow.status == FAILED, JobRow.failure_kind != DOES_NOT_FIT)
    ran_out = ~unfinished & ~cancelled
    return {
        QUEUED: unfinished & ~begun,
        RUNNING: unfinished & begun,
        CANCELLED: ~unfinished & cancelled,
        FAILED: ran_out & broken,
        SUCCEEDED: ran_out & ~broken & succeeded,
        DOES_NOT_FIT: ran_out & ~broken & ~succeeded,
    }[status]


def _in_sweep(word: str) -> Condition:
    return or_(SweepRow.name.icontains(word, autoescape=True), *_as_id(word, SweepRow.id))


def _in_job(word: str) -> Condition:
    lower = word.lower()
    found = [column == int(number[1]) for form, column in _NUMBERS.items() if (number := re.fullmatch(form, lower))]
    if "=" in word:
        found.append(JobRow.params.icontains(f",{word},", autoescape=True))
        found += [JobRow.strategy == lower.removeprefix("strategy=")]
    if re.fullmatch("[0-9]{1,4}", word):
        found.append(JobRow.n_bits == int(word))
    texts = (column.icontains(word, autoescape=True) for column in _TEXTS)
    return or_(*found, *texts, JobRow.toolchain == lower, *_as_id(word, JobRow.id, JobRow.commit))


def _as_id(word: str, *columns: InstrumentedAttribute[Any]) -> list[Condition]:
    return [column.istartswith(word, autoescape=True) for column in columns if len(word) >= _SHORTEST_ID]
