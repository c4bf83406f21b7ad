"""Reads the sweep that a command is given: a file, standard input or a suite, with the files of its designs."""

import sys
from pathlib import Path
from typing import Any

from ..client.local_designs import LocalSweep, with_local_files
from ..jobs.basics.documents import load_document
from ..jobs.basics.problems import describe, invalid, nearest
from ..jobs.spec.sweep import expand_sweep
from ..jobs.suites import suites


def read_sweep(name: str, **options: object) -> LocalSweep:
    """A sweep with its designs' files, found from its own folder. Options that are not None replace the file's."""
    _, document, folder = find_sweep(name)
    return with_local_files(with_options(document, **options), folder)


def find_sweep(name: str) -> tuple[Path | None, dict[str, Any], Path]:
    """Its file, unless it comes through a pipe; its document; and the folder that its paths start from."""
    path = None if name == "-" else _find(name)
    document = load_sweep(path.read_bytes() if path else sys.stdin.buffer.read())
    return (path, document, path.parent) if path and path.is_file() else (None, document, Path())


def load_sweep(content: bytes) -> dict[str, Any]:
    document = load_document(content)
    if not isinstance(document, dict):
        # This says what is wrong with it.
        expand_sweep(document)
    return document


def with_options(document: dict[str, Any], **options: object) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None}
    return {key: value for key, value in document.items() if str(key).lower() not in given} | given


def _find(name: str) -> Path:
    path = Path(name) if Path(name).exists() and not Path(name).is_dir() else suites().get(name.lower())
    if path is None:
        allowed = f"a YAML or JSON file, or one of {describe(list(suites()))}"
        raise invalid("FILE-OR-SUITE", name, "is neither a file nor a suite", allowed, nearest(name, list(suites())))
    return path


def names_git(value: object) -> bool:
    """Whether a design of this sweep is fetched by the service."""
    if isinstance(value, dict):
        return any(str(key).lower() == "git" or names_git(item) for key, item in value.items())
    return isinstance(value, list) and any(map(names_git, value))
