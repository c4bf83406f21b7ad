"""Gets the programs that the tests need and this machine lacks, and links them into `.tools/bin`.

As root on Debian they come from its packages. Otherwise most come from conda-forge, which needs no root. Arguments
name further Debian packages, each with a program of its name, for tests that only root can run.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

TOOLS = Path(__file__).parents[1] / ".tools"
LINKS = TOOLS / "bin"

# Lint warnings differ between versions of Verilator, so the machine's own is never used.
VERILATOR = "verilator=5.044"
# For each program: its Debian package, its conda-forge package, and the programs that come with it.
PROGRAMS = {
    "iverilog": ("iverilog", "iverilog", ["vvp"]),
    "initdb": ("postgresql", "postgresql", ["postgres", "pg_isready"]),
    "redis-server": ("redis-server", "redis-server", ["redis-cli"]),
    "openssl": ("openssl", "openssl", []),
    "docker-compose": (None, "docker-compose", []),
    "weed": (None, "seaweedfs", []),
    "verilator": (None, VERILATOR, []),
    "git": ("git", "git", []),
    "tclsh": ("tcl", "tk", []),
    "ghdl": ("ghdl", None, []),
    "iceunpack": ("fpga-icestorm", None, ["icebox_vlog", "icepack", "icepll"]),
    "openFPGALoader": ("openfpgaloader", None, []),
    "chromium": ("chromium", None, []),
    "pdflatex": ("texlive-latex-recommended", None, ["bibtex"]),
    "pdftotext": ("poppler-utils", "poppler", []),
}


def find(program: str) -> Path | None:
    folders = [LINKS, TOOLS / "conda/bin"]
    if program not in ("verilator", "docker-compose"):
        folders += [*map(Path, os.get_exec_path()), *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
    names = [program, "google-chrome", "chromium-browser"] if program == "chromium" else [program]
    found = (shutil.which(name, path=os.pathsep.join(map(str, folders))) for name in names)
    return next((Path(path) for path in found if path), None)


def from_debian(packages: list[str]) -> None:
    release = Path("/etc/os-release")
    if packages and os.geteuid() == 0 and release.exists() and "ID=debian" in release.read_text().split():
        print("Installing", *packages, file=sys.stderr)
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *packages]):
            subprocess.run(["apt-get", "-qq", *arguments], env=environment, stdout=subprocess.DEVNULL, check=False)


async def from_conda_forge(packages: list[str]) -> None:
    print("Installing from conda-forge:", *packages, file=sys.stderr)
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, TOOLS / "conda", show_progress=False)


def chromium_from_playwright() -> Path:
    from playwright.sync_api import sync_playwright

    if subprocess.run(
        [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"], check=False
    ).returncode:
        sys.exit("Chromium could not be fetched. Install the package chromium, and run make again.")
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path)


def main() -> None:
    from_debian([package for package in sys.argv[1:] if not shutil.which(package)])
    from_debian([debian for program, (debian, _, _) in PROGRAMS.items() if debian and not find(program)])
    if any(conda and not find(program) for program, (_, conda, _) in PROGRAMS.items()):
        # The environment is made as a whole, so what it already holds is asked for again.
        ours = {name for name in PROGRAMS if not find(name) or (TOOLS / "conda/bin" / name).exists()}
        asyncio.run(from_conda_forge([conda for name, (_, conda, _) in PROGRAMS.items() if conda and name in ours]))
    if lacking := [
        debian for name, (debian, _, _) in PROGRAMS.items() if name != "chromium" and debian and not find(name)
    ]:
        sys.exit(f"The tests also need these Debian packages, or their like: {' '.join(lacking)}. Then run make again.")
    LINKS.mkdir(parents=True, exist_ok=True)
    for program, (_, _, companions) in PROGRAMS.items():
        path = find(program) or (chromium_from_playwright() if program == "chromium" else None)
        if path is None:
            sys.exit(f"{program} could not be installed. Install it, and run make again.")
        if path.parent != LINKS:
            for name, target in {
                program: path,
                **{name: path.resolve().with_name(name) for name in companions},
            }.items():
                (LINKS / name).unlink(missing_ok=True)
                (LINKS / name).symlink_to(target)


if __name__ == "__main__":
    main()
