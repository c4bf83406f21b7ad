"""One attempt at one task: fetch its inputs, run it under a renewed lease, and report how it ended."""

import logging
import re
import shutil
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ...client.connection import ApiError, UnavailableError
from ...client.worker import WorkerClient
from ...jobs.api.protocol import Heartbeat, Lease, Outcome
from ...jobs.stages.outcomes import Failure
from . import machine
from .runner import Runners
from .workspace import LicenceBusyError, StageError, StoppedError, Workspace, fresh_workspace

Result = TypeVar("Result")

_log = logging.getLogger(__name__)

# A cancelled task's tool dies one heartbeat after the cancel.
_HEARTBEAT_S = 2
_LONGEST_TITLE = 100
_LOG_PIECE = 256_000
_MOST_UNSENT = 16_000_000


class Attempt:
    def __init__(self, api: WorkerClient, toolkit: Runners, lease: Lease, keep_in: Path | None = None) -> None:
        self._api, self._toolkit, self._lease, self._keep_in = api, toolkit, lease, keep_in
        # Set when the lease is lost or the worker stops. Either kills the tool.
        self.stop = threading.Event()
        self._ended = threading.Event()
        self._unsent, self._sent = "", 0
        self._log_lock, self._send_lock = threading.Lock(), threading.Lock()

    def run(self, scratch: Path, memory_mb: int, disk_mb: int) -> str:
        """Returns how it ended, in a word or two."""
        threading.Thread(target=self._keep_lease, daemon=True).start()
        try:
            outcome = self._work(scratch, memory_mb=memory_mb, disk_mb=disk_mb)
            if outcome.failure and (problem := machine.scratch_problem(scratch)):
                # Its folder is gone by now, so it is not the task that fills the disk.
                self._write_log(f"{problem}\n")
                outcome = self._outcome()
            return self._report(outcome)
        except StoppedError:
            self._hand_back()
            return "stopped"
        except ApiError as error:
            _log.warning("The service refused an outcome: %s", error, extra={"task": self._lease.title})
            return "refused"
        finally:
            self._ended.set()

    def _outcome(self, **fields: Any) -> Outcome:
        """Without fields it hands the task back."""
        return Outcome(attempt=self._lease.attempt, claim=self._lease.claim, **fields)

    def _work(self, scratch: Path, **limits: int) -> Outcome:
        outcome, lease = self._outcome(), self._lease
        settings = {"time_limit_s": lease.time_limit_s, "untrusted": lease.untrusted, **limits}
        try:
            with fresh_workspace(scratch, stop=self.stop, log=self._write_log, **settings) as workspace:
                self._fetch(workspace)
                try:
                    self._run_stage(workspace, outcome)
                finally:
                    self._keep_folder(workspace)
                outcome.artifacts = self._upload(workspace)
                outcome.products = workspace.products if outcome.figures else []
        except (OSError, ApiError) as error:
            return self._fault(f"The worker could not handle the task's files: {error}")
        return outcome

    def _fetch(self, workspace: Workspace) -> None:
        for name, digest in self._lease.order.files.items():
            (path := workspace.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self._patiently(partial(self._api.download, digest, path))
        # Waiting for the service does not count against the tools' time limit.
        workspace.started = time.monotonic()

    def _run_stage(self, workspace: Workspace, outcome: Outcome) -> None:
        try:
            outcome.figures = self._toolkit.run(workspace, self._lease)
        except StageError as error:
            outcome.failure = error.failure
        except LicenceBusyError:
            outcome.licence_busy = True
        except (StoppedError, OSError):
            raise
        except Exception as error:
            _log.exception("A stage failed unexpectedly.", extra={"task": self._lease.title})
            outcome.failure = Failure(kind="tool", message=f"The tool's output could not be used: {error!r}"[:1000])
        outcome.commands, outcome.seconds = workspace.commands, round(time.monotonic() - workspace.started, 3)

    def _keep_folder(self, workspace: Workspace) -> None:
        """For `--keep`: leaves a copy of the stage's folder, with the commands that ran in it."""
        if self._keep_in is None:
            return
        lease = self._lease
        name = re.sub(r"[^A-Za-z0-9=.]+", "-", lease.title)[:_LONGEST_TITLE]
        folder = self._keep_in / f"{lease.task}.{lease.attempt}-{name}"
        try:
            workspace.write({"commands.txt": "".join(f"{command}\n" for command in workspace.commands)})
            shutil.copytree(workspace.folder, folder, symlinks=True, dirs_exist_ok=True)
            self._write_log(f"The folder is kept as {folder}\n")
        except (OSError, StageError) as error:
            self._write_log(f"The folder could not be kept: {error}\n")

    def _upload(self, workspace: Workspace) -> dict[str, str]:
        digests: dict[str, str] = {}
        for path in (workspace.folder / name for name in workspace.kept):
            try:
                # A confined tool may have left a link to a file that only we can read.
                if path.is_file() and path.resolve().is_relative_to(workspace.folder.resolve()):
                    digests[path.name] = self._patiently(partial(self._api.upload, path))
            except ApiError as error:
                if error.status != 413 or path.name in workspace.products:
                    raise
                self._write_log(f"{path.name} is not kept: {error}\n")
        return digests

    def _report(self, outcome: Outcome) -> str:
        while len(self._unsent) > _LOG_PIECE:
            self._patiently(self._beat)
        with self._log_lock:
            outcome.log_offset, outcome.log = self._sent, self._unsent
        try:
            self._patiently(lambda: self._api.finish(self._lease.task, outcome))
        except ApiError as error:
            if error.status not in (413, 422):
                raise
            refusal = self._fault(f"The service refused the outcome: {error}")
            self._patiently(lambda: self._api.finish(self._lease.task, refusal))
        ending = _ending(outcome)
        _log.info(ending, extra={"task": self._lease.title, "seconds": outcome.seconds})
        return ending

    def _fault(self, message: str) -> Outcome:
        return self._outcome(failure=Failure(kind="infrastructure", message=message[:1000]))

    def _hand_back(self) -> None:
        try:
            self._api.finish(self._lease.task, self._outcome())
        except (ApiError, UnavailableError):
            _log.info("stopped", extra={"task": self._lease.title})

    def _patiently(self, call: Callable[[], Result]) -> Result:
        """Outlasts any outage of the service: hours of work may hang on this one request."""
        pause_s = 0.1
        while True:
            try:
                return call()
            except UnavailableError:
                if self.stop.wait(pause_s):
                    raise StoppedError from None
                pause_s = min(2 * pause_s, 2)

    def _write_log(self, text: str) -> None:
        with self._log_lock:
            if len(self._unsent) < _MOST_UNSENT:
                self._unsent += text

    def _beat(self) -> None:
        with self._send_lock:
            piece = self._unsent[:_LOG_PIECE]
            beat = Heartbeat(attempt=self._lease.attempt, claim=self._lease.claim, log_offset=self._sent, log=piece)
            self._api.heartbeat(self._lease.task, beat)
            with self._log_lock:
                self._unsent, self._sent = self._unsent[len(piece) :], self._sent + len(piece)

    def _keep_lease(self) -> None:
        while not self._ended.wait(min(_HEARTBEAT_S, self._lease.lease_s / 6)):
            try:
                self._beat()
            except UnavailableError:
                # The tool runs on. The service lets no lease expire just after an outage of its own.
                continue
            except ApiError:
                self.stop.set()
                return


def _ending(outcome: Outcome) -> str:
    if outcome.failure:
        return outcome.failure.kind
    if outcome.figures:
        return "succeeded"
    return "licence busy" if outcome.licence_busy else "handed back"
