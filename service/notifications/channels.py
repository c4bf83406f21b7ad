"""Makes and shows channels."""

import base64
import re
import secrets
from typing import Literal
from urllib.parse import urlsplit

import httpx
from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy.orm import Session

from ...jobs.api.notices import EMAIL, EVENTS, Channel, Delivery
from ...jobs.basics.names import Word
from ...jobs.basics.problems import InvalidInputError, Problem, invalid, not_one_of
from ..database.connection import now, serialise
from ..database.tables import moment
from ..errors import ConflictError, existing
from .sending import KEY_PREFIX
from .tables import ChannelRow, DeliveryRow

_ADDRESS = re.compile(r"[A-Za-z0-9._%+'-]{1,64}@[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63}){0,8}")


class ChannelRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"name": "team", "kind": "slack", "url": "https://…"}]}
    )

    name: Word
    kind: Literal["webhook", "slack", "email"]
    url: str = Field(description="For mail, the server: `smtp://` or `smtps://`, with `USER:PASSWORD@` if needed.")
    events: list[str] = Field(default=[], description="Of `regression`, `run_failed`, `run_not_started`; else all.")
    sender: str | None = None
    recipients: list[str] = Field(default=[], max_length=100)


def create(session: Session, wanted: ChannelRequest) -> Channel:
    _check_url(wanted.url, ("smtp", "smtps") if wanted.kind == EMAIL else ("https", "http"))
    _check_addresses(wanted)
    for event in wanted.events:
        if event not in EVENTS:
            raise not_one_of("events", event, EVENTS, "is not known")
    serialise(session, "channels")
    if session.get(ChannelRow, wanted.name):
        raise ConflictError(f"There is a channel {wanted.name} already. Remove it first.")
    secret = None if wanted.kind == EMAIL else KEY_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    session.add(row := ChannelRow(**wanted.model_dump(), secret=secret, created_at=now(session)))
    return channel_view(row).model_copy(update={"secret": secret})


def _check_url(url: str, schemes: tuple[str, str]) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in schemes and parts.hostname and parts.port != 0 and httpx.URL(url).host
    except (ValueError, httpx.InvalidURL):
        usable = False
    if not usable or len(url) > 2000 or not url.isprintable() or " " in url:
        # The value may hold a secret, so it is not repeated.
        allowed = f"a URL that starts with {schemes[0]}:// or {schemes[1]}://, with special characters percent-encoded"
        raise InvalidInputError(Problem(field="url", message=f"url: this is not {allowed}.", allowed=allowed))


def _check_addresses(wanted: ChannelRequest) -> None:
    senders = [wanted.sender] if wanted.sender else []
    for field, addresses in (("sender", senders), ("recipients", wanted.recipients)):
        if bool(addresses) != (wanted.kind == EMAIL):
            reason = "this is only for e-mail" if addresses else "e-mail needs this"
            raise InvalidInputError(Problem(field=field, message=f"{field}: {reason}."))
        for address in addresses:
            if not _ADDRESS.fullmatch(address):
                raise invalid(field, address, "is not an e-mail address", "a plain address, without a name")


def find(session: Session, name: str) -> ChannelRow:
    return existing(session.get(ChannelRow, name), f"channel {name}")


def channel_view(row: ChannelRow) -> Channel:
    url = urlsplit(row.url)
    return Channel(
        name=row.name,
        kind=row.kind,
        server=f"{url.scheme}://{url.netloc.rpartition('@')[2]}",
        events=row.events,
        sender=row.sender,
        recipients=row.recipients,
        created_at=moment(row.created_at),
    )


def delivery_view(row: DeliveryRow) -> Delivery:
    times = {"created_at": row.created_at, "next_attempt_at": row.due_at, "finished_at": row.finished_at}
    plain = {name: getattr(row, name) for name in Delivery.model_fields if name not in times}
    return Delivery.model_validate(plain | {name: seconds and moment(seconds) for name, seconds in times.items()})
