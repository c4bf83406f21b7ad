"""Each series over its commits, and the page of one regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query, Request, Response
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ...jobs.api.answers import Job
from ...jobs.api.tables import figure_text, series_title
from ...jobs.api.verdict_text import source_text
from ...jobs.api.verdicts import FMAX, GUARDED, OPEN, Cause, HistoryPoint, Series
from ...jobs.basics.caveats import labels
from ...jobs.basics.problems import echo
from ...jobs.catalogue.devices import Resources
from ...service.browsing.queries import get_job
from ...service.context import Service, ServiceDep
from ...service.database.tables import JobRow
from ...service.paging import Paging, PagingDep
from ...service.regressions.history import history, points_in, pooled_jobs, series_with_entries
from ...service.regressions.queries import count_regressions, find_regression, list_regressions, regression_view
from ...service.regressions.tables import RegressionRow
from ...service.results.filters import Filters
from ...service.results.standing import Entry, head_of
from ...service.results.tables import ResultRow
from ..charts.results import GUIDE, Chart
from ..labels import TITLES
from ..listing import ALGORITHM, Control, read_listing
from ..palette import mark_of
from ..rendering import page_router, render
from .run_lists import search_jobs

router = page_router()

_GUARDED = {name: TITLES[name] for name in GUARDED if name in TITLES}
_SERIES, _REGRESSIONS, _POINTS, _SPARK, _MOST_MODULES = 20, 50, 30, 30, 15
# As many commits as have room for level labels on a phone.
_UPRIGHT = 5
_ALARM = "#D55E00"
_TIPS = ("source", "text", "remark", "caveats")
_CONTROLS = (
    Control("q", "Search", hint="iddmm k=16, a part, a design"),
    ALGORITHM,
    Control("design", "Design"),
    Control("branch", "Branch"),
)

# The cursor of a page's list of regressions.
OlderThan = Annotated[int | None, Query(ge=0, lt=10**18)]


@dataclass(frozen=True)
class Trend:
    """One series in short."""

    series: Series
    # Its newest commit, over all the seeds of those sources.
    head: Job
    # The fmax of its latest commits, oldest first.
    recent: list[float]


@router.get("/trends")
def trends_page(service: ServiceDep, request: Request) -> Response:
    listing = read_listing(request, _CONTROLS, {"q": search_jobs})
    if listing.mistakes:
        return render(request, "trends.html", listing.status, listing=listing)
    filters = [*listing.conditions, *listing.on_jobs]
    with service.database.read() as session:
        page, lines = series_with_entries(session, filters, Paging(listing.numbers.get("cursor"), _SERIES))
        heads = pooled_jobs(session, [head_of(entries) for entries in lines])
        recent = _recent_fmax(session, lines)
    same_line = (
        JobRow.series_key == RegressionRow.series_key,
        JobRow.branch.is_not_distinct_from(RegressionRow.branch),
    )
    matching = [exists().where(*same_line, *filters)] if filters else []
    return render(
        request,
        "trends.html",
        listing=listing,
        page=page,
        trends=[Trend(*parts) for parts in zip(page.items, (job for _, job in heads), recent, strict=True)],
        **_regressions(service, [RegressionRow.status == OPEN, *matching], listing.numbers.get("open")),
    )


def _regressions(service: Service, filters: Filters, cursor: int | None) -> dict[str, Any]:
    listed = list_regressions(service, filters, Paging(cursor, _REGRESSIONS))
    if cursor is not None and not listed.items:
        # They have been mended or accepted since the link was made.
        return _regressions(service, filters, None)
    return {"regressions": listed, "regression_count": count_regressions(service, filters), "open": cursor}


def _recent_fmax(session: Session, lines: Sequence[Sequence[Entry]]) -> list[list[float]]:
    shown = [[job for job, *_ in points_in(entries) if not (job.dirty or job.failure)][:_SPARK] for entries in lines]
    serials = [job.serial for jobs in shown for job in jobs]
    fmax = dict(
        session.execute(select(ResultRow.serial, ResultRow.column(FMAX)).where(ResultRow.serial.in_(serials))).all()
    )
    return [[value for job in reversed(jobs) if (value := fmax.get(job.serial))] for jobs in shown]


@router.get("/trends/{series}")
def series_page(
    service: ServiceDep,
    request: Request,
    series: str,
    paging: PagingDep,
    branch: str = "",
    metric: str = FMAX,
    open: OlderThan = None,
) -> Response:
    asked, metric = metric, metric.strip().lower()
    mistake = None if metric in _GUARDED else f"There is no figure {echo(asked)} here, so this is {_GUARDED[FMAX]}."
    metric = FMAX if mistake else metric
    page = history(service, series, branch or None, Paging(paging.cursor, _POINTS))
    # Uncommitted work is in the table, and stays out of the branch's line.
    committed = [point for point in page.items if not point.source.dirty] or page.items
    job = get_job(service, committed[0].job) if committed else None
    return render(
        request,
        "series.html",
        422 if mistake else 200,
        mistake=mistake,
        cursor=paging.cursor,
        page=page,
        job=job,
        title=job and series_title(job.spec),
        head=committed[0] if committed and paging.cursor is None else None,
        metric=metric,
        metrics=_GUARDED,
        chart=job and _chart(committed[::-1], metric, job.spec.name),
        **_regressions(service, [RegressionRow.series_key == series, RegressionRow.branch == (branch or None)], open),
    )


def _chart(history: Sequence[HistoryPoint], metric: str, name: str) -> Chart | None:
    """One metric by commit. The line breaks where the figure is unknown, and where the tools change."""
    points: list[dict[str, Any]] = []
    era = 0
    for index, point in enumerate(history):
        value = point.figures.get(metric)
        if point.tool_change or value is None:
            era += 1
        samples = (point.fmax_samples if metric == FMAX else []) or [value]
        points.append(
            {
                **{"at": index, "era": era, "value": value, "lowest": min(samples, key=lambda v: v or 0)},
                "highest": max(samples, key=lambda v: v or 0),
                "commit": point.source.commit[:7] if point.source.commit else f"{point.created_at:%d %b %H:%M}",
                "source": source_text(point.source),
                "text": figure_text(metric, value),
                "remark": point.tool_change or point.failure or point.verdict or "not judged",
                "caveats": ", ".join(labels(point.caveats)) or "none",
                "url": f"/regressions/{point.regressions[0]}" if point.regressions else f"/jobs/{point.job}",
                "alarm": bool(point.regressions),
                "tools": bool(point.tool_change),
            }
        )
    known = [point for point in points if point["value"] is not None]
    if not known:
        return None
    colour = mark_of(name)[0]
    x = {"field": "at", "type": "ordinal", "title": None, "axis": {"labels": False, "ticks": False}}
    x["scale"] = {"domain": list(range(len(points)))}
    y = {"field": "value", "type": "quantitative", "title": _GUARDED[metric], "scale": {"zero": False, "padding": 24}}
    linked = {"href": {"field": "url"}, "tooltip": [{"field": field} for field in _TIPS]}

    def layer(rows: list[dict[str, Any]], mark: dict[str, Any], **encoding: Any) -> Chart:
        return {"data": {"values": rows}, "mark": mark, "encoding": {"x": x, **encoding}}

    def flag(rows: list[dict[str, Any]], text: str, colour: str, top: int) -> list[Chart]:
        label = {"type": "text", "text": text, "color": colour, "align": "right", "dx": -5, "y": top, "fontWeight": 600}
        rule = {"type": "rule", "color": colour, "strokeDash": [4, 3]}
        return [layer(rows, mark, **linked) for mark in (rule, label)] if rows else []

    band = {"y": y | {"field": "lowest"}, "y2": {"field": "highest"}}
    slanted = {"dx": -8, "angle": 300, "align": "right"} if len(points) > _UPRIGHT else {"dy": 14}
    below = {"type": "text", "y": "height", "fontSize": 11, **slanted}
    return {
        "description": f"{_GUARDED[metric]} by commit",
        "layer": [
            layer(known, {"type": "area", "color": colour, "opacity": 0.16}, **band, detail={"field": "era"}),
            layer(known, {"type": "rule", "color": colour, "opacity": 0.5}, **band),
            layer(known, {"type": "line", "color": colour}, y=y, detail={"field": "era"}),
            *flag([point for point in points if point["tools"]], "new tools", GUIDE, 22),
            *flag([point for point in points if point["alarm"]], "regression", _ALARM, 8),
            layer(known, {"type": "point", "filled": True, "color": colour, "size": 60, "opacity": 1}, y=y, **linked),
            layer(points, below, text={"field": "commit"}),
        ],
    }


@router.get("/regressions/{regression_id}")
def regression_page(service: ServiceDep, request: Request, regression_id: str) -> Response:
    with service.database.read() as session:
        regression = regression_view(session, find_regression(session, regression_id))
    return render(request, "regression.html", regression=regression, modules=_changed_modules(regression.cause))


def _changed_modules(cause: Cause) -> list[tuple[str, Resources, Resources]]:
    before, after = cause.before.modules if cause.before else {}, cause.after.modules
    pairs = [(path, before.get(path, Resources()), after.get(path, Resources())) for path in before | after]
    changed = [pair for pair in pairs if pair[1] != pair[2] and before and after]
    return sorted(changed, key=lambda p: -abs(p[1].luts - p[2].luts) - abs(p[1].ffs - p[2].ffs))[:_MOST_MODULES]
