"""Signing in to the pages with a token, which a cookie then holds. Revoking the token ends the sign-in."""

import re
from urllib.parse import parse_qs

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from ...service.access.roles import SIGN_IN_COOKIE, may
from ...service.access.tokens import identify
from ...service.context import ServiceDep
from ..rendering import page_router, render

router = page_router(public=True)

_SIGNED_IN_S = 30 * 86_400


@router.get("/sign-in")
def sign_in_page(request: Request, next: str = "/") -> Response:
    return render(request, "sign_in.html", next=next, error=None)


@router.post("/sign-in")
async def sign_in(service: ServiceDep, request: Request) -> Response:
    form = parse_qs((await request.body()).decode(errors="replace"))
    token, wanted = form.get("token", [""])[0].strip(), form.get("next", ["/"])[0]
    caller = await run_in_threadpool(identify, service, token)
    if not caller or not may(caller, "read"):
        error = "A worker's token cannot read the pages." if caller else "This token is unknown, or has been revoked."
        status = 403 if caller else 401
        return await run_in_threadpool(render, request, "sign_in.html", status, next=wanted, error=error)
    # Only a path of this site: browsers read //host and /\host as another one.
    response = RedirectResponse(wanted if re.fullmatch(r"/(?![/\\])[!-~]*", wanted) else "/", 303)
    secure = request.url.scheme == "https"
    response.set_cookie(SIGN_IN_COOKIE, token, max_age=_SIGNED_IN_S, httponly=True, samesite="lax", secure=secure)
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(SIGN_IN_COOKIE)
    return response
