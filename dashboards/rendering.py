"""What every page shares: its templates, its security policy, and errors as pages."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException

from ..jobs.api.protocol import API
from ..jobs.api.tables import figure_text, series_title, tool_versions
from ..jobs.api.verdict_text import change_text, size_text, source_text
from ..jobs.basics.problems import echo
from ..jobs.metrics.registry import METRICS
from ..service.access.roles import READ, may, signed_in_as
from ..service.context import Service
from ..service.errors import UnauthenticatedError
from . import arithmetic, labels
from .links import Link
from .palette import OUTLINES, mark_of
from .wayfinding import is_api, ways_on

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def _with_code(text: str) -> Markup:
    """Our own descriptions mark code with backticks."""
    parts = text.split("`")
    return Markup().join(
        Markup("<code>%s</code>") % part if index % 2 else escape(part) for index, part in enumerate(parts)
    )


def _with_powers(text: str) -> Markup:
    parts = re.split(r"\^(\w+)", text)
    return Markup().join(Markup("<sup>%s</sup>") % part if index % 2 else part for index, part in enumerate(parts))


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    api=API, titles=labels.TITLES, columns=labels.COLUMNS, metrics=METRICS, mark_of=mark_of, outlines=OUTLINES
)
_templates.globals.update(
    (function.__name__, function)
    for function in (
        *(figure_text, series_title, change_text, size_text, source_text),
        *(labels.setting_of, labels.remarks_on, labels.atp_rule, labels.title_of),
        *(labels.facts_of, labels.caveats_on),
        *(arithmetic.bound_text, arithmetic.r_text, arithmetic.result_text, arithmetic.prime_rule),
        arithmetic.operand_text,
    )
)
_templates.globals.update(cycles_rule=arithmetic.CYCLES, run_time_rule=arithmetic.RUN_TIME)
_templates.filters.update(tool_versions=tool_versions, with_code=_with_code, when=lambda time: f"{time:%Y-%m-%d %H:%M}")
_templates.filters.update(powers=_with_powers)


def fill(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def render(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    link = Link(request.query_params.multi_items())
    service: Service = request.app.state.service
    # A page that says that the database is away must not fail on that too.
    signed_in = None
    with suppress(SQLAlchemyError):
        signed_in = signed_in_as(service, request)
    visitor = {
        "signed_in": signed_in,
        "needs_tokens": service.settings.require_tokens,
        "may_submit": may(signed_in, "submit") if signed_in else not service.settings.require_tokens,
        "sign_in_url": _sign_in_url(request),
    }
    page = fill(template, **{"path": request.url.path, "link": link, **visitor, **values})
    return HTMLResponse(page, status, {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"})


def _sign_in_url(request: Request) -> str:
    wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
    return f"/sign-in?{urlencode({'next': wanted})}"


async def error_page(request: Request, error: Exception, document: Response) -> Response:
    """A page in place of this problem document, unless a program has asked."""
    status, of_a_page = document.status_code, getattr(request.state, "is_page", False)
    lost = status in (404, 405) and not is_api(request.url.path)
    reads_pages = request.method in ("GET", "HEAD") or "text/html" in request.headers.get("accept", "")
    if not (of_a_page or (lost and reads_pages)):
        return document
    if isinstance(error, UnauthenticatedError):
        return RedirectResponse(_sign_in_url(request), 303)
    message = json.loads(bytes(document.body))["detail"]
    if isinstance(error, HTTPException) and lost:
        message = f"There is no page at {echo(request.url.path)}."
    elif isinstance(error, RequestValidationError):
        message = "\n".join(_mistake_in_address(item) for item in error.errors())
    shown = {"title": HTTPStatus(status).phrase, "message": message, **ways_on(request, status)}
    page = await run_in_threadpool(render, request, "error.html", status, **shown)
    page.headers.update({name: value for name in ("Allow", "Retry-After") if (value := document.headers.get(name))})
    return page


def _mistake_in_address(item: Any) -> str:
    name = item["loc"][-1]
    if item["type"] == "missing":
        return f"The address lacks {name}."
    # A pattern means nothing to a reader.
    reason = "" if item["type"] == "string_pattern_mismatch" else f" {item['msg']}."
    return f"In the address, {name} cannot be {echo(item.get('input'))}.{reason}"


@asynccontextmanager
async def errors_as_pages(app: FastAPI) -> AsyncIterator[None]:
    """A router's lifespan. It is how the service, which knows nothing of pages, gets `error_page`."""
    app.state.error_page = error_page
    yield


async def _mark_as_page(request: Request) -> None:
    request.state.is_page = True


def page_router(public: bool = False) -> APIRouter:
    """Its routes answer every error with a page, and send a reader who needs a token to sign in."""
    return APIRouter(dependencies=[Depends(_mark_as_page), *([] if public else [READ])])
