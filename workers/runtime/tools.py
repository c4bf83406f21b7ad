"""Finds Yosys, nextpnr and a C++ compiler: the pinned WebAssembly builds, or native ones that the user selects."""

import hashlib
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata, util
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from ...hdl.sources import without_comments
from .confinement import Reach
from .workspace import StageError, Tool, Workspace, answer_of, error_lines, fresh_workspace

Progress = Callable[[str], None]


@dataclass(frozen=True)
class OpenTool:
    """Yosys or a nextpnr. `build` tells apart builds that share a version number."""

    tool: Tool
    version: str
    build: str
    webassembly: bool

    def run(self, workspace: Workspace, arguments: list[str], output: str) -> int:
        self.warm(lambda message: workspace.log(message + "\n"), workspace)
        return workspace.run(self.tool, arguments, output)

    def warm(self, progress: Progress, parent: Workspace | None = None) -> None:
        """Has YoWASP compile the tool, which it does on first use and without a lock."""
        marker = _yowasp_cache() / f"{self.build}-wasmtime-{metadata.version('wasmtime')}.ready"
        if not self.webassembly or marker.exists():
            return
        marker.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(marker.with_suffix(".lock")), fresh_workspace() as workspace:
            if marker.exists():
                return
            if parent:
                workspace.stop = parent.stop
            progress(f"Compiling {self.tool.name} for this machine. This happens once, and can take two minutes.")
            if workspace.run(self.tool, ["--version"], "version.log"):
                reason = error_lines(workspace.read("version.log"))
                raise StageError("infrastructure", f"{self.tool.name} does not start: {reason}")
            marker.touch()


def setting_for(program: str) -> str:
    """The environment variable that selects a native build."""
    return "MONTBENCH_" + program.upper().replace("-", "_")


def open_tool(program: str) -> OpenTool:
    """The build to use of `yosys`, `nextpnr-ecp5` or `nextpnr-ice40`."""
    selected = os.environ.get(setting_for(program))
    return _native(program, selected) if selected else yowasp(program)


def yowasp(program: str) -> OpenTool:
    """The pinned WebAssembly build of Yosys or a nextpnr."""
    release = metadata.version(f"yowasp-{program}")
    # The wheel's version is the tool's, then a patch level and a count of commits that are zero for a release.
    version = re.sub(r"(\.0){1,2}\.post\d+$", "", release)
    return OpenTool(wheel_tool(program, program), version, f"yowasp-{program}-{release}", webassembly=True)


def wheel_tool(wheel: str, program: str) -> Tool:
    """A program in one of YoWASP's wheels. It sees one folder, as its working directory."""
    module, function = f"yowasp_{wheel}".replace("-", "_"), f"run_{program}".replace("-", "_")
    code = f"import sys, {module}; sys.exit({module}.{function}(sys.argv[1:]))"
    environment = {"YOWASP_CACHE_DIR": str(_yowasp_cache()), "YOWASP_MOUNT": "/=."}
    return Tool(f"yowasp-{program}", (sys.executable, "-P", "-c", code), environment, reach=None)


@cache
def _native(program: str, selected: str) -> OpenTool:
    path = shutil.which(selected)
    if not path:
        raise StageError("infrastructure", f"{setting_for(program)} names {selected!r}, which is not a program.")
    tool = Tool(program, (str(Path(path).absolute()),))
    banner = answer_of(tool, ["-V"]).strip()
    match = re.search(r"(?:Yosys|Version) (?:nextpnr-)?(\d[\w.+-]*)", banner)
    if not match:
        raise StageError("infrastructure", f"{setting_for(program)} names {selected!r}, which is not {program}.")
    return OpenTool(tool, match[1], banner, webassembly=False)


def _yowasp_cache() -> Path:
    return Path(os.environ.get("YOWASP_CACHE_DIR") or cache_folder() / "yowasp").absolute()


def cache_folder() -> Path:
    return user_cache_path("montbench", appauthor=False)


def compiler() -> Tool:
    """The C++ compiler for simulation: CXX, the system's, or the one in the `ziglang` wheel."""
    for candidate in filter(None, (os.environ.get("CXX", "").strip(), "c++", "g++", "clang++")):
        program, *options = shlex.split(candidate)
        if path := shutil.which(program):
            # ccache, which often stands in for the compiler, can keep nothing of a confined run.
            return Tool(Path(program).name, (path, *options), {"CCACHE_DISABLE": "1"})
    if util.find_spec("ziglang"):
        folder = str(cache_folder() / "zig")
        Path(folder).mkdir(parents=True, exist_ok=True)
        environment = {"ZIG_GLOBAL_CACHE_DIR": folder, "ZIG_LOCAL_CACHE_DIR": folder}
        return Tool(
            "zig-c++", (sys.executable, "-P", "-m", "ziglang", "c++"), environment, Reach(("/proc",), (folder,))
        )
    raise StageError(
        "infrastructure", "Simulation needs a C++ compiler. Install g++ or clang, or run `pip install ziglang`."
    )


def digest_of(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def code_in(folder: Path) -> list[str]:
    """Our Verilog and C++ in a folder, without its comments, for the identity of a runner that gives it to a tool."""
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".v", ".cc", ".h"))
    return [without_comments(path.read_text(encoding="utf-8")) for path in paths]
