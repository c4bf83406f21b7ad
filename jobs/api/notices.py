"""Where notices go, and what became of each, as the REST API has them."""

from datetime import datetime

from pydantic import BaseModel, Field

REGRESSION, RUN_FAILED, RUN_NOT_STARTED = EVENTS = ("regression", "run_failed", "run_not_started")
WEBHOOK, SLACK, EMAIL = "webhook", "slack", "email"
PENDING, DELIVERED, GIVEN_UP = "pending", "delivered", "failed"


class Channel(BaseModel):
    name: str
    kind: str = Field(description="`webhook`, `slack` or `email`.")
    server: str = Field(description="The scheme, host and port of its URL. The rest may be a secret.")
    events: list[str] = Field(description="Empty for every event.")
    sender: str | None
    recipients: list[str]
    created_at: datetime
    secret: str | None = Field(default=None, description="A signing key that the service made, given this once.")


class Delivery(BaseModel):
    id: str = Field(description="The same in every attempt, so that a receiver can tell a repeat.")
    channel: str
    event: str
    subject: str
    status: str = Field(description="`pending`, `delivered` or `failed`.")
    attempts: int
    error: str | None = Field(description="Why the last attempt failed.")
    created_at: datetime
    next_attempt_at: datetime | None
    finished_at: datetime | None
