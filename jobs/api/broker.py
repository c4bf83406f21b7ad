"""The Celery configuration that the service and the workers share. Making it opens no connection."""

from typing import TYPE_CHECKING

from ..basics.problems import refused
from .protocol import WAKE_QUEUE

if TYPE_CHECKING:
    from celery import Celery


def celery_app(broker_url: str) -> "Celery":
    # Most commands need no broker, and Celery is slow to import.
    from celery import Celery
    from kombu.common import Broadcast

    if not broker_url.startswith(("redis://", "rediss://")):
        allowed = "redis://:PASSWORD@HOST:PORT/0, or rediss:// for TLS"
        message = f"MONTBENCH_BROKER_URL is not a Redis URL. Allowed: {allowed}."
        raise refused("MONTBENCH_BROKER_URL", message, allowed=allowed)
    app = Celery("montbench", broker=broker_url, set_as_current=False)
    app.conf.update(
        # Every worker hears every wake-up, since only a claim can tell which of them may take the work.
        task_queues=[Broadcast(WAKE_QUEUE)],
        task_default_queue=WAKE_QUEUE,
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_connect_timeout": 5, "socket_keepalive": True},
    )
    return app
