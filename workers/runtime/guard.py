"""Runs a tool, and kills its whole process tree when standard input closes or the tree outgrows its memory.

Usage: guard.py MEMORY_MB PROGRAM [ARGUMENT ...]. The worker holds the other end of the pipe, so the tree dies with the
worker however that ends. Process groups are not enough, since tools start sessions of their own.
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

_PR_SET_CHILD_SUBREAPER = 36
_MEMORY_CHECK_S = 1


def main(memory_mb: int, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans of the tool become our children, and so stay in the tree.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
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
        while not ended.wait(_MEMORY_CHECK_S):
            if memory_mb and _resident_mb() > memory_mb:
                return OUT_OF_MEMORY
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
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
