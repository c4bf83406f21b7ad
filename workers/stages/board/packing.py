"""The programs that pack bitstreams. They come in the wheels of nextpnr."""

from filelock import FileLock

from ...runtime.tools import cache_folder, wheel_tool
from ...runtime.workspace import StageError, Workspace


def run_packer(workspace: Workspace, family: str, program: str, arguments: list[str]) -> None:
    cache_folder().mkdir(parents=True, exist_ok=True)
    # YoWASP compiles a program on first use, without a lock. These take a second or two, so they simply take turns.
    with FileLock(cache_folder() / f"pack-{family}.lock"):
        if workspace.run(wheel_tool(f"nextpnr-{family}", program), arguments, "pack.log"):
            said = workspace.read("pack.log").strip()[-500:] or "nothing"
            raise StageError("tool", f"{program} failed, and said: {said}")
