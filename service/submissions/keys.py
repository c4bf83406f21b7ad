"""Idempotency keys, by which a request that is sent twice makes its work once."""

from typing import Annotated

from fastapi import Header
from sqlalchemy.orm import Session

from ...jobs.basics.digests import json_digest
from ...jobs.spec.sweep import SweepOptions, SweepPlan
from ..database.tables import IdempotencyRow
from ..errors import ConflictError

Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        pattern="^[ -~]{1,200}$",
        description="Sending a submission again with the same key returns the first, and queues nothing.",
    ),
]


def made_with(session: Session, submitter: str, key: str) -> str | None:
    """The id of the job or the sweep that this key has made, if it has made one."""
    earlier = session.get(IdempotencyRow, (submitter, key))
    return earlier.target if earlier else None


def remember(session: Session, submitter: str, key: str, plan: SweepPlan, as_sweep: bool, target: str) -> str | None:
    """What this key made before, or None after noting that it now makes `target`."""
    specs = [spec.model_dump() for spec in plan.jobs]
    request_digest = json_digest([as_sweep, specs, plan.model_dump(include=set(SweepOptions.model_fields))])
    earlier = session.get(IdempotencyRow, (submitter, key))
    if earlier is None:
        session.add(IdempotencyRow(submitter=submitter, key=key, request_digest=request_digest, target=target))
        return None
    if earlier.request_digest != request_digest:
        raise ConflictError(f"The Idempotency-Key {key} was used for a different submission, {earlier.target}.")
    return earlier.target
