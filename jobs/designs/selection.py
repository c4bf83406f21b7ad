"""Picks a design's files out of a folder or a repository: those that it lists, and those that they name in turn."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from ..basics.blocks import required
from ..basics.digests import content_digest
from ..basics.names import PATH_RULE, is_relative_path
from ..basics.problems import describe, invalid, nearest
from .design import VHDL_SUFFIXES, Design, Glue
from .projects import read_project
from .reading import MOST_FILES
from .tree import Tree

MOST_FILE_MB = 16
MOST_DESIGN_MB = 64
MOST_PATTERNS = 200
SOURCE_SUFFIXES = (".v", ".sv", ".vh", ".svh", *VHDL_SUFFIXES)

STRING = re.compile(rb'"([^"\r\n]{1,500})"')
_NAMED_IN_ERRORS = 12


def select(design: Design, tree: Tree, mentioned: Iterable[str] = ()) -> tuple[Design, dict[str, bytes]]:
    """The design with paths for its patterns, and each file's content. `mentioned` are its parameters' strings."""
    design = _with_project(design, tree)
    lists = {
        field: _expanded(f"design.{field}", getattr(design, field), tree)
        for field in ("sources", "models", "data", "constraints", "scripts")
    }
    if glue := design.glue:
        design = design.but(glue=Glue(top=glue.top, sources=_expanded("design.glue.sources", glue.sources, tree)))
    # A pattern for the sources may match these too.
    apart = {*lists["models"], *(design.glue.sources if design.glue else ())} - set(design.sources)
    lists["sources"] = tuple(path for path in lists["sources"] if path not in apart)
    for path in (*lists["sources"], *apart):
        if not path.lower().endswith(SOURCE_SUFFIXES):
            raise invalid(
                "design.sources", path, "is not RTL; list other files under `data`", describe(SOURCE_SUFFIXES)
            )
    wanted = [path for paths in lists.values() for path in paths] + sorted(apart)
    if test := design.board_test:
        wanted += _expanded("design.board_test", (test.pins, *test.files), tree)
    folders = search_folders(design.but(**lists))
    wanted += found([*mentioned, *design.defines.values()], folders, tree.paths)
    contents = _with_all_they_name(wanted, folders, tree, design.name)
    files = {path: content_digest(content) for path, content in sorted(contents.items())}
    return design.but(**lists, files=files), contents


def _with_project(design: Design, tree: Tree) -> Design:
    """The design with what its project file lists. Its own fields come after, and have the last word."""
    if not design.project:
        return design
    project = read_project(tree, design.project, design.target)
    if not (top := design.top or project.top):
        raise required("design.top", f"since {design.project} names no top, this field")
    lists = {
        name: tuple(dict.fromkeys((*getattr(project, name), *getattr(design, name))))
        for name in ("sources", "include_dirs", "data")
    }
    given = {"project_params": project.params if top == project.top else {}, "project_remarks": project.remarks}
    defines = project.defines | design.defines
    return design.but(**lists, **given, top=top, defines=defines, filelist=None, core=None, target=None)


def _expanded(field: str, patterns: Sequence[str], tree: Tree) -> tuple[str, ...]:
    wild = [pattern for pattern in patterns if re.search(r"[*?]", pattern)]
    if len(wild) > MOST_PATTERNS:
        raise invalid(field, len(wild), "patterns are too many", f"at most {MOST_PATTERNS}, and any plain paths")
    paths: list[str] = []
    for pattern in patterns:
        matches = [pattern] if pattern in tree.paths else sorted(filter(_matcher(pattern), tree.paths))
        if not matches:
            suffix = posixpath.splitext(pattern)[1]
            alike = sorted(path for path in tree.paths if path.endswith((suffix or "\0", *SOURCE_SUFFIXES)))
            there = describe(alike[:_NAMED_IN_ERRORS]) + (" and more" if len(alike) > _NAMED_IN_ERRORS else "")
            raise invalid(field, pattern, "matches no file", there, nearest(pattern, alike[:MOST_FILES]))
        paths += matches
    return tuple(dict.fromkeys(paths))


def _matcher(pattern: str) -> Callable[[str], bool]:
    # At the end of a pattern, ** stands for at least the file.
    wanted = (f"{pattern}/*" if posixpath.basename(pattern) == "**" else pattern).split("/")

    def matches(path: str) -> bool:
        parts = path.split("/")
        # How many parts of the path the pattern can have taken so far.
        taken = [0]
        for step in wanted:
            if step == "**":
                taken = range(taken[0], len(parts))
            else:
                taken = [count + 1 for count in taken if count < len(parts) and fnmatchcase(parts[count], step)]
            if not taken:
                return False
        return len(parts) in taken

    return matches


def search_folders(design: Design) -> list[str]:
    """Where a file that the RTL names is looked for, after the folder of the file that names it."""
    return list(dict.fromkeys([*design.include_dirs, ".", *(posixpath.dirname(p) or "." for p in design.sources)]))


def found(names: Iterable[str], folders: Sequence[str], paths: Collection[str]) -> Iterator[str]:
    places = (posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders)
    return (place for place in places if place in paths)


def _with_all_they_name(wanted: list[str], folders: list[str], tree: Tree, name: str) -> dict[str, bytes]:
    """The contents of these files, and of any that a string in them names, as for an include or a memory file."""
    contents: dict[str, bytes] = {}
    size = 0
    file_names = {posixpath.basename(path) for path in tree.paths}
    looked_for: set[str] = set()
    while wanted:
        if (path := wanted.pop()) in contents:
            continue
        if not is_relative_path(path):
            raise invalid("design", path, "is a file name that tools cannot be given safely", PATH_RULE)
        contents[path] = content = tree.read(path)
        size += len(content)
        if len(content) > MOST_FILE_MB * 2**20:
            raise invalid("design", path, "is too large", f"{MOST_FILE_MB} MB for one file")
        if size > MOST_DESIGN_MB * 2**20 or len(contents) > MOST_FILES:
            raise invalid("design", name, "is too large", f"{MOST_DESIGN_MB} MB in {MOST_FILES} files")
        strings = {match.decode(errors="replace") for match in STRING.findall(content)}
        names = {posixpath.normpath(text) for text in strings if posixpath.basename(text) in file_names}
        wanted += found(names, [posixpath.dirname(path)], tree.paths)
        wanted += found(names - looked_for, folders, tree.paths)
        looked_for |= names
    return contents
