"""Finds what a project's paths name in the tree, and reads project files within their limits."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ...basics.problems import describe, echo, nearest
from ...basics.text import as_text
from ..tree import Tree
from .project import OutsideTreeError, Place

MOST_TEXT_MB = 4
MOST_PROJECT_FILES = 1000
DEEPEST_NESTING = 20
LONGEST_PATH = 1000
_NAMED_IN_MESSAGES = 8
_ABSOLUTE = re.compile(r"/|~|[A-Za-z]:")


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def folder_of(path: str) -> str:
    return posixpath.dirname(path) or "."


def joined(folder: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(folder, written.replace("\\", "/")))


def some(names: Iterable[str]) -> str:
    """The first few names, for a message."""
    unique = list(dict.fromkeys(name[:200] for name in names))
    more = len(unique) - _NAMED_IN_MESSAGES
    return describe(unique[:_NAMED_IN_MESSAGES]) + (f" and {more} more" if more > 0 else "")


class Names:
    """Paths that can be found in another letter case too, as they are on Windows."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_lower_case: dict[str, list[str]] = defaultdict(list)
        self._by_last_part: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths):
            self._by_lower_case[path.lower()].append(path)
            self._by_last_part[posixpath.basename(path).lower()].append(path)

    def at(self, written: str, bases: Sequence[str]) -> list[str]:
        """What the path names from any of these folders. Another case counts only if there is no exact match."""
        wanted = dict.fromkeys(joined(base, written) for base in bases)
        alike = [match for path in wanted for match in self._by_lower_case.get(path.lower(), ())]
        return [path for path in alike if path in wanted] or alike

    def ending_in(self, tail: str) -> list[str]:
        named = self._by_last_part.get(posixpath.basename(tail).lower(), ())
        alike = [path for path in named if f"/{path}".lower().endswith(f"/{tail}".lower())]
        return [path for path in alike if f"/{path}".endswith(f"/{tail}")] or alike


class Files:
    """A tree as the readers see it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.names = Names(tree.paths)
        # The files that are directly in each folder.
        self.inside: dict[str, list[str]] = {".": []}
        for path in sorted(tree.paths):
            folder = folder_of(path)
            while folder not in self.inside:
                self.inside[folder] = []
                folder = folder_of(folder)
            self.inside[folder_of(path)].append(path)
        self.folders = Names(self.inside)
        self._bytes_read = self._files_read = 0

    def find(self, written: str, bases: Sequence[str], place: Place) -> str | None:
        """The one file that the path names from any of `bases`, of which the first is the likeliest."""
        matches = self._matches(self.names, written, bases, place)
        if len(matches) > 1:
            raise place.error(f"{echo(written)} could be any of {some(matches)}")
        return matches[0] if matches else None

    def file(self, written: str, bases: Sequence[str], place: Place) -> str:
        if path := self.find(written, bases, place):
            return path
        if _ABSOLUTE.match(written.replace("\\", "/")):
            raise place.error(f"{echo(written)} is an absolute path; write it relative to this file")
        wanted = joined(bases[0], written)
        alike = self.names.ending_in(posixpath.basename(wanted)) or self.inside.get(folder_of(wanted), [])
        guess = nearest(wanted, alike[:200])
        raise place.error(f"there is no file {echo(wanted)}" + (f"; the nearest is {echo(guess)}" if guess else ""))

    def folder(self, written: str, bases: Sequence[str], place: Place) -> str | None:
        return next(iter(self._matches(self.folders, written, bases, place)), None)

    def text(self, path: str) -> str:
        """A project file's text, with \\n for every kind of line end. Each reading counts towards the limits."""
        content = self.tree.read(path)
        self._bytes_read += len(content)
        self._files_read += 1
        if self._bytes_read > MOST_TEXT_MB * 2**20 or self._files_read > MOST_PROJECT_FILES:
            limit = f"{MOST_TEXT_MB} MB in {MOST_PROJECT_FILES} files"
            raise Place(path).error(f"with this, the project files are past their limit of {limit}")
        text = re.sub(r"\r\n?", "\n", as_text(content))
        if "\0" in text:
            place = Place(path, text.count("\n", 0, text.index("\0")) + 1)
            raise place.error("there is a NUL character; save the file as UTF-8 text")
        return text

    def _matches(self, names: Names, written: str, bases: Sequence[str], place: Place) -> list[str]:
        if len(written) > LONGEST_PATH:
            raise place.error(f"a path has more than {LONGEST_PATH} characters")
        if _ABSOLUTE.match(written.replace("\\", "/")):
            return []
        matches = names.at(written, bases)
        if not matches and (levels := joined(bases[0], written).split("/").count("..")):
            raise OutsideTreeError(place, written, levels)
        return matches


def check_nesting(path: str, parents: Sequence[str], place: Place) -> None:
    """Refuses to read a project file from inside itself, or from too deep inside others."""
    if path in parents:
        raise place.error(f"{path} includes itself: {' -> '.join([*parents, path])}")
    if len(parents) >= DEEPEST_NESTING:
        raise place.error(f"project files are nested more than {DEEPEST_NESTING} deep")
