"""The verdict on one series of a check, and what follows from it for the series' regressions and its level."""

from dataclasses import dataclass, field
from functools import cache, partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.verdict_text import change_text
from ...jobs.api.verdicts import (
    ACCEPTED,
    CONDITIONS,
    EXACTLY,
    FIXED,
    FMAX,
    IMPROVED,
    INCONCLUSIVE,
    METRICS,
    NEW,
    OPEN,
    REGRESSED,
    UNCHANGED,
    VERDICTS,
    Budget,
    Cause,
    Finding,
    Verdict,
)
from ...jobs.basics.caveats import Caveat
from ...jobs.basics.digests import json_digest
from ...jobs.metrics.derivation import MORE_IS_BETTER
from ...jobs.spec.budgets import is_met
from ..browsing.queries import find_job
from ..database.tables import JobRow
from ..results.job_view import job_view
from ..submissions.intake import new_id
from .causes import Causes
from .decision import level
from .points import has_answer, results_before, source_of, subject, tool_change
from .scales import Scales
from .tables import CheckRow, LevelRow, RegressionRow


@dataclass
class Judgement:
    """Rows that belong to no session, to be merged if the round is the last."""

    job_serial: int
    verdict: Verdict
    level: LevelRow | None = None
    # New ones, and in a proposed change the open one with its latest figures.
    regressions: list[RegressionRow] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)


def on_own_branch(check: CheckRow, job: JobRow) -> bool:
    """The job is the next in its branch's history, and not a change that is proposed for some branch."""
    return check.baseline in (None, job.branch) and not (job.dirty or job.auxiliary)


