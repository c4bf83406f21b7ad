"""`/report`."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from ...client.reports import DATA, FIGURES, WARNING_HEADER
from ...jobs.api.protocol import API
from ...service.access.roles import READ
from ...service.browsing.routes import filter_parameters
from ...service.context import ServiceDep
from ...service.literature.downloads import attachment
from ..selection import PARETO, Selection
from .data import data_file
from .latex import Comparison
from .markdown import markdown
from .options import NAMES, USUAL_TOP, Options, read_options
from .pictures import one_figure, page
from .report import check_sources, filters_of, report_of

router = APIRouter(prefix=API, tags=["results"], dependencies=[READ])

Format = Literal["csv", "json", "md", "tex", "bib", "html", "svg", "png", "pdf"]
_TYPES = {
    **{"csv": "text/csv", "json": "application/json", "md": "text/markdown", "html": "text/html"},
    **{"tex": "text/plain", "bib": "text/plain", "svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"},
}
_FILES: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in _TYPES.values()}}}
_KEY_LETTERS = 6


@router.get("/report", response_class=Response, responses=_FILES, openapi_extra=filter_parameters(True))
def get_report(
    service: ServiceDep,
    request: Request,
    format: Format = "md",
    chart: Annotated[str, Query(description=f"For a figure: {PARETO}, or any metric over `against`.")] = PARETO,
    top: Annotated[
        int, Query(ge=1, le=200, description="The best rows of each group. Unless it is given, csv and json have all.")
    ] = USUAL_TOP,
    bold: Annotated[
        list[str] | None,
        Query(description="For a table: the row that gains are for, by a job's id or a design's name."),
    ] = None,
    literature: Annotated[
        bool, Query(description="For a table: add the published rows of these widths; `source` picks papers.")
    ] = False,
    standalone: Annotated[bool, Query(description="For tex: a whole document, with its bibliography.")] = False,
    run_time: Annotated[
        bool, Query(description="Show the best run-time cores beside those of a fixed prime, marked as such.")
    ] = False,
) -> Response:
    """The results that pass the filters, as a file. `sort` orders them, and `against` is the axis of a `chart`.

    An option that can have no effect on the format is named in the header `Montbench-Warning`.
    """
    query = request.query_params.multi_items()
    options = read_options(query, format, chart, top, bold or [], literature, standalone, run_time)
    with service.database.read() as session:
        check_sources(session, options.sources)
        selection = Selection(session, query, NAMES)
        if format in DATA:
            pieces = data_file(service, selection, options)
            groups = selection.groups if selection.given("group") else []
            words = ["results", *(group.title for group in groups[:1] if len(groups) == 1)]
            return StreamingResponse(pieces, 200, _headers(words, selection, options), _TYPES[format])
        if format in FIGURES:
            content, words = one_figure(selection, options)
        else:
            content, words = _table(selection, options)
    return Response(content, 200, _headers(words, selection, options), _TYPES[format])


def _table(selection: Selection, options: Options) -> tuple[str, list[str]]:
    """The file, and the words for its name."""
    report = report_of(selection, options)
    comparison = Comparison(report)
    text = {
        "md": lambda: markdown(report),
        "tex": comparison.document if options.standalone else comparison.table,
        "bib": comparison.bibliography,
        "html": lambda: page(selection, report),
    }[options.format]()
    kind = {"tex": "document" if options.standalone else "table", "bib": "bibliography"}.get(options.format, "report")
    return text, [kind, *(block.group.title for block in report.blocks if len(report.blocks) == 1)]


def _headers(what: list[str], selection: Selection, options: Options) -> dict[str, str]:
    """The name has all that was chosen, so that two downloads that differ do not share it."""
    titled = len(what) > 1
    filters = [
        value[:_KEY_LETTERS] if name in ("group", "flow", "id") else f"{name} {value}"
        for name, value in filters_of(selection)
        if not (titled and name in ("device", "n_bits") and value in what[-1])
    ]
    chosen = [
        *(f"by {sort.replace('-', 'reversed ')}" for sort in selection.given("sort")),
        f"top {options.top}" if options.top else "",
        *(f"for {text}" for text in options.bold),
        f"with {' '.join(options.sources) or 'literature'}" if options.literature else "",
        "with run-time cores" if options.run_time else "",
    ]
    # Nothing in an export may run, even if a browser is made to show it.
    headers = {"Content-Security-Policy": "sandbox"}
    if options.warnings:
        headers[WARNING_HEADER] = " ".join(options.warnings)
    return attachment(["montbench", *what, *filters, *chosen], options.format) | headers
