"""The worker's side of the protocol. Every call may be repeated after an `UnavailableError`."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from ..jobs.api.protocol import Claim, Heartbeat, Offer, Outcome, Presence, WorkerInfo
from .connection import Connection

# A heartbeat that hangs must give way to the next one well within the lease.
_HEARTBEAT_TIMEOUT_S = 10
_SMALL_FILE, _MOST_SMALL_FILES = 64_000, 500


class WorkerClient:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # Most sources are the same shared cells in every task.
        self._small_files: dict[str, bytes] = {}

    def announce(self, worker_id: str, info: WorkerInfo) -> Presence:
        return Presence.model_validate_json(self._send("PUT", f"/workers/{worker_id}", info, _HEARTBEAT_TIMEOUT_S))

    def sign_off(self, worker_id: str, hand_back: bool = False) -> None:
        self._connection.request(
            "DELETE", f"/workers/{worker_id}", params={"hand_back": hand_back}, timeout=_HEARTBEAT_TIMEOUT_S
        )

    def claim(self, worker_id: str, claim: Claim) -> Offer:
        return Offer.model_validate_json(self._send("POST", f"/workers/{worker_id}/claims", claim, claim.wait_s + 30))

    def heartbeat(self, task: int, beat: Heartbeat) -> None:
        self._send("POST", f"/tasks/{task}/heartbeat", beat, _HEARTBEAT_TIMEOUT_S)

    def finish(self, task: int, outcome: Outcome) -> None:
        self._send("POST", f"/tasks/{task}/finish", outcome, 60)

    def upload(self, path: Path) -> str:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(0)
            self._connection.request("PUT", f"/files/{digest}", content=file)
        return digest

    def download(self, digest: str, path: Path) -> None:
        if (content := self._small_files.get(digest)) is not None:
            path.write_bytes(content)
            return
        checksum = hashlib.sha256()
        with self._connection.stream("GET", f"/files/{digest}") as response, path.open("wb") as file:
            for piece in response.iter_bytes():
                checksum.update(piece)
                file.write(piece)
        if checksum.hexdigest() != digest:
            raise OSError(f"The service's copy of the file {digest} is damaged: its SHA-256 is {checksum.hexdigest()}.")
        if path.stat().st_size < _SMALL_FILE:
            if len(self._small_files) > _MOST_SMALL_FILES:
                self._small_files.clear()
            self._small_files[digest] = path.read_bytes()

    def _send(self, method: str, path: str, body: BaseModel, timeout: float) -> bytes:
        options = {"content": body.model_dump_json(), "headers": {"Content-Type": "application/json"}}
        return self._connection.request(method, path, timeout=timeout, **options).content
