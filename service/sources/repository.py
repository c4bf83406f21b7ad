"""The service's own bare copy of a repository that its operator lists. Nothing is ever checked out, so no hook runs."""

import os
import re
import shlex
import subprocess

from filelock import FileLock

from ...jobs.api.verdicts import MOST_LOGGED, Commit
from ...jobs.basics.digests import text_digest
from ...jobs.basics.problems import describe, invalid, nearest
from ..errors import ServiceError
from ..settings import Settings

_COMMIT = re.compile("[0-9a-f]{7,64}")
_REF = re.compile(r"(?!-)(?!.*\.\.)[^\s~^:?*\[\\]+")
_INHERITED = ("PATH", "HOME", "SYSTEMROOT", "SSH_AUTH_SOCK", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy")
_TIME_LIMIT_S = 150


def listed_as(settings: Settings, url: str) -> str | None:
    """The operator's own spelling of this URL, which alone is ever given to git."""

    def plain(text: str) -> str:
        return text.rstrip("/").removesuffix(".git")

    return next((listed for listed in settings.repositories if plain(listed) == plain(url)), None)


class Repository:
    def __init__(self, settings: Settings, url: str) -> None:
        listed = listed_as(settings, url)
        if listed is None:
            raise invalid(
                "design.git.url", url, "is not in this service's MONTBENCH_REPOSITORIES, so it is not fetched"
            )
        self.settings, self.url = settings, listed
        self._folder = settings.home / "git" / f"{text_digest(listed)[:32]}.git"

    def resolve(self, ref: str) -> tuple[str, str]:
        """The name and the commit of a branch, tag or commit, as the remote has it now.

        HEAD is the default branch. A tag is named in full, as refs/tags/NAME, so that it is not taken for a branch.
        """
        if not _REF.fullmatch(ref):
            raise invalid("design.git.ref", ref, "is not the name of a branch, a tag or a commit")
        if len(ref) >= 40 and _COMMIT.fullmatch(ref) and self._commit(ref):
            return ref, ref
        self._fetch(
            "--prune", "--force", "--no-tags", "--", self.url, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"
        )
        if ref == "HEAD":
            default = re.match(r"ref: refs/heads/(\S+)", self.text("ls-remote", "--symref", "--", self.url, "HEAD"))
            ref = default[1] if default else ref
        branch, tag = f"refs/heads/{ref}", f"refs/tags/{ref}"
        names = [branch, tag, ref] if _COMMIT.fullmatch(ref) else [branch, tag]
        commit = None if ref.startswith("refs/") else next(filter(None, map(self._commit, names)), None)
        if commit is None and (ref.startswith("refs/") or len(ref) >= 40):
            # The head of a merge request, or a commit that is on no branch.
            kept = f"refs/fetched/{text_digest(ref)[:32]}"
            if self._fetch("--force", "--", self.url, f"{ref}:{kept}", check=False):
                commit = self._commit(kept)
        if commit is None:
            known = self.text(
                "for-each-ref", "--format=%(refname:short)", "--count=30", "refs/heads", "refs/tags"
            ).split()
            raise invalid("design.git.ref", ref, f"is not in {self.shown}", describe(known), nearest(ref, known))
        is_tag = not self._commit(branch) and self._commit(tag)
        return tag if is_tag else ref, commit

    def log(self, after: str, until: str) -> list[Commit]:
        """The first-parent history between two commits that have been resolved, oldest first."""
        if not (_COMMIT.fullmatch(after) and _COMMIT.fullmatch(until) and self._commit(after) and self._commit(until)):
            return []
        lines = self.text("log", "--first-parent", f"-{MOST_LOGGED}", "--format=%H%x00%an%x00%s", f"{after}..{until}")
        return [Commit.of(*line.split("\0", 2)) for line in reversed(lines.split("\n")) if line]

    def merge_base(self, one: str, other: str) -> str | None:
        """The nearest common ancestor of two commits that have been resolved."""
        return self._answer("merge-base", "--end-of-options", one, other)

    @property
    def shown(self) -> str:
        return _without_password(self.url)

    def text(self, *arguments: str) -> str:
        return self.output(*arguments).decode(errors="replace")

    def output(self, *arguments: str) -> bytes:
        done = self._git(*arguments)
        if done.returncode:
            reason = " ".join(_without_password(done.stderr.decode(errors="replace")).split())[:500]
            raise ServiceError(f"git {arguments[0]} failed for {self.shown}: {reason}")
        return done.stdout

    def _commit(self, name: str) -> str | None:
        return self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def _answer(self, *arguments: str) -> str | None:
        """What a query prints, or None if it finds nothing."""
        done = self._git(*arguments)
        return done.stdout.decode().strip() if done.returncode == 0 else None

    def _fetch(self, *arguments: str, check: bool = True) -> bool:
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder.with_suffix(".lock")):
            if not (self._folder / "HEAD").exists():
                self.output("init", "--bare", "--quiet", "--template=")
            if check:
                self.output("fetch", "--quiet", "--no-recurse-submodules", *arguments)
                return True
            return self._git("fetch", "--quiet", "--no-recurse-submodules", *arguments).returncode == 0

    def _git(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        ssh = ["ssh", "-o", "BatchMode=yes"]
        if key := self.settings.repositories[self.url]:
            ssh += ["-o", "IdentitiesOnly=yes", "-i", str(key)]
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "GIT_DIR": str(self._folder),
            "GIT_SSH_COMMAND": shlex.join(ssh),
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ALLOW_PROTOCOL": "file:https:http:ssh",
            "LC_ALL": "C",
        }
        # A redirect would lead to a place that the operator did not list.
        command = ["git", "-c", "http.followRedirects=false", "-c", "gc.auto=0", *arguments]
        try:
            return subprocess.run(
                command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIME_LIMIT_S
            )
        except FileNotFoundError:
            raise ServiceError("The service has no git. Install it there, or upload the sources.") from None
        except subprocess.TimeoutExpired:
            raise ServiceError(f"git {arguments[0]} took over {_TIME_LIMIT_S} s for {self.shown}.") from None


def _without_password(text: str) -> str:
    return re.sub(r"(https?://)[^/@\s]*@", r"\1", text)
