"""Runs a tool, and kills its whole process tree when standard input closes or it outgrows its limits.

Usage: guard.py MEMORY_MB DISK_MB FOLDER PROGRAM [ARGUMENT ...], where 0 is no limit. The worker holds the other end of
the pipe, so the tree dies with the worker however that ends. Process groups are not enough, since tools start sessions
of their own.

It starts before every tool, and many tools end within a second. So it is run with `-S`, and imports little.
"""

import ctypes
import os
import select
import signal
import sys
import time

# Exit statuses of the guard itself. A tool that a signal ended gives KILLED.
NOT_STARTED = 240
OUT_OF_MEMORY = 241
KILLED = 242
OUT_OF_DISK = 243

_PR_SET_CHILD_SUBREAPER = 36
_CHECK_S = 1
# Among the fields of /proc/PID/stat that follow the name.
_PARENT, _RESIDENT = 1, 21


def main(memory_mb: int, disk_mb: int, folder: str, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans of the tool become our children, and so stay in the tree.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if disk_mb:
        import resource

        # One file is stopped at once, and several by the next look at the folder.
        most_bytes = (disk_mb + 1) * 2**20
        _, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(KILLED))
    child_ended = _pipe_of_signal(signal.SIGCHLD)
    try:
        tool = _start(command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return NOT_STARTED
    try:
        while (status := _wait(tool, child_ended)) is None:
            if memory_mb and _resident_mb() > memory_mb:
                return OUT_OF_MEMORY
            if disk_mb and _stored_mb(folder) > disk_mb:
                return OUT_OF_DISK
        return OUT_OF_DISK if disk_mb and _stored_mb(folder) > disk_mb else status
    finally:
        _kill_tree()


def _pipe_of_signal(number: int) -> int:
    """A descriptor that can be read once the signal has come."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    signal.signal(number, lambda *_: None)
    return reader


def _start(command: list[str]) -> int:
    no_input = (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)
    # Python ignores these, and the tool would inherit that.
    restored = (signal.SIGPIPE, signal.SIGXFSZ)
    return os.posix_spawnp(command[0], command, os.environ, file_actions=[no_input], setsigdef=restored)


def _wait(tool: int, child_ended: int) -> int | None:
    """The status to end with, or None when it is time to check the limits."""
    deadline = time.monotonic() + _CHECK_S
    while (left_s := deadline - time.monotonic()) > 0:
        ready, _, _ = select.select([0, child_ended], [], [], left_s)
        if child_ended in ready:
            os.read(child_ended, 4096)
        pid, status = os.waitpid(tool, os.WNOHANG)
        if pid:
            return os.WEXITSTATUS(status) if os.WIFEXITED(status) else KILLED
        if 0 in ready:
            return KILLED
    return None


def _resident_mb() -> float:
    if sys.platform == "linux":
        return _resident_pages() * os.sysconf("SC_PAGE_SIZE") / 2**20
    _find_packages()
    import psutil

    total = 0
    for process in psutil.Process().children(recursive=True):
        try:
            total += process.memory_info().rss
        except psutil.Error:
            continue
    return total / 2**20


def _resident_pages() -> int:
    """Of all our descendants. Loading psutil for this would take twice the time of all else that the guard does."""
    children: dict[int, list[tuple[int, int]]] = {}
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        try:
            with open(f"/proc/{name}/stat", "rb", buffering=0) as file:  # noqa: PTH123
                # The program's name comes before these fields, and may hold any character.
                fields = file.read().rpartition(b")")[2].split()
            children.setdefault(int(fields[_PARENT]), []).append((int(name), int(fields[_RESIDENT])))
        except (OSError, IndexError):
            continue
    tree = children.pop(os.getpid(), [])
    for pid, _ in tree:
        tree += children.pop(pid, [])
    return sum(pages for _, pages in tree)


def _find_packages() -> None:
    """Does what `-S` has left out."""
    if "site" not in sys.modules:
        import site

        site.main()


def _stored_mb(folder: str) -> float:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                # Even an empty file takes room.
                total += max(4096, os.lstat(f"{parent}/{name}").st_size)
            except OSError:
                continue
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
    _find_packages()
    import contextlib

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
