"""The jobs that measure a result again, and how their figures differ from those that it states."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ..api.answers import Job, Run
from ..api.recounting import MEASURED, agree, recounted
from ..basics.assurance import is_at_least
from ..metrics.metric import Number
from ..metrics.registry import METRICS, REAL_METRICS
from ..spec.job import NO_LIMIT

_MOST_SEEDS_IN_A_JOB = 100
# A proof that was found once gets more time, since this machine may be slower.
_PROOF_TIME_FACTOR, _LONGEST_PROOF_S = 10, 86_400
# They say where the job ran and what else it did, and change no figure.
_LEFT_OUT = {"board", "tools", "labels", "area_by_module"}


def jobs_to_repeat(result: Job) -> list[dict[str, Any]]:
    """One job for each stretch of consecutive seeds. They bypass the cache, and join nobody's results."""
    spec = result.spec
    fields = spec.model_dump(mode="json", exclude_defaults=True, exclude=_LEFT_OUT)
    if spec.design:
        # The files come from the bundle, so nothing is fetched and the design is not trusted.
        fields["design"] = {
            name: value for name, value in fields["design"].items() if name not in ("git", "board_test")
        }
    if is_at_least(result.assurance, "proved") and spec.proof_budget_s != NO_LIMIT:
        fields["proof_budget_s"] = min(_PROOF_TIME_FACTOR * max(spec.proof_budget_s, 1), _LONGEST_PROOF_S)
    fields |= {"fresh": True, "auxiliary": True}
    if spec.capabilities.estimates:
        return [fields]
    return [fields | {"first_seed": first, "seeds": count} for first, count in _stretches(_placed(result.runs))]


def _placed(runs: Sequence[Run]) -> dict[int, Run]:
    return {run.seed: run for run in runs if run.metrics and run.counted}


def _stretches(runs: dict[int, Run]) -> Iterator[tuple[int, int]]:
    for _, pairs in groupby(enumerate(sorted(runs)), key=lambda pair: pair[1] - pair[0]):
        seeds = [seed for _, seed in pairs]
        for start in range(0, len(seeds), _MOST_SEEDS_IN_A_JOB):
            yield seeds[start], len(seeds[start : start + _MOST_SEEDS_IN_A_JOB])


def differences(stated: Job, repeats: Sequence[Job]) -> list[str]:
    """Each way in which `repeats`, the finished jobs of `jobs_to_repeat`, do not bear out the result."""
    for job in repeats:
        if job.withdrawn or job.status != "succeeded":
            why = job.withdrawn or job.failure
            return [f"It has no figures here. {why.message if why else f'Its job is {job.status}.'}"]
    first = repeats[0]
    caveats = [caveat for job in repeats for caveat in job.caveats]
    runs = [run for job in repeats for run in job.runs]
    measured = recounted(first.model_copy(update={"runs": runs, "caveats": caveats}))
    # Seeds may differ in ways that leave their median and range as they are.
    figures = list(_of_figures(stated, measured)) or list(_of_seeds(stated, measured))
    return [*figures, *_of_promises(stated, measured)]


def _of_figures(stated: Job, measured: Job) -> Iterator[str]:
    for name, metric in METRICS.items():
        there, here = getattr(stated.metrics, name), getattr(measured.metrics, name)
        # An earlier release says nothing of a metric that was added since.
        if there is None and name not in stated.unknown:
            continue
        if not _same(name, there, here):
            yield _difference(metric.title, _text(there), _text(here))
        elif name in stated.ranges:
            ends = (stated.ranges[name], measured.ranges.get(name, (None, None)))
            if not all(map(agree, *ends)):
                yield _difference(f"{metric.title} over the seeds", *(" to ".join(map(_text, two)) for two in ends))


def _of_seeds(stated: Job, measured: Job) -> Iterator[str]:
    repeated = _placed(measured.runs)
    for seed, run in _placed(stated.runs).items():
        if seed not in repeated:
            yield f"Seed {seed} has no figures here."
            continue
        for name in MEASURED:
            there, here = getattr(run.metrics, name), getattr(repeated[seed].metrics, name)
            if there is not None and there != here:
                yield _difference(f"{METRICS[name].title} of seed {seed}", _text(there), _text(here))


def _of_promises(stated: Job, measured: Job) -> Iterator[str]:
    if not is_at_least(measured.assurance, stated.assurance):
        yield _difference("Assurance", stated.assurance, measured.assurance or "none")
    there, here = (job.core.model_dump() if job.core else {} for job in (stated, measured))
    for name in there:
        if there[name] != here.get(name):
            yield _difference(f"core.{name}", there[name], here.get(name))
    known = {caveat.kind for caveat in stated.caveats}
    for caveat in {caveat.kind: caveat for caveat in measured.caveats if caveat.kind not in known}.values():
        yield f"The bundle lacks this caveat: {caveat.message}"


def causes(stated: Job, repeat: Job) -> list[str]:
    """What was not the same when it was measured again, and so may explain a difference."""
    found = [
        _difference(tool, version, repeat.tools[tool])
        for tool, version in stated.tools.items()
        if repeat.tools.get(tool, version) != version
    ]
    if stated.method != repeat.method:
        found.append(_difference("The method", stated.method, repeat.method))
    if stated.spec.algorithm and stated.source.hash != repeat.source.hash:
        found.append(f"This montbench has other RTL for {stated.spec.algorithm} than the bundle, and measured its own.")
    return found


def _same(name: str, one: Number | None, other: Number | None) -> bool:
    return agree(one, other) if name in REAL_METRICS else one == other


def _text(value: Number | None) -> str:
    return "unknown" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def _difference(what: str, there: object, here: object) -> str:
    return f"{what}: {there} in the bundle, {here} here."
