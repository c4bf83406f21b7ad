"""The files of one commit, with those of its submodules."""

import posixpath
import re
from collections.abc import Iterator

from ...jobs.basics.problems import invalid
from ...jobs.designs.selection import MOST_FILE_MB
from .repository import Repository, listed_as

_SUBMODULE, _LINK = "160000", "120000"
_DEEPEST = 5


class CommitTree:
    """Regular files only: a link could point anywhere. `unlisted` has the submodules that may not be fetched."""

    def __init__(self, repository: Repository, commit: str, folder: str = "") -> None:
        self.unlisted: dict[str, str] = {}
        prefix = f"{folder}/" if folder else ""
        entries = self._walk(repository, commit, "", _DEEPEST)
        self.paths = {path.removeprefix(prefix): blob for path, blob in entries if path.startswith(prefix)}

    def read(self, path: str) -> bytes:
        repository, blob, size = self.paths[path]
        if size > MOST_FILE_MB * 2**20:
            raise invalid("design", path, "is too large", f"{MOST_FILE_MB} MB for one file")
        return repository.output("cat-file", "blob", blob)

    def _walk(
        self, repository: Repository, commit: str, prefix: str, depth: int
    ) -> Iterator[tuple[str, tuple[Repository, str, int]]]:
        for entry in filter(None, repository.text("ls-tree", "-r", "-l", "-z", commit).split("\0")):
            facts, _, path = entry.partition("\t")
            mode, _, name, size = facts.split()
            if mode == _SUBMODULE:
                url = _submodule_url(repository, commit, path)
                if depth and listed_as(repository.settings, url):
                    inner = Repository(repository.settings, url)
                    yield from self._walk(inner, inner.resolve(name)[1], f"{prefix}{path}/", depth - 1)
                else:
                    self.unlisted[prefix + path] = url
            elif mode != _LINK:
                yield prefix + path, (repository, name, int(size))


def _submodule_url(repository: Repository, commit: str, path: str) -> str:
    if not repository.output("ls-tree", commit, ".gitmodules"):
        return ""
    entries = repository.text("config", "--no-includes", "-z", "--list", "--blob", f"{commit}:.gitmodules").split("\0")
    config = {key: value for key, _, value in (entry.partition("\n") for entry in entries)}
    name = next((key.removesuffix(".path") for key in config if key.endswith(".path") and config[key] == path), "")
    url = config.get(f"{name}.url", "")
    if not url.startswith(("./", "../")):
        return url
    host, base = re.findall(r"^(\w+://[^/]*|[^/]*:|)(.*)", repository.url)[0]
    return host + posixpath.normpath(posixpath.join(base, url))
