"""Published figures beside our results, and the papers' claims."""

import shlex
from collections import Counter, defaultdict
from urllib.parse import urlencode

from fastapi import Request, Response
from sqlalchemy import ColumnElement, false
from sqlalchemy.orm import Session

from ...hdl.operations.product import PRODUCT
from ...jobs.literature.published import Published, of_modulus
from ...jobs.literature.references import reference_note, reference_text
from ...jobs.literature.subjects import prime_of
from ...service.context import ServiceDep
from ...service.errors import existing
from ...service.literature.claim_tests import check_claims, flows, results_of
from ...service.literature.claims import CLAIMS
from ...service.literature.routes import all_published
from ...service.results import rankings
from ...service.results.filters import result_filters
from ...service.results.tables import ResultRow
from ..charts import results as charts
from ..exports.blocks import Block, block_of, default_bold
from ..exports.quoted import PRINTED_TITLES, Quoted, printed_columns
from ..labels import row_label
from ..rendering import page_router, render
from ..selection import Selection, prominence

router = page_router()

# The most groups with results that were measured here, and how many are shown where there are fewer of those.
_MOST_GROUPS, _LEAST_GROUPS = 6, 2
_BEST = 5
_MOST_ROWS = 300
_USUAL_WIDTH = 256


@router.get("/literature")
def literature_page(
    service: ServiceDep, request: Request, n_bits: int | None = None, source: str = "", modulus: str = ""
) -> Response:
    with service.database.read() as session:
        rows = all_published(session)
        of_source = [row for row in rows if source in ("", row.source)]
        if n_bits is None:
            n_bits, modulus = _first_subject(of_source, modulus)
        blocks = _results(session, n_bits, modulus)
    for_any = [row for row in of_source if row.modulus is None]
    shown = _about(of_source, n_bits, modulus)
    # Those that can be compared in most ways come first.
    shown.sort(key=lambda row: (row.atp is None, row.slices is None and row.luts is None))
    by_operation: dict[str, list[Quoted]] = defaultdict(list)
    for row in shown:
        by_operation[row.operation].append(Quoted.as_printed(row))
    return render(
        request,
        "literature.html",
        n_bits=n_bits,
        source=source,
        modulus=modulus,
        widths=sorted({row.n_bits for row in for_any}),
        moduli=dict.fromkeys(row.modulus for row in sorted(of_source, key=lambda row: row.n_bits) if row.modulus),
        sources={key: reference_text(key) for key in dict.fromkeys(row.source for row in rows)},
        added=Counter(row.source for row in rows if row.added_by),
        here={row.source for row in _about(rows, n_bits, modulus)},
        blocks=blocks,
        exported=urlencode(
            [
                *(("group", b.group.key) for b in blocks),
                ("literature", "true"),
                ("source", source if of_source else ""),
                ("top", _BEST),
            ]
        ),
        most_rows=_MOST_ROWS,
        columns_of=lambda rows: {name: PRINTED_TITLES[name] for name in printed_columns(rows)},
        by_operation=dict(sorted(by_operation.items(), key=lambda item: item[0] != PRODUCT.name)),
        reference_text=reference_text,
        reference_note=reference_note,
    )


def _about(rows: list[Published], n_bits: int, modulus: str) -> list[Published]:
    return of_modulus(rows, modulus) if modulus else [r for r in rows if r.modulus is None and r.n_bits == n_bits]


def _first_subject(rows: list[Published], modulus: str) -> tuple[int, str]:
    """The width and the modulus to show where no width is asked for: ones of which there are rows."""
    if modulus or not rows or any(row.n_bits == _USUAL_WIDTH and not row.modulus for row in rows):
        return _USUAL_WIDTH, modulus
    return rows[0].n_bits, rows[0].modulus or ""


def _results(session: Session, n_bits: int, modulus: str) -> list[Block]:
    """The best results of the most prominent groups, with the user's own design wherever it ranks."""
    groups = rankings.groups(session, _alike(n_bits, modulus))
    groups.sort(key=lambda group: (bool(group.own), prominence(group)), reverse=True)
    count = min(_MOST_GROUPS, max(_LEAST_GROUPS, sum(bool(group.own) for group in groups)))
    every = Selection(session, [])
    return [
        block_of(every, group, _BEST, default_bold(every, group, _BEST), group.title, False) for group in groups[:count]
    ]


def _alike(n_bits: int, modulus: str) -> list[ColumnElement[bool]]:
    """Our results that are built for the modulus; without one, those that take any modulus of this width."""
    if modulus:
        prime = prime_of(modulus)
        return [*result_filters([]), ResultRow.fixed_modulus == hex(prime) if prime else false()]
    return [
        *result_filters([]),
        ResultRow.n_bits == min(abs(n_bits), 2**31 - 1),
        ResultRow.operation == PRODUCT.name,
        ResultRow.fixed_modulus.is_(None),
    ]


@router.get("/claims")
def claims_page(service: ServiceDep, request: Request, flow: str = "") -> Response:
    with service.database.read() as session:
        known = flows(session)
        chosen = next((row for row in known if flow in ("", row.flow_key)), None)
        checks = check_claims(session, results_of(session, chosen.flow_key if chosen else ""))
    counts = Counter(check.status for check in checks)
    return render(
        request, "claims.html", flows=known, flow=chosen, checks=checks, counts=counts, reference_text=reference_text
    )


@router.get("/claims/{claim_id}")
def claim_page(service: ServiceDep, request: Request, claim_id: str, flow: str = "") -> Response:
    claim = existing(next((claim for claim in CLAIMS if claim.id == claim_id), None), f"claim {claim_id}")
    with service.database.read() as session:
        rows = results_of(session, flow or next((row.flow_key for row in flows(session)), ""))
        (check,) = check_claims(session, rows, [claim])
    used = {job for evidence in check.evidence for job in evidence.jobs}
    rows = [row for row in rows if row.id in used]
    chart = charts.against(rows, *claim.chart)
    return render(
        request,
        "claim.html",
        check=check,
        chart=chart,
        paper=reference_text(check.paper),
        server=shlex.quote(str(request.base_url).rstrip("/")),
        needs_vivado=bool(claim.suite and not check.evidence),
        labels={row.id: row_label(row) for row in rows},
    )
