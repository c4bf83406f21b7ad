"""The programs that pack and unpack bitstreams. They come in the wheels of nextpnr."""

from dataclasses import replace

from filelock import FileLock

from ...runtime.tools import cache_folder, yowasp
from ...runtime.workspace import Workspace


def run_packer(workspace: Workspace, family: str, program: str, arguments: list[str]) -> str | None:
    """What the program said, if it failed."""
    nextpnr = yowasp(f"nextpnr-{family}").tool
    module = f"yowasp_nextpnr_{family}"
    command = (*nextpnr.command[:-1], f"import sys, {module}; sys.exit({module}.run_{program}(sys.argv[1:]))")
    environment = {**nextpnr.environment, "YOWASP_MOUNT": "/=."}
    tool = replace(nextpnr, name=f"yowasp-{program}", command=command, environment=environment)
    cache_folder().mkdir(parents=True, exist_ok=True)
    # YoWASP compiles a program on first use, without a lock. These take a second or two, so they simply take turns.
    with FileLock(cache_folder() / f"pack-{family}.lock"):
        failed = workspace.run(tool, arguments, "pack.log")
    return (workspace.read("pack.log").strip()[-500:] or "nothing") if failed else None
