"""Small disks that really fill up: tmpfs, mounted where only one process and its children see it."""

import contextlib
import functools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .servers import environment

UNSHARE = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"])]
_CALL = "import pathlib, runpy, sys; runpy.run_path(sys.argv[1])[sys.argv[2]].scenario(pathlib.Path(sys.argv[3]))"


def with_own_mounts(scenario):
    """Makes a test of a function that takes a folder, and may call `small_disk`."""

    def test():
        with tempfile.TemporaryDirectory(prefix="montbench-disks-") as folder:
            # PostgreSQL's own user must get in.
            Path(folder).chmod(0o755)
            command = [*UNSHARE, sys.executable, "-c", _CALL, scenario.__code__.co_filename, scenario.__name__, folder]
            run = subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=600)
        assert run.returncode == 0, run.stdout[-3000:] + run.stderr[-6000:]

    functools.update_wrapper(test, scenario, assigned=("__module__", "__name__", "__doc__"))
    del test.__wrapped__
    test.scenario = scenario
    return test


def small_disk(folder, megabytes):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "none", folder], check=True)
    return folder


def on_a_full_disk(folder, command):
    """The command, in mounts of its own where `folder` is a disk without room."""
    script = 'mount -t tmpfs -o size=4k none "$0" && head -c 4096 /dev/zero > "$0/filler" && exec "$@"'
    folder.mkdir(exist_ok=True)
    return [*UNSHARE, "sh", "-c", script, folder, *command]


def fill(folder):
    """Takes all the room that is left, and returns the file that has it."""
    filler = folder / "filler"
    with contextlib.suppress(OSError), filler.open("ab", buffering=0) as file:
        for size in (2**20, 4096):
            with contextlib.suppress(OSError):
                while file.write(bytes(size)):
                    pass
    return filler
