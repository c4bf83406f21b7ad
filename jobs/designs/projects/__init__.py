"""Reads a project as a team keeps it: a file list, a FuseSoC core, or a project of Vivado or Quartus.

Each format's module fills a `Draft`, and sees the tree only through `Files`.
"""

from ...basics.problems import describe, invalid
from ..tree import Tree
from .draft import Draft
from .filelist import read_filelist
from .files import Files, suffix_of
from .project import OutsideTreeError, Place, Project
from .quartus import read_quartus
from .vivado import read_vivado

__all__ = ["PROJECT_SUFFIXES", "OutsideTreeError", "Project", "read_project"]

PROJECT_SUFFIXES = (".f", ".core", ".xpr", ".qsf")


def read_project(tree: Tree, path: str, target: str | None = None) -> Project:
    """What the project file at `path` says. `target` is one of a FuseSoC core's. Raises `InvalidInputError`."""
    suffix = suffix_of(path)
    if suffix not in PROJECT_SUFFIXES:
        raise invalid("design", path, "is not a project file", describe(PROJECT_SUFFIXES))
    if target is not None and suffix != ".core":
        raise invalid("design.target", target, "is given, but only a FuseSoC core has targets")
    draft = Draft(Files(tree))
    path = draft.files.file(path, ["."], Place("design"))
    if suffix == ".core":
        # FuseSoC is slow to import.
        from .core import read_core

        read_core(draft, path, target or "default")
    else:
        {".f": read_filelist, ".xpr": read_vivado, ".qsf": read_quartus}[suffix](draft, path)
    return draft.finished(Place(path))
