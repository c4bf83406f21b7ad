"""Finds the algorithms: every folder under `cores/` with a `description.py` is one."""

from functools import cache
from importlib import import_module
from pathlib import Path

from .description import Algorithm
from .evidence import Evidence

ROOT = Path(__file__).parent


@cache
def algorithms() -> dict[str, Algorithm]:
    folders = sorted(path.parent.name for path in ROOT.glob("cores/*/description.py"))
    return {name: import_module(f"{__package__}.cores.{name}.description").ALGORITHM for name in folders}


def evidence(name: str) -> Evidence:
    return import_module(f"{__package__}.cores.{name}.evidence").EVIDENCE
