"""The Celery configuration that the service and the workers share. Making it opens no connection.

Each toolchain has a queue of its name, with one message for each task that waits. A message names no task: whoever
gets it claims the best one of that toolchain from the service. So none that is lost or repeated can do harm.
"""

from typing import TYPE_CHECKING

from ..basics.problems import refused

if TYPE_CHECKING:
    from celery import Celery

RUN_TASK = "montbench.run"


def check_broker_url(url: str | None) -> None:
    # The value may hold a password, so it is not repeated.
    if not (url or "").startswith(("redis://", "rediss://")):
        allowed = "redis://:PASSWORD@HOST:PORT/0, or rediss:// for TLS"
        message = f"MONTBENCH_BROKER_URL is not a Redis URL. Allowed: {allowed}."
        raise refused("MONTBENCH_BROKER_URL", message, allowed=allowed)


def celery_app(broker_url: str | None) -> "Celery":
    # Most commands need no broker, and Celery is slow to import.
    from celery import Celery

    if broker_url:
        check_broker_url(broker_url)
    app = Celery("montbench", broker=broker_url, set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        # A busy worker holds no message back. Late acknowledgement would do that too, but ends a worker that finishes
        # a task after Redis has restarted.
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1,
        # A run needs only the service, and may outlast any outage of Redis.
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 5, "socket_timeout": 30, "socket_keepalive": True},
    )
    return app
