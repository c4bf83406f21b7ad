"""Tokens with their limits, and the audit log."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from ...jobs.api.answers import AuditEntry, Page, Token, TokenLimits
from ...jobs.basics.names import Word
from ..bodies import DocumentRoute
from ..context import ServiceDep
from ..paging import PagingDep
from . import audit, tokens
from .roles import ADMIN

router = APIRouter(tags=["tokens"], dependencies=[ADMIN], route_class=DocumentRoute)


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"name": "ci", "role": "submit"}]})

    name: Word = Field(description="Also the submitter, for fair shares.")
    role: tokens.Role
    limits: TokenLimits = TokenLimits()


@router.post("/tokens", status_code=201)
def create_token(service: ServiceDep, request: Request, wanted: TokenRequest) -> Token:
    """Makes a token. Its secret is in this answer and nowhere else."""
    audit.about(request, wanted.model_dump_json(exclude_defaults=True))
    with service.database.write() as session:
        return tokens.create_token(session, wanted.name, wanted.role, wanted.limits)


@router.get("/tokens")
def list_tokens(service: ServiceDep, paging: PagingDep) -> Page[Token]:
    """Every token that was made here, without its secret."""
    with service.database.read() as session:
        return paging.of(tokens.list_tokens(session))


@router.patch("/tokens/{name}/limits")
def limit_token(service: ServiceDep, request: Request, name: Word, changes: TokenLimits) -> Token:
    """Changes the limits that are given. Null lifts one."""
    audit.about(request, changes.model_dump_json(exclude_unset=True))
    with service.database.write() as session:
        return tokens.change_limits(session, name, changes)


@router.delete("/tokens/{name}", status_code=204)
def revoke_token(service: ServiceDep, name: Word) -> None:
    """The token stops working at once, also where it was used to sign in."""
    with service.database.write() as session:
        tokens.revoke_token(session, name)


@router.get("/audit")
def list_audit_entries(service: ServiceDep, paging: PagingDep, token: str = "") -> Page[AuditEntry]:
    """Who changed what, or was refused, newest first."""
    return audit.entries(service, token, paging)
