"""The comparison page: one group of results that may be ranked together."""

import math
from collections import Counter
from typing import Any

from fastapi import Request, Response

from ...jobs.spec.job import PARAMS
from ...service.context import ServiceDep
from ...service.results import rankings
from ...service.results.filters import LIMITS, NOT_APPLICABLE, result_filters, with_other_versions
from ...service.results.rankings import Group, Ranks
from ...service.results.tables import ResultRow
from ..labels import columns_for
from ..links import Link
from ..rendering import page_router, render
from ..selection import PARETO, Selection, prominence
from .compare_form import VIEW, axis_choices, checked, facets
from .side_by_side import MOST_PICKED, side_by_side, times_text
from .standings import Sources, own_rows, placed

router = page_router()

_PAGE = 25
_USUAL_LIMITS = ("slices", "luts", "dsps", "brams", "latency_us", "fmax_mhz")
# Filters that only choose a group. The form has the group itself, and they would contradict another choice of it.
_OF_THE_GROUP = ("group", "flow", "device", "toolchain", "n_bits", "origin", "operation")


@router.get("/compare")
def compare_page(service: ServiceDep, request: Request) -> Response:
    query, mistakes = checked(request.query_params.multi_items())
    status = 422 if mistakes else 200
    with service.database.read() as session:
        selection, sources = Selection(session, with_other_versions(query), VIEW), Sources.of(session, query)
        common = {"mistakes": mistakes, "sources": sources, "here": Link(query)}
        offered = (
            rankings.groups(session, result_filters(sources.link.query)) if sources.limit else selection.all_groups
        )
        chosen = _chosen_group(selection)
        if not (group := chosen or max(offered or selection.all_groups, key=prominence, default=None)):
            return render(request, "nothing.html", status, broken=selection.broken(), **common)
        found = _results(selection, group, sources) if selection.groups else {"count": 0}
        return render(
            request,
            "compare.html",
            status,
            group=group,
            chosen=bool(chosen),
            broken=selection.broken(chosen),
            given=selection.given,
            **_form(selection, group, offered, bool(chosen)),
            **found,
            **common,
        )


def _chosen_group(selection: Selection) -> Group | None:
    """The group to show of those with results that pass the filters, or else the one that the query names."""
    matching = selection.groups
    # Whoever names a modulus wants the cores that are built for it, if there are any.
    likely = [group for group in matching if group.prime and selection.given("modulus")] or matching
    named = (group for group in selection.all_groups if group.key in selection.given("group"))
    return max(likely, key=prominence) if likely else next(named, None)


def _form(selection: Selection, group: Group, offered: list[Group], chosen: bool) -> dict[str, Any]:
    chips = facets(selection, group)
    settled = [*_OF_THE_GROUP, *(["modulus"] if group.prime else [])] if chosen else ["group"]
    with_a_control = {*(facet.name for facet in chips), *LIMITS, *VIEW, *settled, "reference", "own"}
    groups = offered if any(other.key == group.key for other in offered) or not chosen else [group, *offered]
    titles = Counter(other.title for other in groups)
    return {
        "groups": [(other, other.flow if titles[other.title] > 1 else "") for other in groups],
        "settled": settled,
        "facets": chips,
        "limits": {name: metric for name, metric in LIMITS.items() if metric in _USUAL_LIMITS or selection.given(name)},
        "also": [pair for pair in selection.query if pair[0] not in with_a_control and pair[1] != NOT_APPLICABLE],
        "objective": selection.objective(group),
        "sort": selection.sort(group),
    }


def _results(selection: Selection, group: Group, sources: Sources) -> dict[str, Any]:
    session, within, objective = selection.session, selection.within(group), selection.objective(group)
    pages, wanted = math.ceil(group.count / _PAGE), int((selection.given("page") or [1])[-1])
    page, ranks = min(wanted, pages), Ranks(session, within, objective)
    leaders = rankings.ranked(session, [*within, ResultRow.column(objective).is_not(None)], objective, 2)
    filters = Link([pair for pair in selection.query if pair[0] not in (*VIEW, "group")] + [("group", group.key)])
    return {
        "count": group.count,
        "others": len(selection.groups) - 1,
        "ranked": ranks.count,
        "rows": placed(session, selection.ranked(group, _PAGE, (page - 1) * _PAGE), ranks),
        "own": placed(session, own_rows(session, group, within, objective), ranks),
        "leaders": rankings.jobs_of(session, leaders),
        "columns": columns_for(selection.sort(group), group.measure),
        "beside": rankings.jobs_of(session, selection.beside(group)),
        "picks": side_by_side(selection, group),
        "times_text": times_text,
        "most_picked": MOST_PICKED,
        "widened": [name.removeprefix(PARAMS) for name, value in selection.query if value == NOT_APPLICABLE],
        "exported": filters,
        "in_files": sources.in_files,
        "page": page,
        "pages": pages,
        "past_the_end": wanted > pages,
        **_charts(selection, group),
    }


def _charts(selection: Selection, group: Group) -> dict[str, Any]:
    asked = next((name for name in reversed(selection.given("chart")) if name != PARETO), None)
    axis, charts = selection.charts(group, also=asked)
    metric, pareto = asked or selection.objective(group), charts.pop(PARETO)
    main = charts.pop(metric)
    return {
        "axis": axis,
        "axis_choices": axis_choices,
        "metric": metric,
        "pareto": pareto,
        "charts": {metric: main} | {name: chart for name, chart in charts.items() if name != axis},
        # Whoever asks for an axis or a metric wants that chart before the Pareto chart.
        "against_first": bool(asked or selection.given("against")),
    }
