"""Finds the files of each design in a submission, among the uploads or in its repository."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...jobs.basics.problems import InvalidInputError, Problem, invalid
from ...jobs.designs.design import Design, Git
from ...jobs.designs.screening import check_design
from ...jobs.designs.selection import select
from ...jobs.spec.job import JobSpec
from ...jobs.spec.sweep import check_size
from ..context import Service
from ..database.sources import source_content
from .repository import Repository
from .tree import CommitTree


class _Uploads:
    def __init__(self, service: Service, files: Mapping[str, str]) -> None:
        self._service = service
        self.paths = files

    def read(self, path: str) -> bytes:
        if (content := source_content(self._service.database, self.paths[path])) is not None:
            return content
        raise invalid("design.files", path, "has not been uploaded; PUT it to /api/v1/sources/SHA-256 first")


def git_of(spec: JobSpec) -> Git | None:
    return spec.design and spec.design.git


def at_revision(spec: JobSpec, ref: str) -> JobSpec:
    """The same job, with its design from git taken at this branch or commit."""
    assert spec.design and spec.design.git
    git = spec.design.git.model_copy(update={"ref": ref, "commit": None})
    return spec.model_copy(update={"design": spec.design.but(git=git)})


def gathered(service: Service, specs: Sequence[JobSpec]) -> tuple[list[JobSpec], dict[str, bytes]]:
    """The specs with the exact files of their designs, and the content of those that came from git, by digest."""
    strings: dict[Design, set[str]] = defaultdict(set)
    for spec in specs:
        # A run that was imported without its sources has a name and nothing else.
        if spec.design and (spec.design.sources or spec.design.project):
            strings[spec.design].update(value for value in spec.params.values() if isinstance(value, str))
    contents: dict[str, bytes] = {}
    exact = {design: _gathered(service, design, sorted(mentioned), contents) for design, mentioned in strings.items()}
    sizes = {design: len(with_files.model_dump_json(include={"files"})) for design, with_files in exact.items()}
    check_size(sum(sizes[spec.design] for spec in specs if spec.design in sizes))
    return [s.model_copy(update={"design": exact[s.design]}) if s.design in exact else s for s in specs], contents


def _gathered(service: Service, design: Design, mentioned: list[str], contents: dict[str, bytes]) -> Design:
    if design.git:
        repository = Repository(service.settings, design.git.url)
        ref, commit = repository.resolve(design.git.commit or design.git.ref)
        git = design.git.model_copy(update={"commit": commit, "ref": design.git.ref if design.git.commit else ref})
        design, files = _from_tree(design.but(git=git), CommitTree(repository, commit, git.path), mentioned)
        contents.update((design.files[path], content) for path, content in files.items())
    elif design.files:
        design, files = select(design, _Uploads(service, design.files), mentioned)
    else:
        reason = (
            "has no files here: submit it with `montbench run` or the Python client, which upload them, or give `git`"
        )
        raise invalid("design", design.name, reason)
    check_design(design, files)
    return design


def _from_tree(design: Design, tree: CommitTree, mentioned: list[str]) -> tuple[Design, dict[str, bytes]]:
    try:
        return select(design, tree, mentioned)
    except InvalidInputError as error:
        reasons = (
            f"The submodule {path} was not fetched: {url} is not in MONTBENCH_REPOSITORIES."
            for path, url in tree.unlisted.items()
        )
        raise InvalidInputError(*error.problems, *(Problem(field="design.git", message=r) for r in reasons)) from None
