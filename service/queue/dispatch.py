"""Keeps each of Celery's queues as long as its toolchain's backlog in the database.

That one rule sends new work, sends again what Redis has lost, and takes back the messages of cancelled jobs.
"""

from typing import Any

from sqlalchemy import func, select

from ...jobs.api.broker import RUN_TASK, celery_app
from ..context import Service
from ..database.connection import serialise
from ..database.tables import RouteRow, TaskRow
from ..errors import ServiceError
from .route_index import index_of, is_queued

# However fast work arrives, the queues are brought up to date at most this often.
PAUSE_S = 0.1
LONGEST_QUEUE = 10_000
_MOST_AT_ONCE = 200
_LOOK_S = 1

_BACKLOG = (
    select(RouteRow.toolchain, func.count())
    .join(TaskRow, TaskRow.route_key == RouteRow.key)
    .where(is_queued())
    .group_by(RouteRow.toolchain)
)


class Dispatcher:
    def __init__(self, service: Service, broker_url: str) -> None:
        self._service = service
        self._celery: Any = celery_app(broker_url)
        self._connection: Any = None

    def tick(self) -> None:
        wakeups = self._service.wakeups
        if wakeups.broker_reachable is not None:
            wakeups.rung.wait(_LOOK_S)
        wakeups.rung.clear()
        if wakeups.closed:
            return
        with self._service.database.read() as session:
            # Two API processes would each send all that is lacking.
            serialise(session, "dispatch")
            backlog = dict.fromkeys(index_of(self._service).toolchains(session), 0)
            backlog.update(session.execute(_BACKLOG).all())
            try:
                self._match(backlog)
            except Exception as error:
                wakeups.broker_reachable = False
                self._disconnect()
                raise ServiceError(f"Redis cannot be reached, so Celery's workers get no work: {error}") from None
        wakeups.broker_reachable = True

    def _match(self, backlog: dict[str, int]) -> None:
        if self._connection is None:
            self._connection = self._celery.connection_for_write()
            self._connection.ensure_connection(max_retries=0)
        channel = self._connection.default_channel
        channel.client.ping()
        for toolchain, count in backlog.items():
            queue = self._celery.amqp.queues[toolchain].bind(channel)
            lacking = min(count, LONGEST_QUEUE) - queue.queue_declare().message_count
            for _ in range(min(lacking, _MOST_AT_ONCE)):
                self._celery.send_task(RUN_TASK, [toolchain], queue=toolchain, connection=self._connection, retry=False)
            for _ in range(min(-lacking, _MOST_AT_ONCE)):
                queue.get(no_ack=True)
            if abs(lacking) > _MOST_AT_ONCE:
                self._service.wakeups.rung.set()

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.collect()
