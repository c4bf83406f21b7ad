"""Importing vendor runs."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..jobs.vendors.archives import Entry, pack, unpack, wanted_files
from ..jobs.vendors.imports import Imported
from .calls import Calls


class Imports(Calls):
    def import_runs(self, path: str | Path, **options: str | None) -> Imported:
        """Sends the reports in a folder or an archive. The options are those of `POST /imports`: `run`, `clock`, …"""
        params = {name: value for name, value in options.items() if value}
        return self._one(Imported, "POST", "/imports", content=pack(files_at(Path(path))), params=params)


def files_at(path: Path) -> dict[str, bytes]:
    """The reports and logs in a folder or an archive, or the one that this path names."""
    if path.is_dir():
        return wanted_files(_entries(path))
    with path.open("rb") as file:
        files = unpack(file)
    return wanted_files([_entry(path.name, path)]) if files is None else files


def _entries(root: Path) -> Iterator[Entry]:
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        for path in (Path(folder, name) for name in names):
            # What a link leads to outside the folder is not the run's, and is not sent anywhere.
            if path.is_file() and path.resolve().is_relative_to(root.resolve()):
                yield _entry(path.relative_to(root).as_posix(), path)


def _entry(name: str, path: Path) -> Entry:
    return Entry(name, path.stat().st_size, partial(path.open, "rb"))
