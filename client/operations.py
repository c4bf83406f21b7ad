"""Workers, tokens and the audit log."""

from collections.abc import Iterator
from datetime import datetime

from ..jobs.api.answers import AuditEntry, Token, Withdrawn, Worker
from .calls import Calls, path_of


class Operations(Calls):
    def workers(self) -> list[Worker]:
        return list(self._all(Worker, "/workers"))

    def drain_worker(self, worker_id: str) -> Worker:
        return self._one(Worker, "POST", path_of("workers", worker_id, "drain"))

    def withdraw(
        self, *, worker: str | None = None, token: str | None = None, since: datetime | None = None
    ) -> Withdrawn:
        """Takes back what the workers of this name or token have reported, and queues their jobs again."""
        wanted = {"worker": worker, "token": token, "since": since and since.astimezone().isoformat()}
        return self._one(Withdrawn, "POST", "/withdrawals", json=wanted)

    def tokens(self) -> list[Token]:
        return list(self._all(Token, "/tokens"))

    def create_token(self, name: str, role: str, **limits: int | None) -> Token:
        """The limits are the fields of `TokenLimits`."""
        wanted = {"name": name, "role": role} | ({"limits": limits} if limits else {})
        return self._one(Token, "POST", "/tokens", json=wanted)

    def limit_token(self, name: str, **limits: int | None) -> Token:
        """Changes the limits that are given. None lifts one."""
        return self._one(Token, "PATCH", path_of("tokens", name, "limits"), json=limits)

    def revoke_token(self, name: str) -> None:
        self._connection.request("DELETE", path_of("tokens", name))

    def audit(self, *, token: str = "") -> Iterator[AuditEntry]:
        """Newest first."""
        return self._all(AuditEntry, "/audit", {"token": token})
