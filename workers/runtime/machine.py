"""This machine's cores and memory, within any container's limits, and a scratch folder that does not pile up."""

import contextlib
import os
import re
import shutil
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

# The rest is for the system and the worker itself.
_MEMORY_SHARE = 0.8
# Enough for any stage of the open flow on a design of ordinary size.
_TASK_MB = 1500
LEAST_FREE_MB = 32
_SCRATCH = "montbench-worker-"


def host_name() -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "-", socket.gethostname()).lstrip("_.-")[:60] or "worker"


def memory_mb() -> int:
    limits = [psutil.virtual_memory().total, *_cgroup("memory.max"), *_cgroup("memory/memory.limit_in_bytes")]
    return int(min(limits) * _MEMORY_SHARE / 2**20)


def default_slots(memory: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(quota := _cgroup("cpu.max")) == 2:
        cores = min(cores, quota[0] // quota[1])
    return max(1, min(cores, memory // _TASK_MB))


def temporary_folder() -> Path:
    """Python's own choice would pass over a TMPDIR that is full, without a word."""
    chosen = os.environ.get("TMPDIR")
    return Path(chosen).absolute() if chosen and Path(chosen).is_dir() else Path(tempfile.gettempdir())


def scratch_problem(folder: Path) -> str | None:
    """Why no task could run in this folder now."""
    try:
        free_mb = shutil.disk_usage(folder).free / 2**20
        if free_mb < LEAST_FREE_MB:
            return f"The worker's disk is full: {folder} has {free_mb:.0f} MB free. Make room, or set TMPDIR."
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return f"The worker cannot write to {folder}: {error.strerror}. Mend that, or set TMPDIR."
    return None


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder for one worker's workspaces. Those of workers that were killed are removed, by their free locks."""
    for lock in temporary_folder().glob(f"{_SCRATCH}*/lock"):
        with contextlib.suppress(Timeout, OSError), FileLock(lock, timeout=0):
            if (lock.parent / "in-use").exists():
                shutil.rmtree(lock.parent, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=temporary_folder(), ignore_cleanup_errors=True) as name,
        FileLock(Path(name) / "lock", thread_local=False),
    ):
        # Made only under the lock, so that a folder whose owner has yet to take it is left alone.
        (Path(name) / "in-use").touch()
        yield Path(name)


def _cgroup(name: str) -> list[int]:
    try:
        return [int(word) for word in (Path("/sys/fs/cgroup") / name).read_text().split()]
    except (OSError, ValueError):
        return []
