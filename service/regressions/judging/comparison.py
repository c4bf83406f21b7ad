"""Compares the job with earlier ones, with the same tools on both sides, and notes the seeds that it lacks for that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from statistics import median

from ....jobs.api.verdicts import (
    ASSURANCE,
    CONDITIONS,
    EXACTLY,
    FAST_GROUP,
    FMAX,
    IMPROVED,
    INCONCLUSIVE,
    REGRESSED,
    SHARES,
    UNCHANGED,
    Finding,
)
from ....jobs.basics.digests import json_digest
from ....jobs.metrics.metric import Number
from .decision import baseline_seeds, same_circuit, typical, weigh_count, weigh_seeds, weigh_single
from .noise import Samples
from .rules import Seeds
from .shares import share_finding, weigh_fast_group, weigh_fixed_share, weigh_share
from .state import PROVED, JobFacts, Point, Points, SeriesState

# A proof that was not decided is tried once more with this many times its budget, since the worker may be slower.
_MORE_PROOF_TIME = 4
# This many earlier seeds say enough of a series' noise, and older ones say less of the present design.
_HISTORY_SEEDS = 30


@dataclass(frozen=True)
class SeedRequest:
    """The design of `job` is to be measured on these seeds, with the setup of `like`."""

    job: JobFacts
    like: JobFacts
    seeds: range
    # In place of the job's own.
    proof_budget_s: int | None = None


def request_key(job: JobFacts, like: JobFacts) -> str:
    return json_digest([job.subject, like.setup])[:32]


class Comparison:
    """Weighs one job's samples against those of others. While it has `requests`, its findings are not final."""

    def __init__(self, state: SeriesState, points: Points) -> None:
        self.requests: dict[str, SeedRequest] = {}
        self._state, self._job, self._points = state, state.job, points
        self._history = cache(self._read_history)
        self._clocks: dict[JobFacts, Finding] = {}

    def samples(self, job: JobFacts) -> Mapping[str, Sequence[Number]]:
        """What was measured of a job's design with its own setup."""
        point = self._points(job, job)
        return point.judged if point else {}

    def measured_again(self, baseline: JobFacts) -> Point | None:
        """The baseline's design with the setup of the job that is judged."""
        return self._points(baseline, self._job)

    def is_unknown(self, metric: str) -> bool:
        """Whether the job lacks this figure although it was built."""
        return metric in self._state.shown.unknown and list(self.samples(self._job).get("fits", ())) == [1]

    def against(self, baseline: JobFacts, metric: str, reported: Finding | None = None) -> Finding | None:
        """The finding on one metric, or None if there is nothing to compare.

        `reported` is an earlier loss since this baseline, which the seeds must rule out for `unchanged`.
        """
        job, new = self._job, self.samples(self._job).get(metric)
        if metric not in self.samples(baseline) or not (new or self.is_unknown(metric)):
            return None
        if new and metric == ASSURANCE:
            return self._assurance(self.samples(baseline)[metric][0], new[0])
        before = self.measured_again(baseline)
        if before is None and not baseline.imported:
            seeded = job.takes_more_seeds and metric == FMAX and new
            self._request(baseline, baseline_seeds(self._history(baseline), self._state.rules) if seeded else 1)
        old = before and before.judged.get(metric)
        if not new:
            return self._lost(metric, old if before else self.samples(baseline)[metric])
        if before and old:
            if metric == FMAX:
                self._clocks[baseline] = self._clock(baseline, before, new, reported)
                return self._clocks[baseline]
            if metric in SHARES:
                return self._share(metric, baseline, before, new, reported)
            return weigh_count(metric, old, new, self._state.rules)
        if metric in SHARES or (before and metric in CONDITIONS):
            return None
        note = "The baseline was measured with other tools, and these have given no such figure for it."
        return Finding(metric=metric, verdict=INCONCLUSIVE, basis=EXACTLY, after=typical(new), note=note)

    def _lost(self, metric: str, old: Sequence[Number] | None) -> Finding:
        reason = self._state.shown.unknown[metric]
        if not old:
            note = f"These tools give no such figure for the baseline either. {reason}"
            return Finding(metric=metric, verdict=INCONCLUSIVE, basis=EXACTLY, note=note)
        return Finding(metric=metric, verdict=REGRESSED, basis=EXACTLY, before=typical(old), note=reason)

    def _assurance(self, old: Number, new: Number) -> Finding:
        job, proof = self._job, self._state.shown.proof
        finding = Finding(metric=ASSURANCE, verdict=UNCHANGED, basis=EXACTLY, before=old, after=new)
        reason = proof and proof.reason
        if new >= old:
            finding.verdict = IMPROVED if new > old else UNCHANGED
            if reason and new == PROVED:
                finding.note = f"This job's own proof was not decided, but another of the same sources was. {reason}"
            return finding
        finding.verdict, finding.note = REGRESSED, reason
        if reason and job.proof_budget_s:
            budget_s, key = _MORE_PROOF_TIME * job.proof_budget_s, f"proof of {request_key(job, job)}"
            finding.note = f"{reason} It was not decided with a budget of {budget_s} s either."
            if key not in self._state.asked:
                # A seed that it already has comes from the cache, so only the proof runs.
                seed = min(self._tried(job), default=1)
                self.requests[key] = SeedRequest(job, job, range(seed, seed + 1), budget_s)
        return finding

    def _clock(self, baseline: JobFacts, before: Point, new: Samples, reported: Finding | None) -> Finding:
        old, rules = before.samples[FMAX], self._state.rules
        if self._is_same_circuit(before):
            return same_circuit(old)
        if not self._is_seeded(baseline):
            return weigh_single(old, new, rules)
        history = self._history(baseline)
        answer = weigh_seeds(old, new, rules, self._seeds(baseline), self._job.seeds, history, reported)
        return self._settled(FMAX, baseline, answer)

    def _share(
        self, metric: str, baseline: JobFacts, before: Point, new: Sequence[Number], reported: Finding | None
    ) -> Finding | None:
        old, rules, tried = before.judged[metric], self._state.rules, self._seeds(baseline)
        if self._is_same_circuit(before):
            same = [0] if metric == FAST_GROUP else old
            return share_finding(metric, same, same, EXACTLY)
        if metric != FAST_GROUP:
            if not self._is_seeded(baseline):
                return weigh_fixed_share(metric, old, new)
            return self._settled(metric, baseline, weigh_share(metric, old, new, rules, tried, reported))
        # When every seed is slower the fast ones are too, which is no second loss.
        if clock := self._clocks.get(baseline):
            is_slower = clock.verdict == REGRESSED
        else:
            # The mark for fmax has moved on from this baseline, so no seeds are spent on weighing it again.
            is_slower = median(new) <= median(old) * (1 - rules.smallest_change / 100)
        if is_slower or not self._is_seeded(baseline):
            return None
        return self._settled(metric, baseline, weigh_fast_group(old, new, rules, tried, reported))

    def _settled(self, metric: str, baseline: JobFacts, answer: Finding | Seeds) -> Finding:
        """The finding, or one that stands in for it while the seeds that it needs are run."""
        if isinstance(answer, Finding):
            return answer
        self._request(baseline, answer[0])
        self._request(self._job, answer[1])
        return Finding(metric=metric, verdict=INCONCLUSIVE, basis=EXACTLY)

    def _is_same_circuit(self, before: Point) -> bool:
        after = self._points(self._job, self._job)
        return after is not None and before.circuit == after.circuit

    def _is_seeded(self, baseline: JobFacts) -> bool:
        return self._job.takes_more_seeds and not baseline.imported

    def _read_history(self, baseline: JobFacts) -> list[Samples]:
        """The seeds of the series' latest circuits, each once, other than the two that are compared."""
        sides = (self.measured_again(baseline), self._points(self._job, self._job))
        circuits = [side.circuit for side in sides if side]
        history: list[Samples] = []
        for point in self._state.earlier():
            if point.circuit not in circuits and len(samples := point.samples.get(FMAX, ())) > 1:
                circuits.append(point.circuit)
                history.append(samples)
                if sum(map(len, history)) >= _HISTORY_SEEDS:
                    break
        return history

    def _seeds(self, baseline: JobFacts) -> Seeds:
        return len(self._tried(baseline)), len(self._tried(self._job))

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
