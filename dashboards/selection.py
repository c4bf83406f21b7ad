"""The results that a URL asks for, and its charts: the same for the comparison page and for every export."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy.orm import Session

from ..jobs.basics import values
from ..jobs.metrics.registry import METRICS
from ..service.results import rankings
from ..service.results.broken import Broken, broken_heads
from ..service.results.filters import LIMITS, Filters, design_filters, result_filters
from ..service.results.rankings import SORTS, Group
from ..service.results.tables import ResultRow
from .charts import results as charts
from .charts.results import AXES, Chart

Query = Sequence[tuple[str, str]]

PARETO = "pareto"
CHARTED = ("slices", "dsps", "brams", "fmax_mhz")
MOST_CHARTED = 100
_MOST_WIDTHS = 30
_MOST_BESIDE = 3
_VIEW = ("sort", "against", "page", "pick")


@dataclass(frozen=True)
class Selection:
    session: Session
    query: Query
    # The names in the query that its caller reads.
    others: Iterable[str] = ()

    def given(self, name: str) -> list[str]:
        return [value for key, value in self.query if key == name and value]

    def filters(self, without: Iterable[str] = ()) -> Filters:
        kept = [(name, "" if name in without else value) for name, value in self.query]
        # Naming a group lets the query name the parameters of any design.
        return result_filters(kept, (*_VIEW, *self.others), any_params=bool(self.given("group")))

    def sort(self, group: Group) -> str:
        text = (self.given("sort") or [group.measure])[-1]
        name = values.name("sort", text.removeprefix("-"), SORTS)
        return f"-{name}" if text.startswith("-") else name

    def objective(self, group: Group) -> str:
        """The metric by which the best is chosen."""
        return sort if (sort := self.sort(group)) in METRICS else group.measure

    @cached_property
    def all_groups(self) -> list[Group]:
        return rankings.groups(self.session, result_filters([]))

    @cached_property
    def groups(self) -> list[Group]:
        """The groups with results that pass the filters."""
        filters = self.filters()
        filtered = any(value and name not in (*_VIEW, *self.others) for name, value in self.query)
        return rankings.groups(self.session, filters) if filtered else self.all_groups

    def within(self, group: Group) -> Filters:
        return [*self.filters(), ResultRow.group_key == group.key]

    def ranked(self, group: Group, limit: int, offset: int = 0) -> Sequence[ResultRow]:
        return rankings.ranked(self.session, self.within(group), self.sort(group), limit, offset)

    def beside(self, group: Group) -> Sequence[ResultRow]:
        """The best run-time cores to show beside a fixed prime's group, within the query's limits."""
        budget = [(name, value) for name, value in self.query if name in LIMITS]
        return rankings.run_time_beside(
            self.session, group, result_filters([*budget, ("dirty", "false")]), _MOST_BESIDE
        )

    def broken(self, group: Group | None = None) -> list[Broken]:
        """The series that the query asks for, of one group or of all, and that have no result for a broken head."""
        within = [ResultRow.group_key == group.key] if group else []
        return broken_heads(self.session, [*design_filters(self.query), *within])

    def axis(self, rows: Sequence[ResultRow]) -> str:
        """The axis that the query asks for. By default it is k, unless only the versions differ."""
        varies = [
            axis
            for axis in AXES[:2]
            if len({(row.name, getattr(row, axis)) for row in rows}) > len({row.name for row in rows})
        ]
        return values.name("against", (self.given("against") or varies or AXES)[0], AXES)

    def charts(
        self, group: Group, width_px: int = 900, also: str | None = None, beside: Sequence[ResultRow] = ()
    ) -> tuple[str, dict[str, Chart | None]]:
        """The axis, and each chart by its name: the usual ones, and that of `also` or else of the objective.

        `beside` has run-time cores for the Pareto chart of a fixed prime.
        """
        objective = self.objective(group)
        rows = rankings.ranked(self.session, self.within(group), objective, MOST_CHARTED)
        front = rankings.pareto_front(self.session, self.within(group), group.measure)
        pareto, axis = charts.area_against_time([*rows, *beside], front, group.measure, width_px), self.axis(rows)
        if axis == "n_bits":
            rows = self._of_all_widths(group)
        return axis, {PARETO: pareto} | {
            metric: charts.against(rows, metric, axis) for metric in (*CHARTED, group.measure, also or objective)
        }

    def _of_all_widths(self, group: Group) -> list[ResultRow]:
        alike = [other for other in self.all_groups if other.kind == group.kind][:_MOST_WIDTHS]
        filters, share = self.filters(("group", "n_bits")), MOST_CHARTED // max(1, len(alike))
        each = ([*filters, ResultRow.group_key == other.key] for other in alike)
        return [row for within in each for row in rankings.ranked(self.session, within, self.objective(group), share)]


def prominence(group: Group) -> tuple[bool, bool, int, int]:
    """Highest for the group to show first: one with an ATP, of today's method, and with most results of its own."""
    return group.best.atp is not None, not group.best.superseded, group.own, group.count
