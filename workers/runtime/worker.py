"""A worker: it stays announced, and claims and runs tasks, in slots of its own or whenever Celery tells it to."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Collection
from typing import Self
from uuid import uuid4

from ...client.connection import ApiError, Connection, UnavailableError
from ...client.worker import WorkerClient
from ...jobs.api.protocol import PROTOCOL, Claim, Lease, WorkerInfo
from ...jobs.stages.outcomes import METHOD
from . import machine
from .attempt import Attempt
from .options import WorkerOptions
from .runner import Runners

_log = logging.getLogger(__name__)

_LONG_POLL_S = 25
# A worker may well start before its service does.
_START_PATIENCE_S = 20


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
            lacking={name: reason[:1000] for name, reason in toolkit.lacking.items()},
        )
        # The toolchains that it announces, if not all that it has.
        self.offered: Callable[[], Collection[str]] | None = None
        self.draining, self._stopping = threading.Event(), threading.Event()
        # Why the service has turned it away.
        self.refusal: ApiError | None = None
        self._api, self._toolkit, self._options = WorkerClient(connection), toolkit, options
        self._lease_s = 30.0
        self._attempts: set[Attempt] = set()
        self._attempt_ended = threading.Condition()
        self._slots: list[threading.Thread] = []
        self._resources = contextlib.ExitStack()
        self._scratch = machine.temporary_folder()
        self._unreachable = False

    def __enter__(self) -> Self:
        self._announce()
        self._scratch = self._resources.enter_context(machine.scratch_folder())
        threading.Thread(target=self._stay_present, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        with contextlib.suppress(ApiError, UnavailableError):
            self._api.sign_off(self.id, hand_back=not self._slots)
        # Time to kill the tools and hand their tasks back. A slot that is stuck in a request is not waited for.
        deadline = time.monotonic() + 5
        for slot in self._slots:
            slot.join(timeout=max(0, deadline - time.monotonic()))
        self._resources.close()

    def join(self, stack: contextlib.ExitStack) -> None:
        """Enters it, waiting a while for a service that is not there yet."""
        deadline = time.monotonic() + _START_PATIENCE_S
        while True:
            try:
                stack.enter_context(self)
                return self._note_reachable(None)
            except UnavailableError as error:
                if time.monotonic() > deadline:
                    raise
                self._note_reachable(error)
                time.sleep(0.5)

    def reconnect(self, connection: Connection) -> None:
        """For a forked process, which must not share its parent's sockets."""
        self._api = WorkerClient(connection)

    @property
    def started(self) -> bool:
        return bool(self._slots)

    def start(self) -> None:
        for _ in range(self.info.slots):
            self._slots.append(threading.Thread(target=self._work, daemon=True))
            self._slots[-1].start()

    def wait(self) -> None:
        """Returns once the worker has been drained. Raises `ApiError` if the service has turned it away."""
        while any(slot.is_alive() for slot in self._slots) and not self._stopping.wait(0.2):
            pass
        if self.refusal:
            raise self.refusal

    def run_one(self, wait_s: float, toolchain: str | None = None) -> str | None:
        """Claims a task, waiting this long for one, and runs it. Returns its title and how it ended."""
        if self._check_health():
            self.draining.wait(min(1, self._lease_s / 6))
            return None
        if not (lease := self._claim(Claim(key=uuid4().hex, wait_s=wait_s, toolchain=toolchain))):
            return None
        attempt = Attempt(self._api, self._toolkit, lease, self._options.keep_in)
        self._attempts.add(attempt)
        if self._stopping.is_set():
            attempt.stop.set()
        try:
            return f"{lease.title}: {attempt.run(self._scratch, self.info.memory_mb, self._options.disk_mb)}"
        finally:
            with self._attempt_ended:
                self._attempts.discard(attempt)
                self._attempt_ended.notify_all()

    def wait_until_idle(self, longest_s: float) -> bool:
        """Waits until no slot has a task, but at most so long. Returns whether any had one to begin with."""
        with self._attempt_ended:
            was_busy = bool(self._attempts)
            self._attempt_ended.wait_for(lambda: not self._attempts, longest_s)
        return was_busy

    def _stop(self) -> None:
        self._stopping.set()
        self.draining.set()
        for attempt in list(self._attempts):
            attempt.stop.set()

    def _check_health(self) -> str | None:
        """Why this machine can run nothing now. A change is announced at once."""
        problem = machine.scratch_problem(self._scratch)
        if bool(problem) != bool(self.info.problem):
            _log.warning(f"Taking no work. {problem}" if problem else "Taking work again.")
            with contextlib.suppress(ApiError, UnavailableError):
                self._announce()
        return problem

    def _announce(self) -> None:
        problem = machine.scratch_problem(self._scratch)
        self.info.problem = problem and problem[:1000]
        offered = self.offered and self.offered()
        identities = [one for one in self.info.identities if offered is None or one.toolchain in offered]
        presence = self._api.announce(self.id, self.info.model_copy(update={"identities": identities}))
        self._lease_s = presence.lease_s
        if presence.drain:
            self.draining.set()

    def _stay_present(self) -> None:
        while not self._stopping.wait(self._lease_s / 3):
            try:
                self._announce()
                self._note_reachable(None)
            except UnavailableError as error:
                self._note_reachable(error)
            except ApiError as error:
                self.refusal = error
                self._stop()

    def _work(self) -> None:
        while not self.draining.is_set():
            try:
                self.run_one(_LONG_POLL_S)
            except Exception:
                _log.exception("A slot met an error, and goes on.")
                self.draining.wait(self._lease_s / 3)

    def _claim(self, claim: Claim) -> Lease | None:
        """All tries have one key, so that a lease whose answer was lost is handed out again."""
        while not self.draining.is_set():
            try:
                offer = self._api.claim(self.id, claim)
            except (UnavailableError, ApiError) as error:
                self._note_reachable(error)
                self.draining.wait(min(1, self._lease_s / 6))
                # A refusal is for the next announcement to judge: the service may only have forgotten this worker.
                if isinstance(error, ApiError):
                    return None
                continue
            if offer.drain:
                self.draining.set()
            return offer.lease
        return None

    def _note_reachable(self, error: Exception | None) -> None:
        if error and not self._unreachable and not self._stopping.is_set():
            _log.warning("Waiting for the service: %s", error)
        self._unreachable = error is not None
