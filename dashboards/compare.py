"""The comparison page: one group of comparable results, as charts and as a table."""

from urllib.parse import urlencode

from fastapi import Request, Response

from ..jobs.devices import find_device
from ..jobs.views import UNFINISHED
from ..service.context import ServiceDep
from ..service.paging import Paging
from ..service.results.filters import job_filters
from ..service.results.queries import all_jobs, list_jobs, only_results
from .charts import VERSIONS, charts_against_k
from .groups import grouped
from .rendering import page_router, render

router = page_router()

_VIEW = ("group", "chart")


@router.get("/")
@router.get("/compare")
def compare_page(service: ServiceDep, request: Request, group: str = "", chart: str = "") -> Response:
    query = request.query_params.multi_items()
    filters = [(name, value) for name, value in query if name not in _VIEW]
    groups = grouped(all_jobs(service, only_results(job_filters(filters))))
    busy = bool(list_jobs(service, job_filters(("status", status) for status in UNFINISHED), Paging(limit=1)).items)
    if not groups:
        return render(request, "empty.html", filtered=bool(filters), busy=busy)

    shown = next((candidate for candidate in groups if candidate.key == group), None)
    shown = shown or max(groups, key=lambda candidate: len(groups[candidate]))
    jobs = groups[shown]
    algorithms = sorted({job.spec.algorithm for job in jobs})
    chart = chart if chart in algorithms else max(algorithms, key=[job.spec.algorithm for job in jobs].count)
    charted = [job for job in jobs if job.spec.algorithm == chart]
    return render(
        request,
        "compare.html",
        groups=dict(sorted(groups.items(), key=lambda item: (item[0].device, item[0].operation, item[0].n_bits))),
        group=shown,
        jobs=jobs,
        device=find_device(shown.device),
        algorithms=algorithms,
        chart=chart,
        charts=charts_against_k(charted),
        versions={number: VERSIONS[number] for number in sorted({job.spec.version for job in charted})},
        filters=filters,
        link=lambda **view: "?" + urlencode([*filters, *view.items()]),
        csv_query=urlencode(
            [(n, v) for n, v in filters if n not in ("device", "n_bits")]
            + [("device", shown.device), ("n_bits", shown.n_bits), ("format", "csv")]
        ),
        busy=busy,
    )
