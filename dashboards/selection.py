"""The results that a URL asks for, and its charts: the same for the comparison page and for every export."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy.orm import Session

from ..hdl.operations.product import PRODUCT
from ..jobs.basics import values
from ..jobs.metrics.registry import METRICS
from ..jobs.spec.job import PARAMS
from ..service.results import rankings
from ..service.results.broken import Broken, broken_heads
from ..service.results.filters import LIMITS, SOURCES, Filters, design_filters, result_filters, with_other_versions
from ..service.results.primes import in_full
from ..service.results.rankings import SORTS, Group
from ..service.results.tables import MEASURED_HERE, ResultRow
from .charts import results as charts
from .charts.axes import ACROSS_GROUPS, axis_named, value_on
from .charts.results import Chart
from .labels import title_of

Query = Sequence[tuple[str, str]]

PARETO = "pareto"
CHARTED = ("slices", "dsps", "brams", "fmax_mhz")
MOST_CHARTED = 100
_MOST_ADDED = 20
_MOST_ACROSS = 30
_MOST_BESIDE = 3
_VIEW = ("sort", "against", "page", "pick")
# What all the results of a group share, beside their fixed modulus.
_FACTS = ("device", "toolchain", "tools", "origin", "fmax_method", "method", "n_bits", "operation")
_NOT_ALIKE = "Only results at one place on this axis may be ranked together."


@dataclass(frozen=True)
class Selection:
    session: Session
    query: Query
    # The names in the query that its caller reads.
    others: Iterable[str] = ()

    def given(self, name: str) -> list[str]:
        return [value for key, value in self.query if key == name and value]

    def filters(self, without: Iterable[str] = ()) -> Filters:
        # A chart against the version would otherwise lose the versions that lack a parameter.
        query = with_other_versions(self.query) if self.given("against") == ["version"] else self.query
        kept = [(name, "" if name in without else value) for name, value in query]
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
        """The best run-time cores to show beside a fixed prime's group, within the query's limits and sources."""
        budget = [(name, value) for name, value in self.query if name in LIMITS or name in SOURCES]
        return rankings.run_time_beside(
            self.session, group, result_filters([*budget, ("dirty", "false")]), _MOST_BESIDE
        )

    def broken(self, group: Group | None = None) -> list[Broken]:
        """The series that the query asks for, of one group or of all, and that have no result for a broken head."""
        within = [ResultRow.group_key == group.key] if group else []
        return broken_heads(self.session, [*design_filters(self.query), *within])

    def axis(self, rows: Sequence[ResultRow]) -> str:
        """The axis that the query asks for, or else the first setting in which the results of a design differ."""
        if given := self.given("against"):
            return axis_named(given[0])
        designs = {row.name for row in rows}
        # The cores for one prime differ by their method, and their other settings mostly follow from that.
        if len(designs) > 1 and any(row.fixed_modulus for row in rows):
            return "name"
        for axis in ("k", "version", *sorted({PARAMS + name for row in rows for name in row.settings})):
            known = {(row.name, value) for row in rows if (value := value_on(row, axis)) is not None}
            if len(known) > len({name for name, _ in known}):
                return axis
        return "name" if len(designs) > 1 else "k"

    def charts(
        self, group: Group, also: str | None = None, beside: Sequence[ResultRow] = ()
    ) -> tuple[str, dict[str, Chart | None]]:
        """The axis, and each chart by its name: the usual ones, and that of `also` or else of the objective.

        `beside` has run-time cores for the Pareto chart of a fixed prime.
        """
        objective, rows = self.objective(group), self._charted(group)
        front = rankings.pareto_front(self.session, self.within(group), group.measure)
        pareto, axis = charts.area_against_time([*rows, *beside], front, group.measure), self.axis(rows)
        if pareto and len(rows) < group.count:
            pareto["usermeta"]["notes"].append(f"{_drawn(rows, group.count, objective)} So is the whole front.")
        groups = self._across(group, axis) if axis in ACROSS_GROUPS else [group]
        if axis in ACROSS_GROUPS:
            rows = self._of_each(groups, axis, objective)
        against = charts.each_against(rows, (*CHARTED, group.measure, also or objective), axis)
        count = sum(one.count for one in groups)
        for about in (chart["usermeta"] for chart in against.values() if chart):
            about["notes"] += [_drawn(rows, count, objective)] if len(rows) < count else []
            if len(groups) > 1 and axis != "n_bits":
                about["title"] = _title_across(groups, axis)
                about["notes"].append(_NOT_ALIKE)
        return axis, {PARETO: pareto} | against

    def _charted(self, group: Group) -> list[ResultRow]:
        """The best results, and the user's own where those are not among them."""
        within, objective = self.within(group), self.objective(group)
        rows = list(rankings.ranked(self.session, within, objective, MOST_CHARTED))
        if group.count > MOST_CHARTED and group.own:
            own = [MEASURED_HERE, *([ResultRow.design.is_not(None)] if group.own == group.count else [])]
            rows += rankings.ranked(self.session, [*within, *own], objective, _MOST_ADDED)
        return list(dict.fromkeys(rows))

    def _filters_across(self, axis: str) -> Filters:
        return self.filters(("group", "flow", *ACROSS_GROUPS[axis]))

    def _across(self, group: Group, axis: str) -> list[Group]:
        """The groups that differ from this one only by the axis, as far as they pass the other filters."""
        keys = [other.key for other in self.all_groups if kind_on(other, axis) == kind_on(group, axis)]
        found = rankings.groups(self.session, [*self._filters_across(axis), ResultRow.group_key.in_(keys)])
        return sorted(found, key=lambda other: other.key != group.key)[:_MOST_ACROSS]

    def _of_each(self, groups: list[Group], axis: str, objective: str) -> list[ResultRow]:
        """The best of each group. What a small group does not need of its share goes to the larger ones."""
        filters, rows = self._filters_across(axis), list[ResultRow]()
        for done, group in enumerate(sorted(groups, key=lambda group: group.count)):
            share = (MOST_CHARTED - len(rows)) // (len(groups) - done)
            rows += rankings.ranked(self.session, [*filters, ResultRow.group_key == group.key], objective, share)
        return rows


def kind_on(group: Group, axis: str | None) -> tuple[object, ...]:
    """Equal for groups that one chart against this axis draws together."""
    facts = {name: getattr(group.best, name) for name in _FACTS} | {"modulus": group.prime}
    # Run-time cores have no modulus of their own, so their widths stay apart.
    free = ACROSS_GROUPS.get(axis or "", ()) if group.prime or axis != "modulus" else ()
    return tuple(value for name, value in facts.items() if name not in free)


def _drawn(rows: Sequence[ResultRow], count: int, objective: str) -> str:
    return f"Of {count} results, {len(rows)} are drawn: chiefly the best by {title_of(objective)}."


def _title_across(groups: list[Group], axis: str) -> list[str]:
    first = groups[0]
    if axis == "modulus":
        return [f"{(first.best.operation or '').capitalize()}s on {first.best.device}", first.flow]
    prime = [f"Built for {in_full(first.prime)}."] if first.prime else []
    return [first.subject, *prime, *(f"{group.best.device}: {group.flow}" for group in groups)]


def prominence(group: Group) -> tuple[bool, bool, int, bool, int]:
    """Highest for the group to show first: one with an ATP, of today's method, and with most results of its own.

    Among others' results it is the fullest ranking of 256-bit products, which most papers report.
    """
    row = group.best
    usual = (row.n_bits, row.operation, group.prime) == (256, PRODUCT.name, None)
    return row.atp is not None, not row.superseded, group.own, usual, group.count
