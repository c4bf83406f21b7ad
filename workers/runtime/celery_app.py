"""Runs a worker under Celery. Each message has it claim one attempt from the service, and run it."""

import contextlib
import logging
import os
import threading
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import click
from celery import Celery, bootsteps, signals
from celery.worker import state

from ...client.connection import ApiError, Connection, UnavailableError
from ...jobs.api.broker import RUN_TASK, celery_app, check_broker_url
from ...jobs.basics.problems import InvalidInputError, not_one_of, refused
from . import machine
from .options import DEFAULT_DISK_MB, HELP, read_options
from .runner import Runners
from .worker import Worker

_log = logging.getLogger(__name__)

# A message may be for a task that another worker must run. Waiting keeps this one from eating all such messages.
_WAIT_S = 0.5
_MEGABYTES = click.IntRange(1, 2**30)
_OPTIONS = {
    "name": {},
    "memory_mb": {"type": _MEGABYTES},
    "disk_mb": {"type": _MEGABYTES, "default": DEFAULT_DISK_MB},
    "label": {"multiple": True, "metavar": "NAME=VALUE"},
    "part": {"multiple": True, "metavar": "DEVICE"},
    "boards": {"type": click.Path(path_type=Path), "metavar": "FILE"},
}


def worker_app(toolkit_for: Callable[[Path | None], Runners]) -> Celery:
    """`toolkit_for` takes the file of the attached boards. It is called only by `celery worker`."""
    app: Any = celery_app(None)
    app.conf.broker_url = os.environ.get("MONTBENCH_BROKER_URL") or None
    app.set_default()
    for name, settings in _OPTIONS.items():
        app.user_options["worker"].add(click.Option([f"--{name.replace('_', '-')}"], help=HELP[name], **settings))
    app.steps["worker"].add(type("Membership", (_Membership,), {"toolkit_for": staticmethod(toolkit_for)}))

    @signals.celeryd_init.connect(weak=False)
    def note_options(options: dict[str, Any], **_: object) -> None:
        # A step does not get all of them.
        app.given = options

    @signals.worker_init.connect(weak=False)
    def fit_the_machine(sender: Any, **_: object) -> None:
        # Celery would count the host's cores, whatever a container's limits are.
        if not app.given["concurrency"]:
            sender.concurrency = machine.default_slots(app.given["memory_mb"] or machine.memory_mb())

    @app.task(name=RUN_TASK, shared=False)
    def run(toolchain: str) -> str:
        return app.member.run_one(_WAIT_S, toolchain) or "There was nothing that this worker could take."

    return app


class _Membership(bootsteps.StartStopStep):
    """Joins the service before the pool's processes are forked, so that they all work as one worker."""

    toolkit_for: Callable[[Path | None], Runners]

    def __init__(self, parent: Any, **_: object) -> None:
        self._stack = contextlib.ExitStack()
        try:
            self._worker = parent.app.member = self._joined(parent, parent.app.given)
        except (InvalidInputError, UnavailableError, ApiError) as error:
            raise click.ClickException(str(error)) from None
        signals.worker_process_init.connect(self._in_new_process)
        signals.worker_shutdown.connect(self._leave)
        threading.Thread(target=self._end_when_drained, daemon=True).start()

    def terminate(self, parent: Any) -> None:
        """A cold shutdown, which kills the tools. Signing off hands their tasks back."""
        self._leave()

    def _joined(self, parent: Any, given: dict[str, Any]) -> Worker:
        check_broker_url(parent.app.conf.broker_url)
        if not os.environ.get("MONTBENCH_SERVER"):
            raise refused("MONTBENCH_SERVER", "Set MONTBENCH_SERVER to the URL of the service, and MONTBENCH_TOKEN.")
        toolkit, queues = self.toolkit_for(given["boards"]), parent.app.amqp.queues
        _select_queues(queues, toolkit, given["queues"], given["exclude_queues"] or ())
        slots = max(given["autoscale"]) if given["autoscale"] else parent.concurrency
        options = read_options(
            given["name"], slots, given["memory_mb"], given["disk_mb"], given["label"], given["part"]
        )
        worker = Worker(_connection(), options, toolkit)
        # `celery control add_consumer` and `cancel_consumer` change them.
        worker.offered = lambda: list(queues.consume_from)
        toolkit.prepare(click.echo)
        worker.join(self._stack)
        return worker

    def _in_new_process(self, **_: object) -> None:
        self._worker.reconnect(_connection())

    def _leave(self, **_: object) -> None:
        self._stack.close()

    def _end_when_drained(self) -> None:
        self._worker.draining.wait()
        if self._worker.refusal:
            _log.error("The service has turned this worker away: %s", self._worker.refusal)
            state.should_terminate = 1
        else:
            state.should_stop = 0


def _connection() -> Connection:
    return Connection(os.environ["MONTBENCH_SERVER"])


def _select_queues(queues: Any, toolkit: Runners, chosen: list[str] | None, excluded: Collection[str]) -> None:
    """Without -Q, those of all the toolchains that this machine has."""
    own = list(dict.fromkeys(identity.toolchain for identity in toolkit.identities))
    if not chosen:
        queues.select([name for name in own if name not in excluded])
    for name in queues.consume_from:
        if name in toolkit.lacking:
            raise refused("-Q", f"This machine cannot serve the queue {name}. {toolkit.lacking[name]}")
        if name not in own:
            raise not_one_of("-Q", name, own, "is no toolchain of this machine")