class SeriesJudge:
    def __init__(self, session: Session, check: CheckRow, job: JobRow, scales: Scales, causes: Causes) -> None:
        self._session, self._check, self._job, self._scales, self._causes = session, check, job, scales, causes
        self._job_of = cache(partial(find_job, session))
        self._own = on_own_branch(check, job)
        self._scope = json_digest([job.series_key, job.branch, self._own])
        stored = session.get(LevelRow, self._scope)
        self._marks, self._latest = (dict(stored.marks), dict(stored.latest)) if stored else ({}, {})
        self._base = self._find(check.bases.get(job.series_key))
        self._result, superseded = self._last_result()
        # A probe of a bisection leaves no trace, and nor does a pipeline that runs again after later ones.
        self._recorded = not (job.auxiliary or superseded)
        if superseded:
            self._own, self._marks, self._latest = False, {}, {}
        standing = select(RegressionRow).where(
            RegressionRow.series_key == job.series_key, RegressionRow.status != FIXED
        )
        self._standing = [] if job.auxiliary else session.scalars(standing.order_by(RegressionRow.serial)).all()
        self._regressions: list[RegressionRow] = []
        self._fixed: list[str] = []
        self._cause: Cause | None = None

    def judge(self) -> Judgement:
        job, view = self._job, job_view(self._job, lambda _: None)
        judged = max(self._latest.values(), key=lambda job_id: self._job_of(job_id).serial, default=None)
        baseline = self._base or self._find(judged) or self._result
        findings = [finding for metric in METRICS if (finding := self._finding(metric))]
        findings += self._lost(baseline, view.unknown)
        note = None if findings else self._why_none(baseline)
        if (fmax := self._scales.samples(job).get(FMAX)) and all(finding.metric != FMAX for finding in findings):
            if self._own:
                self._scales.keep_as_baseline(job)
            if findings:
                unmatched = {"after": level(fmax), "note": "The baseline has none to compare with."}
                findings.append(Finding(metric=FMAX, verdict=NEW, basis=EXACTLY, **unmatched))
        verdict = Verdict(
            series=job.series_key,
            title=view.spec.title(),
            job=job.id,
            source=view.source,
            baseline=baseline and source_of(baseline),
            verdict=min(
                (finding.verdict for finding in findings),
                key=VERDICTS.index,
                default=INCONCLUSIVE if baseline or not has_answer(job) else NEW,
            ),
            findings=findings,
            tool_change=self._tool_change(baseline),
            note=note,
            failure=None if view.answered else view.failure.message if view.failure else f"The job was {view.status}.",
            budgets=[_budget(name, limit, getattr(view.metrics, name)) for name, limit in self._check.budgets.items()],
            caveats=view.caveats,
            baseline_caveats=self._caveats_of(baseline),
            cause=self._cause,
        )
        levels = LevelRow(scope=self._scope, marks=self._marks, latest=self._latest) if self._own else None
        return Judgement(job.serial, verdict, levels, self._regressions, self._fixed)

    def _caveats_of(self, baseline: JobRow | None) -> list[Caveat]:
        """After a change of tools or method, the baseline is compared as it was measured again."""
        point = baseline and has_answer(baseline) and has_answer(self._job) and self._scales.point(baseline, self._job)
        return job_view(point.job, lambda _: None).caveats if point else []

    def _find(self, job_id: str | None) -> JobRow | None:
        return self._job_of(job_id) if job_id else None

    def _last_result(self) -> tuple[JobRow | None, bool]:
        """The baseline branch's latest result, and whether its history has already gone past this job."""
        job, session = self._job, self._session
        if job.auxiliary:
            return None, False
        earlier = results_before(job, self._check.baseline or job.branch)
        last = session.scalar(earlier.limit(1))
        if not self._own:
            return last, False
        overtaken = any(self._job_of(other).serial > job.serial for other in set(self._latest.values()))
        # What a schedule runs is the head of its branch, even if that has been set back.
        if last and job.commit and (seen := session.scalars(earlier.where(JobRow.commit == job.commit)).all()):
            overtaken |= last.commit != job.commit and not self._check.schedule
            last = session.scalar(earlier.where(JobRow.serial < seen[-1].serial).limit(1)) or last
        return last, overtaken

    def _finding(self, metric: str) -> Finding | None:
        samples = self._scales.samples(self._job).get(metric)
        if not samples:
            return None
        choices = (self._base, self._find(self._latest.get(metric)), None if self._base else self._result)
        previous = next((job for job in choices if job and metric in self._scales.samples(job)), None)
        step = previous and self._compare(previous, metric)
        if metric == "correct" and samples == [0] and not (step and step.verdict == REGRESSED):
            # A wrong result needs no baseline.
            previous, step = None, Finding(metric=metric, verdict=REGRESSED, basis=EXACTLY, after=0)
        mine = [row for row in self._standing if self._recorded and (row.scope, row.metric) == (self._scope, metric)]
        still_open = [row for row in mine if row.status == OPEN]
        if self._own:
            return self._in_history(metric, previous, step, still_open)
        if step and step.verdict == REGRESSED:
            step = self._loss(previous, step, replacing=next(iter(still_open), None))
        if step and (step.accepted or step.verdict in (UNCHANGED, IMPROVED)):
            self._fixed += [row.id for row in still_open]
        return step

    def _in_history(
        self, metric: str, previous: JobRow | None, step: Finding | None, still_open: list[RegressionRow]
    ) -> Finding | None:
        job = self._job
        self._latest[metric] = job.id
        self._marks.setdefault(metric, (previous or job).id)
        if fixed := [row for row in still_open if self._recovered(row)]:
            self._fixed += [row.id for row in fixed]
            self._marks[metric] = fixed[0].mark_job or job.id
        mark = self._job_of(self._marks[metric])
        drift = None if mark is job or mark is previous else self._compare(mark, metric)
        drift = drift and drift.model_copy(update={"drift": True})
        for before, finding in ((previous, step), (mark, drift)):
            if finding and finding.verdict == REGRESSED:
                finding = self._loss(before, finding)
                self._marks[metric] = job.id
                if not finding.accepted or len(fixed) == len(still_open):
                    return finding
        if (against_mark := drift or step) and against_mark.verdict == IMPROVED:
            self._marks[metric] = job.id
        if unmended := next((row for row in still_open if row not in fixed), None):
            return self._unmended(unmended)
        return drift if drift and (step is None or (step.verdict == UNCHANGED != drift.verdict)) else step

    def _compare(self, baseline: JobRow, metric: str) -> Finding | None:
        return self._scales.compare(baseline, self._job, metric)

    def _since(self, row: RegressionRow) -> Finding | None:
        """Against what there was before this regression."""
        before = self._find(row.before_job)
        return before and self._compare(before, row.metric)

    def _recovered(self, row: RegressionRow) -> bool:
        """At least half of the loss must be back, or one near the threshold would be fixed and reported in turn."""
        if row.metric in CONDITIONS:
            return self._scales.samples(self._job)[row.metric] == [1]
        finding, reported = self._since(row), row.finding["change_percent"]
        if finding is None or finding.verdict not in (UNCHANGED, IMPROVED):
            return False
        return not reported or (finding.change_percent or 0) / reported <= 0.5

    def _unmended(self, row: RegressionRow) -> Finding:
        self._cause = self._cause or Cause.model_validate(row.cause)
        finding = self._since(row) or Finding.model_validate(row.finding)
        known = {"verdict": REGRESSED, "regression": row.id, "note": "Reported before, and neither fixed nor accepted."}
        return finding.model_copy(update=known | {"drift": row.finding["drift"]})

    def _loss(self, before: JobRow | None, finding: Finding, replacing: RegressionRow | None = None) -> Finding:
        """Ties the finding to the regression that it is, which is new unless this loss is already known."""
        job = self._job
        known = next((row for row in self._standing if row is not replacing and self._is(row, before, finding)), None)
        if known and known.status == ACCEPTED:
            note = f"Accepted by {known.accepted_by}: {known.reason}"
            return finding.model_copy(update={"regression": known.id, "accepted": True, "note": note})
        measured = before and self._scales.point(before, job)
        cause = self._causes.between(before, measured and measured.job, job)
        self._cause = self._cause or cause
        if known or not self._recorded:
            return finding.model_copy(update={"regression": known and known.id})
        finding = finding.model_copy(update={"regression": replacing.id if replacing else new_id()})
        row = RegressionRow(
            serial=replacing and replacing.serial,
            id=finding.regression,
            series_key=job.series_key,
            branch=job.branch,
            scope=self._scope,
            metric=finding.metric,
            status=OPEN,
            check_id=self._check.id,
            before_job=before and before.id,
            after_job=job.id,
            mark_job=self._marks.get(finding.metric),
            finding=finding.model_dump(mode="json"),
            cause=cause.model_dump(mode="json"),
            created_at=replacing and replacing.created_at,
        )
        self._regressions.append(row)
        return finding

    def _is(self, row: RegressionRow, before: JobRow | None, finding: Finding) -> bool:
        """Whether this loss is that regression. What was accepted in a merge request stays so once it is merged."""
        here = row.scope == self._scope
        if row.metric != finding.metric or row.id in self._fixed or not (here or row.status == ACCEPTED):
            return False
        if before is None:
            return here
        earlier, later = self._find(row.before_job), self._job_of(row.after_job)
        same_start = earlier is not None and subject(earlier) == subject(before)
        if subject(later) == subject(self._job):
            return same_start or row.status == OPEN
        further = self._compare(later, row.metric) if here and same_start else None
        return further is not None and further.verdict != REGRESSED

    def _lost(self, baseline: JobRow | None, unknown: dict[str, str]) -> list[Finding]:
        """Figures that the baseline has, and that this job lacks although it was built."""
        new, old = self._scales.samples(self._job), self._scales.samples(baseline) if baseline else {}
        return [
            Finding(metric=name, verdict=INCONCLUSIVE, basis=EXACTLY, before=level(old[name]), note=unknown[name])
            for name in METRICS
            if new.get("fits") == [1] and name in old and name in unknown
        ]

    def _why_none(self, baseline: JobRow | None) -> str:
        if not has_answer(self._job):
            return "The job has no figures, so nothing was compared."
        if baseline:
            reason = baseline.failure["message"] if baseline.failure else f"Its job was {baseline.status}."
            return f"The baseline has no figures to compare with. {reason}"
        branch = self._check.baseline or self._job.branch
        return f"There is no baseline: {f'the branch {branch}' if branch else 'this series'} has no earlier result."

    def _tool_change(self, baseline: JobRow | None) -> str | None:
        if not (baseline and has_answer(baseline) and has_answer(self._job)):
            return None
        if not (change := tool_change(baseline, self._job)):
            return None
        if not (again := self._scales.point(baseline, self._job)):
            return f"The tools have changed ({change}), and the baseline could not be measured with the new ones."
        old = self._scales.samples(baseline)
        moved = [
            change_text(name, level(old[name]), level(again.samples[name]))
            for name in METRICS
            if name in old and name in again.samples and level(old[name]) != level(again.samples[name])
        ]
        effect = "; ".join(moved) or "no figure moved"
        return (
            f"The tools have changed ({change}), so both sides are measured with the new ones. By that alone: {effect}."
        )


def _budget(metric: str, limit: float, value: float | None) -> Budget:
    at_least, met = metric in MORE_IS_BETTER, is_met(metric, limit, value)
    return Budget(metric=metric, limit=limit, at_least=at_least, value=value, met=met)
