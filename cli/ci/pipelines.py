"""What a CI system's environment says of the pipeline that is running."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Pipeline:
    branch: str | None = None
    commit: str | None = None
    # Where a merge request is to go, and else the repository's default branch.
    baseline: str | None = None


# For GitHub Actions, GitLab and Jenkins. Of each list, the first that is set counts.
_SYSTEMS = (
    {
        "request": ("GITHUB_REF_NAME",),
        "source": ("GITHUB_HEAD_REF",),
        "branch": ("GITHUB_REF_NAME",),
        "commit": ("GITHUB_SHA",),
        "baseline": ("GITHUB_BASE_REF",),
    },
    {
        "request": ("CI_MERGE_REQUEST_IID",),
        "source": ("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",),
        "branch": ("CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME"),
        "commit": ("CI_COMMIT_SHA",),
        "baseline": ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_DEFAULT_BRANCH"),
    },
    {
        "request": ("CHANGE_ID",),
        "source": ("CHANGE_BRANCH",),
        "branch": ("BRANCH_NAME",),
        "commit": ("GIT_COMMIT",),
        "baseline": ("CHANGE_TARGET",),
    },
)


def pipeline_of(environment: Mapping[str, str]) -> Pipeline:
    for system in _SYSTEMS:
        found = {key: next(filter(None, map(environment.get, names)), None) for key, names in system.items()}
        if found["commit"]:
            branch = found["source"] or found["branch"]
            # A fork's `main` must not pass for the history of ours.
            if found["source"] and branch == found["baseline"]:
                branch = f"request/{(found['request'] or branch or '').partition('/')[0]}"
            return Pipeline(branch, found["commit"], found["baseline"])
    return Pipeline()
