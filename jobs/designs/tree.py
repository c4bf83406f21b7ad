"""What a folder, a commit and a set of uploads have in common."""

from collections.abc import Collection
from typing import Protocol


class Tree(Protocol):
    """Regular files by relative path."""

    @property
    def paths(self) -> Collection[str]: ...

    def read(self, path: str) -> bytes: ...
