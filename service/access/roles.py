"""The role that a route asks for. The OpenAPI document shows it as the scope of the route's security scheme."""

from typing import Annotated

from fastapi import Depends, Request, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer, SecurityScopes

from ..context import Service, ServiceDep
from ..errors import ForbiddenError, UnauthenticatedError
from .tokens import Caller, built_in_caller, identify, stored_caller

SIGN_IN_COOKIE = "montbench_token"

_GRANTS = {
    "read": {"read"},
    "submit": {"read", "submit"},
    "worker": {"worker"},
    "admin": {"read", "submit", "worker", "admin"},
}
_bearer = HTTPBearer(scheme_name="token", auto_error=False, description="Roles: read, submit, worker and admin.")


def may(caller: Caller, role: str) -> bool:
    return role in _GRANTS[caller.role]


def signed_in_as(service: Service, request: Request) -> Caller | None:
    """Whose sign-in the request carries, if that is still valid. It may read the database."""
    if not hasattr(request.state, "signed_in"):
        cookie = request.cookies.get(SIGN_IN_COOKIE)
        request.state.signed_in = identify(service, cookie) if cookie else None
    return request.state.signed_in


async def _authorise(
    service: ServiceDep,
    request: Request,
    needed: SecurityScopes,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Caller:
    (role,) = needed.scopes
    settings = service.settings
    # The sign-in cookie submits only for our own pages: the gate has refused any other origin. It never administers.
    from_our_page = role == "submit" and "origin" in request.headers and request.method not in ("GET", "HEAD")
    cookie = request.cookies.get(SIGN_IN_COOKIE) if role == "read" or from_our_page else None
    secret = bearer.credentials if bearer else cookie
    caller = None
    if secret:
        caller = built_in_caller(service, secret) or await run_in_threadpool(stored_caller, service, secret)
    request.state.signed_in = None if bearer else caller
    if caller is None:
        if bearer:
            raise UnauthenticatedError("The token is unknown or has been revoked.")
        if not settings.require_tokens:
            caller = Caller("local", "admin")
        elif settings.anonymous_read and role == "read":
            caller = Caller("anonymous", "read")
        else:
            raise UnauthenticatedError(
                "This needs a token: send `Authorization: Bearer TOKEN`, or set MONTBENCH_TOKEN."
            )
    # For the audit log.
    request.state.caller, request.state.needed_role = caller, role
    if not may(caller, role):
        raise ForbiddenError(f"This needs the role {role}, and the token {caller.name} has the role {caller.role}.")
    if role == "submit":
        await request.app.state.guard_branches(service, caller, request)
    return caller


READ, SUBMIT, WORKER, ADMIN = (Security(_authorise, scopes=[role]) for role in _GRANTS)
Submitter = Annotated[Caller, SUBMIT]
WorkerToken = Annotated[Caller, WORKER]
