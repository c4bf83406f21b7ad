"""Making, listing and revoking tokens."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from ...jobs.api.answers import Page, Token
from ...jobs.basics.names import Word
from ..context import ServiceDep
from ..paging import PagingDep
from . import tokens
from .roles import ADMIN

router = APIRouter(tags=["tokens"], dependencies=[ADMIN])


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"name": "ci", "role": "submit"}]})

    name: Word = Field(description="Also the submitter, for fair shares.")
    role: tokens.Role


@router.post("/tokens", status_code=201)
def create_token(service: ServiceDep, wanted: TokenRequest) -> Token:
    """Makes a token. Its secret is in this answer and nowhere else."""
    with service.database.write() as session:
        return tokens.create_token(session, wanted.name, wanted.role)


@router.get("/tokens")
def list_tokens(service: ServiceDep, paging: PagingDep) -> Page[Token]:
    """Every token that was made here, without its secret."""
    with service.database.read() as session:
        return paging.of(tokens.list_tokens(session))


@router.delete("/tokens/{name}", status_code=204)
def revoke_token(service: ServiceDep, name: Word) -> None:
    """The token stops working at once, also where it was used to sign in."""
    with service.database.write() as session:
        tokens.revoke_token(session, name)
