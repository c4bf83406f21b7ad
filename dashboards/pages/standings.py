"""What the overview, comparison and primes pages share: whose results they show, and where the user's own stand."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job
from ...jobs.basics import values
from ...service.results import rankings
from ...service.results.filters import SOURCES, Filters
from ...service.results.rankings import Group, Ranks
from ...service.results.tables import MEASURED_HERE, CollectionRow, ResultRow
from ..links import Link
from ..selection import Query

MOST_OWN = 8


@dataclass(frozen=True)
class Sources:
    """The control that hides the results which were not measured here."""

    # What there is to hide, such as "reference results". Empty if there is nothing.
    others: str
    # The query that hides them.
    hiding: dict[str, str]
    # Has only the filters on the source, which every link to a ranking passes on.
    link: Link

    @classmethod
    def of(cls, session: Session, query: Query) -> "Sources":
        labs = session.scalars(select(CollectionRow.lab)).all()
        kinds = [*(["reference results"] if None in labs else []), *(["other labs' results"] if any(labs) else [])]
        hiding = {"own": "true"} if any(labs) else {"reference": "false"}
        return cls(" and ".join(kinds), hiding, Link([pair for pair in query if pair[1]]).only(*SOURCES))

    @property
    def limit(self) -> str:
        """What the query leaves out, as a sentence. Empty if it leaves out nothing."""
        own, reference = (self._truths(name) for name in ("own", "reference"))
        if labs := [value for name, value in self.link.query if name == "lab"]:
            return f"Only results from {', '.join(labs)} are shown."
        if own == {True}:
            return "Only results measured here are shown."
        if reference == {True}:
            return "Only reference results are shown."
        if own == {False}:
            return "Results measured here are hidden."
        return "Reference results are hidden." if reference == {False} else ""

    @property
    def in_files(self) -> dict[str, list[str]]:
        """What a file needs in its query to have the page's results, since it has only the user's own by default."""
        if not self._truths("reference"):
            return {"reference": ["true", "false"]} if self.others and self._truths("own") != {True} else {}
        return {"own": ["true", "false"]} if "own" in self.hiding and not self._truths("own") else {}

    def _truths(self, name: str) -> set[bool]:
        return {values.boolean(name, value) for key, value in self.link.query if key == name}


@dataclass(frozen=True)
class Placed:
    job: Job
    rank: int | None


def placed(session: Session, rows: Sequence[ResultRow], ranks: Ranks) -> list[Placed]:
    jobs = rankings.jobs_of(session, rows)
    return [Placed(job, ranks.of(row.metrics.get(ranks.metric))) for row, job in zip(rows, jobs, strict=True)]


def own_rows(session: Session, group: Group, within: Filters, metric: str) -> list[ResultRow]:
    """The user's results that must stand out, the best first: each design's best, and then as many others as fit.

    Where all results were measured here, only the user's own designs stand out.
    """
    if not group.own:
        return []
    own = [*within, MEASURED_HERE, *([ResultRow.design.is_not(None)] if group.own == group.count else [])]
    if not (firsts := rankings.best_of_each_name(session, own, metric, MOST_OWN)):
        return []
    best = rankings.ranked(session, [*own, ResultRow.column(metric).is_not(None)], metric, MOST_OWN)
    return sorted(list(dict.fromkeys([*firsts, *best]))[:MOST_OWN], key=rankings.best_first(metric))
