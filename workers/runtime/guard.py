"""Runs a tool, and kills its whole process tree when standard input closes or it outgrows its limits.

Usage: guard.py MEMORY_MB DISK_MB FOLDER PROGRAM [ARGUMENT ...], where 0 is no limit. The worker holds the other end of
the pipe, so the tree dies with the worker however that ends. Process groups are not enough, since tools start sessions
of their own.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time

# Exit statuses of the guard itself. A tool that a signal ended gives KILLED.
NOT_STARTED = 240
OUT_OF_MEMORY = 241
KILLED = 242
OUT_OF_DISK = 243

_PR_SET_CHILD_SUBREAPER = 36
_CHECK_S = 1


def main(memory_mb: int, disk_mb: int, folder: str, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans of the tool become our children, and so stay in the tree.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if disk_mb and sys.platform != "win32":
        import resource

        # One file is stopped at once, and several by the next look at the folder.
        most_bytes = (disk_mb + 1) * 2**20
        _, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    ended = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(KILLED))
    try:
        tool = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return NOT_STARTED
    try:
        for wait in (tool.wait, lambda: os.read(0, 1)):
            threading.Thread(target=lambda wait=wait: (wait(), ended.set()), daemon=True).start()
        while not ended.wait(_CHECK_S):
            if memory_mb and _resident_mb() > memory_mb:
                return OUT_OF_MEMORY
            if disk_mb and _stored_mb(folder) > disk_mb:
                return OUT_OF_DISK
        if disk_mb and _stored_mb(folder) > disk_mb:
            return OUT_OF_DISK
        return KILLED if tool.returncode is None or tool.returncode < 0 else tool.returncode
    finally:
        _kill_tree()


def _resident_mb() -> float:
    import psutil

    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


def _stored_mb(folder: str) -> float:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                # Even an empty file takes room.
                total += max(4096, os.lstat(f"{parent}/{name}").st_size)
    return total / 2**20


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def _kill_tree() -> None:
    # Most tools leave nothing behind, and many end in less time than psutil takes to load.
    if sys.platform == "linux" and not _has_children():
        return
    import psutil

    # A process may fork between our look and our signal, so look again until none is left.
    deadline = time.monotonic() + 10
    while (tree := psutil.Process().children(recursive=True)) and time.monotonic() < deadline:
        for process in tree:
            with contextlib.suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(tree, timeout=0.2)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:]))
