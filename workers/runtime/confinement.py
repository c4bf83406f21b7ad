"""Runs a native program that can read only the folders that it is given, and write nowhere. It uses Linux's Landlock.

Usage: confinement.py FOLDER ... -- PROGRAM [ARGUMENT ...]. The program keeps the console that it inherits.
"""

import ctypes
import os
import struct
import sys

# These system calls have the same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38
_EXECUTE, _READ_FILE, _READ_FOLDER = 1, 4, 8
# Programs and their libraries. Neither a home folder nor /proc, where a worker's token could be read, is among them.
_SYSTEM = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/null")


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


def command(readable: list[str], program: tuple[str, ...]) -> tuple[str, ...]:
    return (sys.executable, "-P", "-S", __file__, *readable, "--", *program)


def restrict(readable: list[str]) -> None:
    """Confines this process, and all that it starts, for good."""
    # Version 2 added the right to move files, and version 3 the right to truncate them.
    handled = (1 << 12 + min(landlock_version(), 3)) - 1
    rules = _call(_CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for path in filter(os.path.exists, (*_SYSTEM, *readable)):
        rights = _EXECUTE | _READ_FILE | (_READ_FOLDER if os.path.isdir(path) else 0)  # noqa: PTH112
        _call(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", rights, os.open(path, os.O_PATH)), 0)
    ctypes.CDLL(None).prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(_RESTRICT_SELF, rules, 0)


if __name__ == "__main__":
    split = sys.argv.index("--")
    restrict(sys.argv[1:split])
    os.execv(sys.argv[split + 1], sys.argv[split + 1 :])
