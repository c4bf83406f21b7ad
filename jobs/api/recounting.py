"""Derives the metrics of a result that was measured elsewhere from its raw counts, with this release's weights."""

import math
from collections.abc import Mapping

from ..catalogue.devices import known_device
from ..metrics.derivation import Readings, Unknown, derive, ranges, weights_of
from ..metrics.registry import METRICS, Metrics
from .answers import Job, Run

MEASURED = tuple(name for name, metric in METRICS.items() if not metric.formula)
# Stored figures have six digits, so one that is derived from stored figures may differ in its last.
_ROUNDING = 3e-5
_NOT_GIVEN = "The result does not give it."


def recounted(job: Job) -> Job:
    """The job with every figure derived from the counts of its runs. One that already follows from them is kept."""
    unweighted = next((caveat.message for caveat in job.caveats if caveat.kind == "unweighted_blocks"), None)
    weights = weights_of(known_device(job.spec.device))
    common: Readings = {
        **(dict.fromkeys(weights, Unknown(unweighted)) if unweighted else weights),
        **({"n_bits": job.spec.n_bits} if job.spec.n_bits else {}),
    }

    def counts(metrics: Metrics) -> Readings:
        values = metrics.model_dump(include=set(MEASURED))
        return {name: Unknown(job.unknown.get(name, _NOT_GIVEN)) if v is None else v for name, v in values.items()}

    def with_figures(run: Run) -> Run:
        if run.metrics is None:
            return run
        return run.model_copy(update={"metrics": _settled(run.metrics, derive(common, [counts(run.metrics)])[0])})

    runs = [with_figures(run) for run in job.runs]
    counted = [run.metrics for run in runs if run.metrics and run.counted]
    metrics, unknown = derive(common, [counts(one) for one in counted])
    figures = {"metrics": _settled(job.metrics, metrics), "unknown": unknown, "ranges": ranges(counted)}
    return job.model_copy(update=figures | {"runs": runs})


def agree(one: float | None, other: float | None) -> bool:
    """Whether two derived figures are the same but for rounding."""
    if one is None or other is None:
        return one is other
    return math.isclose(one, other, rel_tol=_ROUNDING)


def _settled(stated: Metrics, derived: Metrics) -> Metrics:
    given: Mapping[str, float | None] = stated.model_dump()
    return Metrics(**{name: given[name] if agree(given[name], value) else value for name, value in derived})
