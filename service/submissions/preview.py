"""What a sweep would cost, found by storing it in a transaction that is never committed."""

from collections import Counter
from contextlib import suppress

from ...jobs.api.answers import SweepPreview
from ...jobs.basics.problems import Problem
from ...jobs.catalogue.moduli import decimal_hint
from ...jobs.spec.job import JobSpec
from ...jobs.spec.sweep import SweepPlan
from ...jobs.stages.state import UNFINISHED
from ..browsing.unmet_needs import Need, fleet_warnings
from ..context import Service
from ..database.tables import JobRow
from . import intake

_MOST_TITLES, _MOST_WARNINGS = 12, 20


class _UndoError(Exception):
    pass


def preview(service: Service, plan: SweepPlan, submitter: str) -> SweepPreview:
    submission = intake.prepare(service, plan, submitter)
    states, needs = Counter[str](), list[Need]()
    with suppress(_UndoError), service.database.write() as session:
        intake.queue(session, service, submission, None)
        states.update(map(_state, submission.jobs))
        needs += [(job.device, job.toolchain, job.board) for job in submission.jobs if job.status in UNFINISHED]
        raise _UndoError
    with service.database.read() as session:
        warnings = [*_misleading(plan), *fleet_warnings(session, service, needs)]
    titles = [_title(spec) for spec in plan.jobs[:_MOST_TITLES]]
    return SweepPreview(jobs=len(plan.jobs), skipped=plan.skipped, warnings=warnings, titles=titles, **states)


def _misleading(plan: SweepPlan) -> list[Problem]:
    """What is allowed, but may not do what its author meant."""
    unused = [
        Problem(field=field, message=f"{field}: this has no effect on any of these jobs.") for field in plan.unused
    ]
    hints = {modulus: decimal_hint(modulus) for modulus in dict.fromkeys(spec.modulus for spec in plan.jobs)}
    misread = [Problem(field="modulus", value=one, message=f"modulus: {hint}") for one, hint in hints.items() if hint]
    return [*unused, *misread][:_MOST_WARNINGS]


def _title(spec: JobSpec) -> str:
    """A job's title, and what else tells it from the others of a sweep."""
    more = (
        spec.modulus and not spec.built_for_modulus and f"verified with {spec.modulus}",
        spec.target_mhz and f"for {spec.target_mhz:g} MHz",
        spec.toolchain,
        not spec.capabilities.estimates and f"{spec.seeds} seed{'s' if spec.seeds > 1 else ''}",
        spec.board and f"board {spec.board}",
    )
    return ", ".join([spec.title(), *(str(words) for words in more if words)])


def _state(job: JobRow) -> str:
    if job.status not in UNFINISHED:
        return "cached" if job.tasks else "too_large"
    return "partly_cached" if any(task.cached_from for task in job.tasks) else "new"
