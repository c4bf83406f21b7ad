"""The run loop. Each slot claims a task, runs it, and claims again; when there is none it waits to be woken."""

import contextlib
import logging
import queue
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from uuid import uuid4

from ...client.connection import ApiError, Connection, UnavailableError
from ...client.worker import WorkerClient
from ...jobs.api.protocol import PROTOCOL, Claim, Lease, WorkerInfo
from ...jobs.stages.outcomes import METHOD
from . import machine
from .attempt import Attempt
from .runner import Runners

_log = logging.getLogger(__name__)

_LONG_POLL_S = 25


@dataclass(frozen=True)
class WorkerOptions:
    name: str = field(default_factory=machine.host_name)
    slots: int | None = None
    memory_mb: int | None = None
    labels: dict[str, str] = field(default_factory=dict)
    parts: tuple[str, ...] = ()
    # Otherwise an idle slot sleeps until `wake`, or for one lease period in case a wake-up was lost.
    long_polling: bool = True
    # Where the folder of each stage that runs is left.
    keep_in: Path | None = None


class Worker:
    """Entering announces it, and `start` sets it to work. Leaving kills its tools and hands their tasks back."""

    def __init__(self, connection: Connection, options: WorkerOptions, toolkit: Runners) -> None:
        memory_mb = options.memory_mb or machine.memory_mb()
        slots = options.slots or machine.default_slots(memory_mb)
        self.id = uuid4().hex[:16]
        self.info = WorkerInfo(
            name=options.name,
            protocol=PROTOCOL,
            method=METHOD,
            identities=toolkit.identities,
            parts=list(options.parts),
            boards=toolkit.boards,
            labels=options.labels,
            slots=slots,
            memory_mb=max(1, memory_mb // slots),
        )
        self._api, self._toolkit, self._long_polling = WorkerClient(connection), toolkit, options.long_polling
        self._keep_in = options.keep_in
        self._lease_s = 30.0
        self._bell: queue.Queue[None] = queue.Queue(maxsize=1)
        self._draining, self._stopping = threading.Event(), threading.Event()
        self._attempts: set[Attempt] = set()
        self._slots: list[threading.Thread] = []
        self._resources = contextlib.ExitStack()
        self._refusal: ApiError | None = None
        self._unreachable = False

    def __enter__(self) -> Self:
        self._announce()
        threading.Thread(target=self._stay_present, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        with contextlib.suppress(ApiError, UnavailableError):
            self._api.sign_off(self.id)
        # Time to kill the tools and hand their tasks back. A slot that is stuck in a request is not waited for.
        deadline = time.monotonic() + 5
        for slot in self._slots:
            slot.join(timeout=max(0, deadline - time.monotonic()))
        self._resources.close()

    @property
    def started(self) -> bool:
        return bool(self._slots)

    def start(self) -> None:
        scratch = self._resources.enter_context(machine.scratch_folder())
        for _ in range(self.info.slots):
            self._slots.append(threading.Thread(target=self._work, args=[scratch], daemon=True))
            self._slots[-1].start()

    def wake(self) -> None:
        """Has one idle slot make one claim."""
        with contextlib.suppress(queue.Full):
            self._bell.put_nowait(None)

    def wait(self) -> None:
        """Returns once the worker has been drained. Raises `ApiError` if the service has turned it away."""
        while any(slot.is_alive() for slot in self._slots) and not self._stopping.wait(0.2):
            pass
        if self._refusal:
            raise self._refusal

    def _stop(self) -> None:
        self._stopping.set()
        self._drain()
        for attempt in list(self._attempts):
            attempt.stop.set()

    def _drain(self) -> None:
        self._draining.set()
        self.wake()

    def _announce(self) -> None:
        presence = self._api.announce(self.id, self.info)
        self._lease_s = presence.lease_s
        if presence.drain:
            self._drain()

    def _stay_present(self) -> None:
        while not self._stopping.wait(self._lease_s / 3):
            try:
                self._announce()
                self._note_reachable(None)
            except UnavailableError as error:
                self._note_reachable(error)
            except ApiError as error:
                self._refusal = error
                self._stop()

    def _work(self, scratch: Path) -> None:
        while not self._draining.is_set():
            try:
                if lease := self._claim():
                    # There may be more, for the other slots.
                    self.wake()
                    self._run(lease, scratch)
                elif not self._long_polling:
                    with contextlib.suppress(queue.Empty):
                        self._bell.get(timeout=self._lease_s)
            except Exception:
                _log.exception("A slot met an error, and goes on.")
                self._draining.wait(self._lease_s / 3)
        self.wake()

    def _claim(self) -> Lease | None:
        # One key for all the tries, so that a lease whose answer was lost is handed out again.
        claim = Claim(key=uuid4().hex, wait_s=_LONG_POLL_S if self._long_polling else 0)
        while not self._draining.is_set():
            try:
                offer = self._api.claim(self.id, claim)
            except (UnavailableError, ApiError) as error:
                # A refusal is for the next announcement to judge: the service may only have forgotten this worker.
                self._note_reachable(error)
                self._draining.wait(min(1, self._lease_s / 6))
                continue
            if offer.drain:
                self._drain()
            return offer.lease
        return None

    def _run(self, lease: Lease, scratch: Path) -> None:
        attempt = Attempt(self._api, self._toolkit, lease, self._keep_in)
        self._attempts.add(attempt)
        if self._stopping.is_set():
            attempt.stop.set()
        try:
            attempt.run(scratch, self.info.memory_mb)
        finally:
            self._attempts.discard(attempt)

    def _note_reachable(self, error: Exception | None) -> None:
        if error and not self._unreachable and not self._stopping.is_set():
            _log.warning("Waiting for the service: %s", error)
        self._unreachable = error is not None
