"""How long a sweep still needs, once enough of it has run to say.

The longest jobs go first, so the rate of the whole sweep so far would give far too much. Each job that is left is
taken to need as much as those that finished last.
"""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.stages.state import SUCCEEDED
from ..database.tables import JobRow, TaskRow

# There is an estimate once this many jobs have run, and either as many as are left or `_PLENTY`.
_FEWEST, _PLENTY = 3, 20
_LATEST_TASKS = 200


def seconds_left(session: Session, sweep_id: str, unfinished: int) -> float | None:
    own = JobRow.sweep_id == sweep_id
    ran = (TaskRow.cached_from.is_(None), TaskRow.seconds > 0, TaskRow.finished_at.is_not(None))
    work = select(func.sum(TaskRow.seconds)).join(TaskRow.job).where(own, *ran)
    # One that was cancelled or that failed has stopped early, and one from the cache has taken no time.
    measured = work.where(JobRow.status == SUCCEEDED).group_by(JobRow.serial, JobRow.finished_at)
    latest = session.scalars(measured.order_by(JobRow.finished_at.desc()).limit(_PLENTY)).all()
    if not unfinished or len(latest) < max(_FEWEST, min(unfinished, _PLENTY)):
        return None
    typical = [seconds or 0 for seconds in latest[: max(_FEWEST, len(latest) // 2)]]
    begun = session.scalar(work.where(JobRow.finished_at.is_(None), TaskRow.round == JobRow.round)) or 0
    needed = sum(typical) / len(typical) * unfinished - begun
    tasks = select(TaskRow.finished_at, TaskRow.seconds).join(TaskRow.job).where(own, *ran)
    ended = session.execute(tasks.order_by(TaskRow.finished_at.desc()).limit(_LATEST_TASKS))
    spans = [(end - seconds, end) for end, seconds in ended if end and seconds]
    # Jobs that have already taken longer than the others show that those were no guide.
    return needed / _side_by_side(spans) if needed > 0 else None


def _side_by_side(spans: Sequence[tuple[float, float]]) -> float:
    """How many of these ran at once on average, while any did. So a pause in the sweep does not count."""
    covered = reached = 0.0
    for start, end in sorted(spans):
        covered += max(0, end - max(start, reached))
        reached = max(reached, end)
    return sum(end - start for start, end in spans) / covered if covered else 1
