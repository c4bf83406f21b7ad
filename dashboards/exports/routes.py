"""`/report`."""

from base64 import b64encode
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from markupsafe import Markup

from ...jobs.api.protocol import API
from ...jobs.basics import values
from ...jobs.basics.problems import InvalidInputError, Problem
from ...jobs.literature.references import reference_text
from ...jobs.metrics.registry import METRICS
from ...service.access.roles import READ
from ...service.browsing import streams
from ...service.browsing.queries import list_results, parameter_columns
from ...service.browsing.routes import filter_parameters
from ...service.context import ServiceDep
from ...service.results import rankings
from ...service.results.filters import own_unless_asked
from ...service.results.rankings import Group
from ...service.results.tables import ResultRow
from ..arithmetic import CYCLES, contracts_in, prime_rule
from ..charts.results import Chart
from ..labels import title_of
from ..rendering import fill
from ..selection import MOST_CHARTED, PARETO, Selection
from .blocks import Block, blocks_of, heading_of, need_groups, published_beside
from .figures import COLUMN, drawn, figure
from .latex import Comparison
from .markdown import markdown

router = APIRouter(prefix=API, tags=["results"], dependencies=[READ])

Format = Literal["csv", "json", "md", "tex", "bib", "html", "svg", "png", "pdf"]
_TYPES = {
    **{"csv": "text/csv", "json": "application/json", "md": "text/markdown", "html": "text/html"},
    **{"tex": "text/plain", "bib": "text/plain", "svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"},
}
_OPTIONS = ("format", "chart", "top", "literature", "source", "standalone", "run_time")
_FILES: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in _TYPES.values()}}}
_PAGE_WIDTH = 760


@router.get("/report", response_class=Response, responses=_FILES, openapi_extra=filter_parameters(True))
def get_report(
    service: ServiceDep,
    request: Request,
    format: Format = "md",
    chart: Annotated[str, Query(description=f"For a figure: {PARETO}, or any metric over `against`.")] = PARETO,
    top: Annotated[int, Query(ge=1, le=200, description="For md, tex and html: the rows of each group.")] = 20,
    literature: Annotated[
        bool, Query(description="Add the published rows of these widths; `source` picks papers.")
    ] = False,
    standalone: Annotated[bool, Query(description="For tex: a whole document, with its bibliography.")] = False,
    run_time: Annotated[
        bool, Query(description="Show the best run-time cores beside those of a fixed prime, marked as such.")
    ] = False,
) -> Response:
    """The results that pass the filters, as a file. `sort` orders them, and `against` is `k`, `version` or `n_bits`."""
    # Nothing in an export may run, even if a browser is made to show it.
    headers = {
        "Content-Disposition": f'attachment; filename="montbench.{format}"',
        "Content-Security-Policy": "sandbox",
    }
    with service.database.read() as session:
        selection = Selection(session, request.query_params.multi_items(), _OPTIONS)
        if format in ("csv", "json"):
            filters = [*selection.filters(), *own_unless_asked(selection.query)]
            chunks = streams.every_page(partial(list_results, service, filters))
            if format == "csv":
                pieces = streams.as_csv(chunks, parameter_columns(service, ResultRow, filters))
            else:
                pieces = streams.as_json(chunks)
            return StreamingResponse(pieces, 200, headers, _TYPES[format])
        if format in ("svg", "png", "pdf"):
            return Response(_figure(selection, chart, format, run_time), 200, headers, _TYPES[format])
        blocks = blocks_of(selection, top, run_time)
        published = published_beside(selection, blocks) if literature or selection.given("source") else []
        comparison = Comparison(blocks, published)
        text = {
            "md": lambda: markdown(blocks, published),
            "tex": comparison.document if standalone else comparison.table,
            "bib": comparison.bibliography,
            "html": lambda: _page(selection, blocks, published=published, heading=heading_of(blocks)),
        }[format]()
    return Response(text, 200, headers, _TYPES[format])


def _figure(selection: Selection, name: str, format: str, run_time: bool) -> bytes:
    name = values.name("chart", name, (PARETO, *METRICS))
    groups, beside = need_groups(selection), []
    if name == PARETO:
        groups, beside = _with_run_time_cores(selection, groups, run_time)
    across_widths = name != PARETO and selection.given("against") == ["n_bits"]
    if len({group.kind if across_widths else group.key for group in groups}) > 1:
        listed = "; ".join(f"group={group.key}: {group.title}, {group.flow}" for group in groups)
        raise InvalidInputError(
            Problem(field="group", message=f"A figure shows results that are alike. Choose one: {listed}.")
        )
    group = groups[0]
    _, charts = selection.charts(group, round(COLUMN / 0.62 * 0.8), None if name == PARETO else name, beside)
    if not (chart := charts[name]):
        missing = "an ATP" if name == PARETO else f"{title_of(name)} and that axis"
        raise InvalidInputError(Problem(field="chart", message=f"None of these results has {missing}."))
    title = [f"On {group.best.device}" if across_widths else group.title, group.flow]
    if group.prime:
        jobs = rankings.jobs_of(selection.session, [*selection.ranked(group, MOST_CHARTED), *beside])
        title += [prime_rule(group), *contracts_in(jobs), CYCLES]
    return drawn([figure(chart, title, format)])[0]


def _with_run_time_cores(selection: Selection, groups: list[Group], asked: bool) -> tuple[list[Group], list[ResultRow]]:
    """The groups to draw, and the run-time cores that go beside them. Those that match the filters join a prime."""
    fixed = [group for group in groups if group.prime]
    if len(fixed) != 1 or len({(group.best.flow_key, group.best.operation, group.best.n_bits) for group in groups}) > 1:
        return groups, []
    matching = [row for group in groups if not group.prime for row in selection.ranked(group, MOST_CHARTED)]
    return fixed, matching or list(selection.beside(fixed[0]) if asked else ())


def _page(selection: Selection, blocks: list[Block], **values: Any) -> str:
    def charts_of(block: Block) -> list[Chart]:
        _, charts = selection.charts(block.group, _PAGE_WIDTH)
        return [chart for name in (PARETO, "fmax_mhz") if (chart := charts[name])]

    charts = [charts_of(block) for block in blocks]
    files = iter(drawn([figure(c, [c["description"]], "svg", _PAGE_WIDTH) for some in charts for c in some]))
    pictures = [[(chart["description"], b64encode(next(files)).decode()) for chart in some] for some in charts]
    shown = list(zip(blocks, pictures, strict=True))
    style = Markup(Path(__file__).parents[1].joinpath("static/style.css").read_text(encoding="utf-8"))
    return fill(
        "report.html", blocks=shown, style=style, made=datetime.now(UTC), reference_text=reference_text, **values
    )
