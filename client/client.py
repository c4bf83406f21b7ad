"""The client for people's programs and notebooks."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..jobs.api.answers import AlgorithmInfo, Artifact, BoardState, Deleted, Job, LogChunk, Stage, Sweep
from ..jobs.api.tables import columns, job_row
from ..jobs.api.verdicts import SweepCheck
from ..jobs.catalogue.devices import Device
from ..jobs.stages.state import UNFINISHED
from .bundles import Bundles
from .calls import Document, Model, filter_query, path_of
from .connection import Connection
from .designs import Designs
from .imports import Imports
from .operations import Operations
from .regressions import Regressions
from .reports import Reports
from .schedules import Schedules

if TYPE_CHECKING:
    import pandas


class Client(Bundles, Designs, Imports, Operations, Regressions, Reports, Schedules):
    """The arguments default to MONTBENCH_SERVER (else localhost), MONTBENCH_TOKEN and MONTBENCH_CA_FILE."""

    def __init__(self, url: str | None = None, token: str | None = None, ca_file: str | Path | None = None) -> None:
        self._connection = Connection(
            url or os.environ.get("MONTBENCH_SERVER") or "http://127.0.0.1:8000", token, ca_file
        )
        self.url = self._connection.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def submit_job(self, job: Document, *, idempotency_key: str | None = None) -> Job:
        """Takes a mapping, or the text of a YAML or JSON file."""
        return self._submit(Job, "/jobs", job, idempotency_key, {})

    def submit_sweep(self, sweep: Document, *, idempotency_key: str | None = None, jobs: bool = True) -> Sweep:
        """Takes a mapping, or the text of a YAML or JSON file. With `jobs=False` the answer has only counts."""
        return self._submit(Sweep, "/sweeps", sweep, idempotency_key, {"jobs": jobs})

    def wait(self, item: Model, *, timeout: float | None = None) -> Model:
        """The job, sweep or check once it has finished. Raises `TimeoutError` after `timeout` seconds."""
        if not isinstance(item, Job | Sweep | SweepCheck):
            raise TypeError(f"wait takes a Job, a Sweep or a SweepCheck, not {type(item).__name__}")
        started = time.monotonic()
        path = path_of({Job: "jobs", Sweep: "sweeps", SweepCheck: "checks"}[type(item)], item.id)
        counts_only = {"jobs": False} if isinstance(item, Sweep) else {}
        while self._connection.request("GET", path, params=counts_only).json()["status"] in UNFINISHED:
            waited = time.monotonic() - started
            if timeout is not None and waited > timeout:
                raise TimeoutError(f"{item.id} has not finished after {timeout:g} s")
            time.sleep(min(2, 0.05 + waited / 10))
        return self._one(type(item), "GET", path)

    def job(self, job_id: str) -> Job:
        return self._one(Job, "GET", path_of("jobs", job_id))

    def sweep(self, sweep_id: str, *, jobs: bool = True) -> Sweep:
        return self._one(Sweep, "GET", path_of("sweeps", sweep_id), params={"jobs": jobs})

    def jobs(self, **filters: Any) -> Iterator[Job]:
        """Newest first, fetched page by page. A filter is a value or a list; `params` is a mapping of those."""
        return self._all(Job, "/jobs", filter_query(filters))

    def sweeps(self) -> Iterator[Sweep]:
        return self._all(Sweep, "/sweeps")

    def results(self, **filters: Any) -> list[Job]:
        """The latest job with figures for each configuration, with the filters of `jobs`."""
        return list(self._all(Job, "/results", filter_query(filters)))

    def results_frame(self, **filters: Any) -> "pandas.DataFrame":
        """`results`, one row each, with the columns of the CSV format."""
        import pandas

        rows = [job_row(job) for job in self.results(**filters)]
        return pandas.DataFrame(rows, columns=pandas.Index(columns(rows)))

    def cancel_job(self, job_id: str) -> Job:
        return self._one(Job, "POST", path_of("jobs", job_id, "cancel"))

    def retry_job(self, job_id: str) -> Job:
        return self._one(Job, "POST", path_of("jobs", job_id, "retry"))

    def cancel_sweep(self, sweep_id: str, *, jobs: bool = True) -> Sweep:
        return self._one(Sweep, "POST", path_of("sweeps", sweep_id, "cancel"), params={"jobs": jobs})

    def retry_sweep(self, sweep_id: str, *, jobs: bool = True) -> Sweep:
        return self._one(Sweep, "POST", path_of("sweeps", sweep_id, "retry"), params={"jobs": jobs})

    def delete_job(self, job_id: str, *, force: bool = False) -> Deleted:
        return self._one(Deleted, "DELETE", path_of("jobs", job_id), params={"force": force})

    def delete_sweep(self, sweep_id: str, *, force: bool = False) -> Deleted:
        return self._one(Deleted, "DELETE", path_of("sweeps", sweep_id), params={"force": force})

    def stages(self, job_id: str) -> list[Stage]:
        return list(self._all(Stage, path_of("jobs", job_id, "stages")))

    def logs(self, job_id: str, *, cursor: str = "") -> list[LogChunk]:
        """What the tools have written so far, or since the chunk with this `cursor`."""
        return list(self._all(LogChunk, path_of("jobs", job_id, "logs"), {"cursor": cursor}))

    def artifacts(self, job_id: str) -> list[Artifact]:
        return list(self._all(Artifact, path_of("jobs", job_id, "artifacts")))

    def artifact(self, job_id: str, name: str) -> bytes:
        return self._connection.request("GET", path_of("jobs", job_id, "artifacts", name)).content

    def algorithms(self) -> list[AlgorithmInfo]:
        return list(self._all(AlgorithmInfo, "/algorithms"))

    def devices(self) -> list[Device]:
        return list(self._all(Device, "/devices"))

    def boards(self) -> list[BoardState]:
        return list(self._all(BoardState, "/boards"))

    def test_board(self, board_id: str) -> Job:
        """Queues the board's self-test."""
        return self._one(Job, "POST", path_of("boards", board_id, "test"))
