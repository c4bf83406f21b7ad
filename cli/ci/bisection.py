"""Finds the first commit at which a metric has regressed. These are pure functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...jobs.api.verdicts import INCONCLUSIVE, REGRESSED, Commit, Finding


@dataclass(frozen=True)
class Culprit:
    # Null for the good commit that the search started from.
    last_good: Commit | None
    # The first bad commit, after any that could not be measured and so may be to blame instead.
    suspects: Sequence[Commit]


def first_bad(commits: Sequence[Commit], loss: Finding, probe: Callable[[Commit], Finding | None]) -> Culprit:
    """Bisects `commits`, whose last has this `loss`. `probe` compares one with the good commit before them all."""
    good, bad = -1, len(commits) - 1
    skipped: set[int] = set()
    while untried := [index for index in range(good + 1, bad) if index not in skipped]:
        middle = untried[len(untried) // 2]
        verdict = _is_bad(probe(commits[middle]), loss)
        if verdict is None:
            skipped.add(middle)
        elif verdict:
            bad = middle
        else:
            good = middle
    return Culprit(commits[good] if good >= 0 else None, commits[good + 1 : bad + 1])


def _is_bad(finding: Finding | None, loss: Finding) -> bool | None:
    if finding is None or finding.verdict != INCONCLUSIVE:
        return finding and finding.verdict == REGRESSED
    if finding.change_percent is None or not loss.change_percent:
        return None
    # One that the seeds cannot settle goes to the end that it is nearer to.
    return finding.change_percent / loss.change_percent > 0.5
