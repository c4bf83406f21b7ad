"""Results that a reader has chosen, with their figures as multiples of one of them."""

import math
from dataclasses import dataclass

from ...jobs.api.answers import Job
from ...jobs.api.tables import figure_text
from ...jobs.metrics.registry import METRICS
from ...service.results import rankings
from ...service.results.filters import result_filters
from ...service.results.rankings import Group
from ..selection import Selection

MOST_PICKED = 8


@dataclass(frozen=True)
class Ratio:
    text: str
    # "good", "bad", or empty where the figures are equal.
    kind: str = ""


@dataclass(frozen=True)
class SideBySide:
    # The base comes first.
    jobs: list[Job]
    # The metrics that any of them has, with the objective first.
    names: list[str]
    # How many of the chosen are not shown because of the limit, and because they are not in this group.
    too_many: int
    elsewhere: int

    def ratio(self, job: Job, name: str) -> Ratio | None:
        own, base = getattr(job.metrics, name), getattr(self.jobs[0].metrics, name)
        if own is None or base is None or job is self.jobs[0]:
            return None
        if own == base:
            return Ratio("same")
        kind = "good" if (own > base) == METRICS[name].more_is_better else "bad"
        if not (own and base):
            return Ratio(f"{figure_text(name, base)} \u2192 {figure_text(name, own)}", kind)
        return Ratio(times_text(own / base), kind)


def times_text(ratio: float) -> str:
    """A positive ratio with at least two significant digits, and none that mean nothing."""
    decimals = 0 if ratio >= 100 else max(2, 1 - math.floor(math.log10(ratio)))
    return f"{ratio:.{decimals}f}\u00d7"


def side_by_side(selection: Selection, group: Group) -> SideBySide | None:
    """The base is the result that the query names, or else the best of the chosen."""
    if not (ids := selection.given("pick")):
        return None
    objective, base = selection.objective(group), selection.given("base")
    within = result_filters([*(("id", one) for one in ids), ("group", group.key)])
    found = rankings.ranked(selection.session, within, objective, len(ids))
    rows = sorted(found, key=lambda row: row.id not in base)[:MOST_PICKED]
    jobs = rankings.jobs_of(selection.session, rows)
    names = [name for name in dict.fromkeys([objective, *METRICS]) if any(name in row.metrics for row in rows)]
    return SideBySide(jobs, names, len(found) - len(rows), len(ids) - len(found))
