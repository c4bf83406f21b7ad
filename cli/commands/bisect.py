"""`montbench bisect`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ...client import ApiError, Client
from ...client.local_designs import LocalSweep, with_local_files
from ...jobs.api.verdict_text import cause_lines, finding_text, printable
from ...jobs.api.verdicts import MOST_LOGGED, REGRESSED, Commit, Finding, Regression, Verdict
from ...jobs.basics.problems import InvalidInputError, Problem, invalid
from .. import exits
from ..ci import commits
from ..ci.bisection import first_bad
from ..ci.running import MaxSeeds, SmallestChange, run_check
from ..options import Format, FormatOption, Server, Workers
from ..output import note, print_rows
from ..sweep_files import find_sweep, names_git, with_options
from ..wiring import connected

_COLUMNS = ("series", "title", "metric", "commit", "author", "subject", "suspects", "change_percent")


@dataclass(frozen=True)
class _Span:
    good: str
    bad: str
    sweep_at: Callable[[str], LocalSweep]
    # Known here only for a local checkout. The service knows those of its repositories.
    commits: list[Commit] = field(default_factory=list)


def bisect(
    target: Annotated[
        str,
        typer.Argument(metavar="FILE-OR-REGRESSION", help="A sweep, or the id of a regression in a design from git."),
    ],
    good: Annotated[str | None, typer.Option(metavar="COMMIT", help="One from before the regression.")] = None,
    bad: Annotated[str | None, typer.Option(metavar="COMMIT", help="One that has it; by default HEAD.")] = None,
    smallest_change: SmallestChange = None,
    max_seeds: MaxSeeds = None,
    workers: Workers = None,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Find the first bad commit, with the statistics of `check`. Nothing is checked out, and no history is changed."""
    by_id = re.fullmatch("[0-9a-f]{16}", target) and not Path(target).exists()
    span = None if by_id else _of_file(target, good, bad or "HEAD")
    with connected(server, workers) as session:
        regression = None
        if span is None:
            regression = session.client.regression(target)
            span = _of_regression(session.client, regression, good, bad)
        sweep_at = cache(span.sweep_at)

        @cache
        def compare(before: str, after: str, *series: str) -> list[Verdict]:
            note(f"Comparing {after[:10]} with {before[:10]}.")
            options = {"smallest_change": smallest_change, "max_seeds": max_seeds, "series": series}
            return run_check(session, sweep_at(after), sweep_at(before), **options).verdicts

        whole = compare(span.good, span.bad)
        losses = [
            (verdict, finding)
            for verdict in whole
            for finding in verdict.findings
            if finding.verdict == REGRESSED and (regression is None or finding.metric == regression.finding.metric)
        ]
        if not losses:
            found = "; ".join(
                f"{verdict.title} is {verdict.verdict}. {verdict.note or ''}".strip() for verdict in whole[:5]
            )
            raise invalid("--bad", span.bad, f"shows no regression since {span.good}: {found.rstrip('.')}")
        rows = [_search(span, verdict, loss, compare, format) for verdict, loss in losses]
    if format is not Format.TABLE:
        print_rows(_COLUMNS, rows, format)
    if not all(row["commit"] for row in rows):
        raise typer.Exit(exits.FAILED)


def _search(
    span: _Span, verdict: Verdict, loss: Finding, compare: Callable[..., list[Verdict]], format: Format
) -> dict[str, Any]:
    def measure(before: str, after: Commit) -> tuple[Verdict | None, Finding | None]:
        try:
            found = compare(before, after.id, verdict.series)[0]
        except (InvalidInputError, ApiError) as error:
            if isinstance(error, ApiError) and error.status != 422:
                raise
            note(f"{after.id[:10]} is skipped. {error}")
            return None, None
        return found, next((finding for finding in found.findings if finding.metric == loss.metric), None)

    between = span.commits or (verdict.cause.commits if verdict.cause else [])
    if not between or not verdict.baseline:
        raise invalid("--good", span.good, f"has no commits after it that are known to lead to {verdict.title}")
    if not span.commits and len(between) >= MOST_LOGGED:
        raise invalid("--good", span.good, f"is {MOST_LOGGED} commits or more before {span.bad}; give a later one")
    good = verdict.baseline.commit or span.good
    culprit = first_bad(between, loss, lambda commit: measure(good, commit)[1])
    commit, sure = culprit.suspects[-1], len(culprit.suspects) == 1
    alone, share = measure(culprit.last_good.id if culprit.last_good else good, commit)
    if format is Format.TABLE:
        lines = [f"{verdict.title}: {finding_text(loss)}"]
        lines += ["First bad commit:" if sure else "Some commits could not be measured. The first bad one is among:"]
        lines += [f"  {item.id} {item.subject} ({item.author})" for item in culprit.suspects]
        if share and (share.verdict != REGRESSED or share != loss):
            rest = "" if share.verdict == REGRESSED else " That is no regression by itself: the loss has built up."
            lines.append(f"Against the last good commit: {finding_text(share)}.{rest}")
        cause = alone and alone.cause
        lines += cause_lines(cause.model_copy(update={"commits": []}))[1:] if cause else []
        print(printable("\n".join(lines)), end="\n\n", flush=True)
    named = {"commit": commit.id, "author": commit.author, "subject": commit.subject}
    return {
        **{"series": verdict.series, "title": verdict.title, "metric": loss.metric},
        **(named if sure else dict.fromkeys(named)),
        "suspects": " ".join(item.id for item in culprit.suspects),
        "change_percent": share and share.change_percent,
    }


def _of_file(name: str, good: str | None, bad: str) -> _Span:
    file, document, folder = find_sweep(name)
    if good is None:
        raise InvalidInputError(
            Problem(field="--good", message="--good: a commit from before the regression is needed.")
        )
    if not with_local_files(document, folder).contents:
        if not names_git(document):
            raise invalid("FILE-OR-REGRESSION", name, "has no design of your own, so it has no commits to search")
        return _Span(good, bad, partial(_in_git, document))
    ends: list[str] = []
    for option, ref in (("--good", good), ("--bad", bad)):
        if not (commit := commits.commit_of(folder, ref)):
            raise invalid(option, ref, f"is not a commit of a git checkout at {folder.resolve()}")
        ends.append(commit)
    between = commits.log(folder, "--first-parent", "..".join(ends))
    if not between or commits.log(folder, "-1", "..".join(reversed(ends))):
        raise invalid("--good", good, f"is not an ancestor of {bad}")
    at = partial(commits.sweep_at, file=file, document=document, folder=folder, auxiliary=True)
    return _Span(ends[0], ends[1], at, between)


def _in_git(document: dict[str, Any], commit: str) -> LocalSweep:
    return LocalSweep(with_options(document, commit=None if commit == "HEAD" else commit, auxiliary=True))


def _of_regression(client: Client, regression: Regression, good: str | None, bad: str | None) -> _Span:
    before, after = regression.cause.before, regression.cause.after
    good, bad = good or (before and before.source.commit), bad or after.source.commit
    specs = [client.job(side.job).spec for side in (before or after, after)]
    if not (good and bad and all(spec.design and spec.design.git for spec in specs)):
        way = f"; in its checkout, run `montbench bisect FILE --good {good} --bad {bad}`" if good and bad else ""
        raise invalid(
            "FILE-OR-REGRESSION", regression.id, f"is not between two commits that the service can fetch{way}"
        )
    old, new = (spec.model_dump(mode="json", exclude_defaults=True, exclude={"design": {"files"}}) for spec in specs)
    return _Span(good, bad, lambda commit: _in_git(old if commit == good else new, commit))
