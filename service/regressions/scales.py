"""Compares two jobs with the same tools on both sides, and notes the seeds that it lacks for that."""

from dataclasses import dataclass, replace
from itertools import count

from sqlalchemy.orm import Session

from ...jobs.api.verdicts import CONDITIONS, EXACTLY, FMAX, INCONCLUSIVE, Finding
from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.toolchains import ESTIMATOR, VENDOR_TOOLCHAINS
from ..database.tables import Document, JobRow
from .decision import BASELINE_SEEDS, Rules, level, same_circuit, weigh_count, weigh_seeds, weigh_single
from .points import Point, point_of, setup_of, subject


@dataclass(frozen=True)
class Want:
    """The design of `job` is to be measured with the tools of `like`."""

    job: JobRow
    like: JobRow
    seeds: range


class Scales:
    """For one round of one check. While there are `wants`, its findings are not final."""

    def __init__(self, session: Session, rules: Rules, max_vendor_seeds: int, asked: Document) -> None:
        self.wants: dict[str, Want] = {}
        self._session, self._asked = session, asked
        self._rules = rules
        self._vendor_rules = replace(rules, max_seeds=min(rules.max_seeds, max_vendor_seeds))
        self._points: dict[tuple[int, int], Point | None] = {}

    def point(self, job: JobRow, like: JobRow) -> Point | None:
        if (key := (job.serial, like.serial)) not in self._points:
            self._points[key] = point_of(self._session, job, like)
        return self._points[key]

    def samples(self, job: JobRow) -> dict[str, list[float]]:
        point = self.point(job, job)
        return point.samples if point else {}

    def keep_as_baseline(self, job: JobRow) -> None:
        if FMAX in self.samples(job) and _has_seeds(job):
            self._want(job, job, BASELINE_SEEDS)

    def compare(self, baseline: JobRow, job: JobRow, metric: str) -> Finding | None:
        """None if either of them does not have this metric."""
        new = self.samples(job).get(metric)
        if not new or metric not in self.samples(baseline):
            return None
        before, after = self.point(baseline, job), self.point(job, job)
        if before is None and not baseline.imported:
            self._want(baseline, job, BASELINE_SEEDS if _has_seeds(job) and FMAX in self.samples(job) else 1)
        if not (before and after and (old := before.samples.get(metric))):
            if before and metric in CONDITIONS:
                return None
            note = "The baseline was measured with other tools, and these have given no such figure for it."
            return Finding(metric=metric, verdict=INCONCLUSIVE, basis=EXACTLY, after=level(new), note=note)
        if metric != FMAX:
            return weigh_count(metric, old, new, self._rules)
        seeded = _has_seeds(job) and not baseline.imported
        if before.netlist == after.netlist:
            if seeded:
                self._want(baseline, job, BASELINE_SEEDS)
            return same_circuit(old)
        if not seeded:
            return weigh_single(old, new, self._rules)
        rules = self._vendor_rules if job.toolchain in VENDOR_TOOLCHAINS else self._rules
        tried = len(self._tried(baseline, job)), len(self._tried(job, job))
        if isinstance(answer := weigh_seeds(old, new, rules, tried, job.seeds), Finding):
            return answer
        self._want(baseline, job, answer[0])
        self._want(job, job, answer[1])
        return Finding(metric=metric, verdict=INCONCLUSIVE, basis=EXACTLY)

    def _tried(self, job: JobRow, like: JobRow) -> set[int]:
        point = self.point(job, like)
        return {*(point.seeds if point else ()), *self._asked.get(_key(job, like), ())}

    def _want(self, job: JobRow, like: JobRow, total: int) -> None:
        tried, key = self._tried(job, like), _key(job, like)
        if (more := total - len(tried)) > (len(self.wants[key].seeds) if key in self.wants else 0):
            unused = next(seeds for first in count(1) if tried.isdisjoint(seeds := range(first, first + more)))
            self.wants[key] = Want(job, like, unused)


def _key(job: JobRow, like: JobRow) -> str:
    return json_digest([subject(job), setup_of(like)])[:32]


def _has_seeds(job: JobRow) -> bool:
    """Runs of a vendor tool are dear, so it gets more seeds only where the sweep asks for several."""
    return not (job.imported or job.toolchain == ESTIMATOR or (job.toolchain in VENDOR_TOOLCHAINS and job.seeds == 1))
