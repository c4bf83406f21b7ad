"""Runs a native program that can reach only what it is given. It uses Linux's Landlock.

Usage: confinement.py REACH HOME PROGRAM [ARGUMENT ...]. The program keeps the console that it inherits.
"""

import ctypes
import json
import os
import struct
import sys
from typing import NamedTuple

# Whether uploaded designs are confined at all, and further paths for tools that need them.
SWITCH, MAY_READ, MAY_WRITE = "MONTBENCH_CONFINE", "MONTBENCH_TOOLS_MAY_READ", "MONTBENCH_TOOLS_MAY_WRITE"

# These system calls have the same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITIES_3, _DAC_OVERRIDE = 0x20080522, 2
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_BIND_AND_CONNECT = _SOCKETS_AND_SIGNALS = 3
# Programs and their libraries. Neither a home folder nor /proc, where a worker's token could be read, is among them.
_SYSTEM = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/null")
# As the guard has it.
_NOT_STARTED = 240


class Reach(NamedTuple):
    """What a program may use beside the system's programs and libraries."""

    readable: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    network: bool = False

    def plus(self, readable: tuple[str, ...] = (), writable: tuple[str, ...] = ()) -> "Reach":
        return Reach((*self.readable, *readable), (*self.writable, *writable), self.network)


def _call(number: int, *arguments: int | bytes | None) -> int:
    values = (ctypes.c_long(value) if isinstance(value, int) else value for value in (number, *arguments))
    result = ctypes.CDLL(None, use_errno=True).syscall(*values)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def landlock_version() -> int:
    """Zero where the system cannot confine a program."""
    try:
        return _call(_CREATE_RULESET, None, 0, _ASK_VERSION) if sys.platform == "linux" else 0
    except OSError:
        return 0


def why_not() -> str | None:
    """Why this machine does not confine the programs that handle an uploaded design."""
    if os.environ.get(SWITCH, "").strip().lower() in ("false", "no", "off", "0"):
        return f"{SWITCH} has turned it off."
    return None if landlock_version() else "It takes Linux 5.13 or later, with Landlock."


def command(reach: Reach, program: tuple[str, ...], home: os.PathLike[str] | str = "") -> tuple[str, ...]:
    """Only the program gets `home`. It can write there, so no unconfined process may take its settings from it."""
    return (sys.executable, "-P", "-S", __file__, json.dumps(reach), os.fspath(home), *program)


def restrict(reach: Reach) -> None:
    """Confines this process, and all that it starts, for good."""
    version = landlock_version()
    # Version 2 added the right to move files, 3 that to truncate them, 4 TCP, and 6 signals and abstract sockets.
    files = (1 << 12 + min(version, 3)) - 1
    tcp = _BIND_AND_CONNECT if version >= 4 and not reach.network else 0
    handled = struct.pack("QQQ", files, tcp, _SOCKETS_AND_SIGNALS if version >= 6 else 0)
    rules = _call(_CREATE_RULESET, handled, len(handled), 0)
    grants = [(path, _EXECUTE | _READ_FILE | _READ_FOLDER) for path in (*_SYSTEM, *reach.readable)]
    for path, rights in grants + [(path, files & ~_MAKE_DEVICES) for path in reach.writable]:
        try:
            place = os.open(path, os.O_PATH | os.O_CLOEXEC)
        except OSError:
            continue
        of_a_file = rights & (_EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE)
        rule = struct.pack("=Qi", rights if os.path.isdir(path) else of_a_file, place)  # noqa: PTH112
        _call(_ADD_RULE, rules, _PATH_BENEATH, rule, 0)
    libc = ctypes.CDLL(None)
    libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Root's powers would let it read another process's environment in spite of Landlock. It keeps only that over files.
    for powers in (_DAC_OVERRIDE, 0):
        if libc.capset(struct.pack("Ii", _CAPABILITIES_3, 0), struct.pack("6I", powers, powers, 0, 0, 0, 0)) == 0:
            break
    _call(_RESTRICT_SELF, rules, 0)


if __name__ == "__main__":
    try:
        restrict(Reach(*json.loads(sys.argv[1])))
        os.execvpe(sys.argv[3], sys.argv[3:], os.environ | ({"HOME": sys.argv[2]} if sys.argv[2] else {}))
    except OSError as error:
        print(f"{sys.argv[3]}: {error.strerror}. It is confined; {MAY_READ} can name more folders.", file=sys.stderr)
        sys.exit(_NOT_STARTED)
