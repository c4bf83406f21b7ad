"""Compares the job with earlier ones, with the same tools on both sides, and notes the seeds that it lacks for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from ....jobs.api.verdicts import CONDITIONS, EXACTLY, FMAX, INCONCLUSIVE, Finding
from ....jobs.basics.digests import json_digest
from ....jobs.metrics.metric import Number
from .decision import BASELINE_SEEDS, same_circuit, typical, weigh_count, weigh_seeds, weigh_single
from .state import JobFacts, Point, Points, SeriesState


@dataclass(frozen=True)
class SeedRequest:
    """The design of `job` is to be measured on these seeds, with the setup of `like`."""

    job: JobFacts
    like: JobFacts
    seeds: range


def request_key(job: JobFacts, like: JobFacts) -> str:
    return json_digest([job.subject, like.setup])[:32]


class Comparison:
    """Weighs one job's samples against those of others. While it has `requests`, its findings are not final."""

    def __init__(self, state: SeriesState, points: Points) -> None:
        self.requests: dict[str, SeedRequest] = {}
        self._state, self._job, self._points = state, state.job, points

    def samples(self, job: JobFacts) -> Mapping[str, Sequence[Number]]:
        """What was measured of a job's design with its own setup."""
        point = self._points(job, job)
        return point.samples if point else {}

    def measured_again(self, baseline: JobFacts) -> Point | None:
        """The baseline's design with the setup of the job that is judged."""
        return self._points(baseline, self._job)

    def keep_as_baseline(self) -> None:
        """Asks for the seeds that a later check will need of this job."""
        if self._job.takes_more_seeds:
            self._request(self._job, BASELINE_SEEDS)

    def against(self, baseline: JobFacts, metric: str) -> Finding | None:
        """The finding on one metric, or None if either job does not have it."""
        job, new = self._job, self.samples(self._job).get(metric)
        if not new or metric not in self.samples(baseline):
            return None
        before = self.measured_again(baseline)
        if before is None and not baseline.imported:
            self._request(baseline, BASELINE_SEEDS if job.takes_more_seeds and FMAX in self.samples(job) else 1)
        if before and (old := before.samples.get(metric)):
            if metric == FMAX:
                return self._clock(baseline, before, new)
            return weigh_count(metric, old, new, self._state.rules)
        if before and metric in CONDITIONS:
            return None
        note = "The baseline was measured with other tools, and these have given no such figure for it."
        return Finding(metric=metric, verdict=INCONCLUSIVE, basis=EXACTLY, after=typical(new), note=note)

    def _clock(self, baseline: JobFacts, before: Point, new: Sequence[Number]) -> Finding:
        job, old, rules = self._job, before.samples[FMAX], self._state.rules
        seeded = job.takes_more_seeds and not baseline.imported
        after = self._points(job, job)
        if after and before.circuit == after.circuit:
            if seeded:
                self._request(baseline, BASELINE_SEEDS)
            return same_circuit(old)
        if not seeded:
            return weigh_single(old, new, rules)
        answer = weigh_seeds(old, new, rules, (len(self._tried(baseline)), len(self._tried(job))), job.seeds)
        if isinstance(answer, Finding):
            return answer
        self._request(baseline, answer[0])
        self._request(job, answer[1])
        return Finding(metric=FMAX, verdict=INCONCLUSIVE, basis=EXACTLY)

    def _tried(self, job: JobFacts) -> set[int]:
        point = self.measured_again(job)
        return {*(point.seeds if point else ()), *self._state.asked.get(request_key(job, self._job), ())}

    def _request(self, job: JobFacts, total: int) -> None:
        """Asks for the first run of unused seeds that brings those tried up to `total`."""
        tried, key = self._tried(job), request_key(job, self._job)
        more = total - len(tried)
        if more > (len(self.requests[key].seeds) if key in self.requests else 0):
            runs = (range(first, first + more) for first in count(1))
            self.requests[key] = SeedRequest(job, self._job, next(seeds for seeds in runs if tried.isdisjoint(seeds)))
