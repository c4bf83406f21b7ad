"""Works out a path that starts with an environment variable, from the tree alone."""

import posixpath
import re

from ...basics.problems import echo
from .files import LONGEST_PATH, Files, Names, joined, some
from .project import Place

_VARIABLE = re.compile(r"\$\{\w+\}|\$\(\w+\)|\$\w+|%\w+%")


def has_variable(written: str) -> bool:
    return bool(_VARIABLE.search(written))


class Variables:
    def __init__(self, files: Files) -> None:
        self._files = files
        # The folder that each variable has turned out to be.
        self.values: dict[str, str] = {}

    def file(self, written: str, place: Place) -> str:
        """The only file that matches the rest of the path. A variable must stand for the same folder each time."""
        name, rest = _split(written, place)
        path = _only(self._files.names, "file", written, place)
        if not rest.startswith("../"):
            folder = path[: -len(rest)].rstrip("/") or "."
            if self.values.setdefault(name, folder) != folder:
                raise place.error(f"{name} would be {echo(folder)} here, but {echo(self.values[name])} for other files")
        return path

    def folder(self, written: str, place: Place) -> str:
        """The folder's path from the root. The files have often shown what the variable is."""
        name, rest = _split(written, place)
        if name in self.values:
            return joined(self.values[name], rest)
        return _only(self._files.folders, "folder", written, place)


def _split(written: str, place: Place) -> tuple[str, str]:
    """The path up to the end of the last part with a variable, in one spelling, and the rest."""
    if len(written) > LONGEST_PATH:
        raise place.error(f"a path has more than {LONGEST_PATH} characters")
    parts = written.replace("\\", "/").split("/")
    count = max(index for index, part in enumerate(parts, 1) if has_variable(part))
    name = _VARIABLE.sub(lambda match: "$" + match[0].strip("${}()%"), "/".join(parts[:count]))
    return name, posixpath.normpath("/".join([".", *parts[count:]]))


def _only(names: Names, kind: str, written: str, place: Place) -> str:
    name, rest = _split(written, place)
    tail = re.sub(r"^(\.\./)+", "", rest)
    matches = [] if tail in (".", "..") else names.ending_in(tail)
    if len(matches) == 1:
        return matches[0]
    found = f"could be any of {some(matches)}" if matches else f"matches no {kind} of the design"
    raise place.error(f"the value of {echo(name)} is not known, and {echo(written)} {found}; write a relative path")
