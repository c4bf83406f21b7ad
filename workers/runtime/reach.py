"""What the native programs that handle an uploaded design may read and write."""

import os
import sys
from pathlib import Path

from .confinement import MAY_READ, MAY_WRITE, Reach

_SHARED = ("/usr", "/sbin", "/nix/store", "/etc/alternatives", "/dev/urandom", "/dev/random", "/dev/zero")
# Of a prefix such as ~/.local, whose `share` holds the user's own data.
_OF_A_PREFIX = ("bin", "lib*", "include", "*-linux-*", "share/yosys", "share/nextpnr", "share/trellis", "share/icebox")


def in_folder(folder: Path, program: str, own: Reach) -> Reach:
    """A tool's `own` reach, with its task's folder, its installation, and what the operator has added."""
    path = Path(program)
    prefixes = {place.parent.parent for place in (path, path.resolve()) if place.parent.name == "bin"}
    installed = [str(part) for prefix in prefixes for pattern in _OF_A_PREFIX for part in prefix.glob(pattern)]
    python = [
        str(Path(prefix, part)) for prefix in (sys.prefix, sys.base_prefix) for part in ("bin", "lib", "pyvenv.cfg")
    ]
    readable = (*_SHARED, program, *installed, *python, *_listed(MAY_READ))
    return own.plus(readable, (str(folder), "/dev/null", *_listed(MAY_WRITE)))


def _listed(setting: str) -> list[str]:
    return [str(Path(path).expanduser().absolute()) for path in os.environ.get(setting, "").split(os.pathsep) if path]
