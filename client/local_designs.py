"""Finds the files of a sweep's designs on this machine, and names them in the sweep by their digests."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..jobs.basics import values
from ..jobs.basics.problems import invalid
from ..jobs.designs.design import Design, read_design
from ..jobs.designs.projects import OutsideTreeError
from ..jobs.designs.selection import select
from .checkout import checkout_of

_PATH_FIELDS = ("sources", "models", "include_dirs", "data", "constraints", "scripts")
_PROJECTS = ("filelist", "core")
_MOST_WALKED = 200_000


@dataclass(frozen=True)
class LocalSweep:
    document: dict[str, Any]
    # What must be uploaded, by digest.
    contents: dict[str, bytes] = field(default_factory=dict)
    folder: Path = Path()


class FolderTree:
    """The files under a folder, less hidden ones. A link out of the root counts only if a pattern names it."""

    def __init__(self, root: Path, named: list[str]) -> None:
        self._root = root
        self.paths = {*self._walk(), *(path for path in named if (root / path).is_file())}

    def read(self, path: str) -> bytes:
        return (self._root / path).read_bytes()

    def _walk(self) -> Iterator[str]:
        count = 0
        for folder, subfolders, names in os.walk(self._root):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            count += len(names)
            if count > _MOST_WALKED:
                raise invalid(
                    "design", str(self._root), f"holds over {_MOST_WALKED} files; put the sweep nearer its RTL"
                )
            for path in (Path(folder, name) for name in names if not name.startswith(".")):
                if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(self._root.resolve())):
                    yield path.relative_to(self._root).as_posix()


def with_local_files(document: Mapping[str, Any], folder: Path) -> LocalSweep:
    """The sweep with its designs' files. In a git checkout it gets the commit, and is marked if they differ."""
    contents: dict[str, bytes] = {}
    used: list[Path] = []
    strings = sorted(set(_strings(document, inside_params=False)))

    def packed(value: Any) -> Any:
        if isinstance(value, list):
            return [packed(item) for item in value]
        block = values.mapping("design", value)
        if "git" in block or "files" in block:
            return value
        block = {name.replace("-", "_"): item for name, item in block.items()}
        root, design, files = _selected(block, folder.absolute(), strings)
        contents.update((design.files[path], content) for path, content in files.items())
        used.extend(root / path for path in files)
        as_written = {"interface": block["interface"]} if "interface" in block else {}
        return design.model_dump(mode="json", exclude_defaults=True) | as_written

    def visit(block: Any) -> Any:
        if not isinstance(block, Mapping):
            return [visit(item) for item in block] if isinstance(block, list) else block
        change = {"design": packed, "matrix": visit}
        return {
            key: change[name](item) if (name := str(key).strip().lower()) in change and item else item
            for key, item in block.items()
        }

    result = visit(document)
    if used and (checkout := checkout_of(folder, used)):
        given = {str(key).lower() for key, value in result.items() if value not in (None, "")}
        found = {"commit": checkout.commit, "branch": checkout.branch, "dirty": checkout.dirty}
        result = {k: v for k, v in result.items() if str(k).lower() in given or str(k).lower() not in found}
        result |= {name: value for name, value in found.items() if value and name not in given}
    return LocalSweep(result, contents, folder)


def _selected(block: dict[str, Any], folder: Path, strings: list[str]) -> tuple[Path, Design, dict[str, bytes]]:
    """The root of the design's paths, the design and its files. A project file may name files above its own folder."""
    above = folder
    while True:
        root, rooted = _rooted(block, folder, above)
        given = read_design("design", rooted)
        try:
            named = [*given.sources, *given.for_verification, *given.data, *given.constraints]
            return root, *select(given, FolderTree(root, named), strings)
        except OutsideTreeError as error:
            if error.levels > len(root.parents):
                raise
            above = root.parents[error.levels - 1]


def _strings(value: Any, inside_params: bool, depth: int = 6) -> Iterator[str]:
    """The values of parameters, any of which may name a memory file."""
    if isinstance(value, str) and inside_params:
        yield value
    elif isinstance(value, Mapping) and depth:
        for key, item in value.items():
            if inside_params or str(key).lower() in ("params", "matrix"):
                yield from _strings(item, inside_params or str(key).lower() == "params", depth - 1)
    elif isinstance(value, list) and depth:
        for item in value[:1000]:
            yield from _strings(item, inside_params, depth - 1)


def _rooted(block: dict[str, Any], folder: Path, above: Path) -> tuple[Path, dict[str, Any]]:
    """The nearest folder that holds `above` and all that the design lists, and the block as seen from there."""

    def placed(name: str, items: object) -> list[Path]:
        texts = [
            values.text(f"design.{name}", item) for item in (items if isinstance(items, list | tuple) else [items])
        ]
        return [Path(os.path.normpath(folder / text.replace("\\", "/"))) for text in texts]

    glue = values.mapping("design.glue", block.get("glue") or {})
    places = {name: placed(name, block[name]) for name in (*_PATH_FIELDS, *_PROJECTS) if name in block}
    places |= {"glue": placed("glue.sources", glue["sources"])} if "sources" in glue else {}
    fixed = [re.split(r"[*?]", str(place))[0] for group in places.values() for place in group]
    root = Path(os.path.commonpath([os.path.normpath(above), *fixed]))
    for place in places.get("include_dirs", ()):
        if not place.is_dir():
            raise invalid("design.include_dirs", str(place), "is not a folder")
    relative: dict[str, Any] = {
        name: [place.relative_to(root).as_posix() for place in group] for name, group in places.items()
    }
    relative |= {name: relative[name][0] for name in _PROJECTS if len(relative.get(name, ())) == 1}
    relative |= {"glue": glue | {"sources": relative["glue"]}} if "glue" in relative else {}
    # Its strings may name files from the sweep's folder, as they do when the tools run there.
    if (own := Path(os.path.normpath(folder)).relative_to(root).as_posix()) != ".":
        relative["include_dirs"] = [*relative.get("include_dirs", ()), own]
    return root, block | relative
