"""The figures that `/metrics` gives."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ...jobs.stages.state import STATUSES
from ..context import Service
from ..database.connection import now
from ..database.tables import JobRow, TaskRow
from ..fleet.registry import listed_workers
from ..queue.leases import running_by_toolchain
from ..queue.waiting import backlog


class QueueCollector(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterable[Metric]:
        with self._service.database.read() as session:
            yield from self._work(session)
            yield from self._fleet(session)
        yield GaugeMetricFamily("montbench_disk_free_bytes", "Room for artifacts.", self._service.free_mb() * 2**20)
        yield GaugeMetricFamily("montbench_database_bytes", "The database's size.", self._service.room.size_bytes())
        if self._service.settings.broker_url:
            reachable = bool(self._service.wakeups.broker_reachable)
            yield GaugeMetricFamily("montbench_broker_up", "Whether Redis can be reached.", reachable)

    def _work(self, session: Session) -> Iterator[Metric]:
        jobs = session.execute(select(JobRow.status, func.count()).group_by(JobRow.status)).all()
        yield _gauge("jobs", "Jobs by status.", "status", dict.fromkeys(STATUSES, 0) | dict(jobs))
        queued, unserved = Counter[str](), 0
        for toolchain, count, reason in backlog(session, self._service):
            queued[toolchain] += count
            unserved += count if reason else 0
        yield _gauge("tasks_queued", "Tasks that wait for a worker.", "toolchain", queued)
        yield _gauge("tasks_running", "Tasks under a lease.", "toolchain", running_by_toolchain(session))
        yield GaugeMetricFamily("montbench_tasks_unserved", "Queued tasks that no online worker can take.", unserved)
        oldest = session.scalar(select(func.min(JobRow.created_at)).where(JobRow.finished_at.is_(None)))
        age = now(session) - oldest if oldest else 0
        yield GaugeMetricFamily("montbench_oldest_job_seconds", "The age of the oldest unfinished job.", age)
        faults, hits = session.execute(select(func.sum(TaskRow.faults), func.count(TaskRow.cached_from))).one()
        yield CounterMetricFamily("montbench_faults", "Attempts lost to infrastructure.", float(faults or 0))
        yield CounterMetricFamily("montbench_cache_hits", "Stages taken from the cache.", hits)

    def _fleet(self, session: Session) -> Iterator[Metric]:
        workers = listed_workers(session, self._service.settings)
        counts = dict.fromkeys(("online", "failing", "draining", "offline"), 0) | Counter(
            worker.status for worker in workers
        )
        yield _gauge("workers", "Workers by status.", "status", counts)
        slots = sum(worker.slots for worker in workers if worker.status == "online")
        yield GaugeMetricFamily("montbench_worker_slots", "Tasks that the online workers can run at once.", slots)
        faults = CounterMetricFamily("montbench_worker_faults", "Faults by worker.", labels=["worker", "id"])
        for worker in workers:
            faults.add_metric([worker.name, worker.id], worker.faults)
        yield faults


def _gauge(name: str, summary: str, label: str, values: Mapping[str, int]) -> Metric:
    gauge = GaugeMetricFamily(f"montbench_{name}", summary, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
