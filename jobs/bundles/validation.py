"""Checks a result that somebody else has written down, before it is stored, shown or measured again."""

from collections.abc import Iterator
from typing import Any

from ...hdl.catalogue import algorithms
from ...hdl.description import VERSIONS
from ...hdl.operations import operations
from ..api.answers import CoreFacts, Job
from ..basics import values
from ..basics.assurance import MEANINGS
from ..basics.problems import invalid, not_one_of
from ..catalogue.moduli import MAX_MODULUS_BITS, modulus_value
from ..catalogue.toolchains import toolchains
from ..metrics.registry import Metrics
from ..spec.job import JobSpec
from ..stages.outcomes import METHOD
from ..stages.state import FAILED, SUCCEEDED

_MOST_RUNS = 5000
_LARGEST = 2**53
# Other figures are divided by these.
_POSITIVE = ("fmax_mhz", "interval")
_WIDTHS = range(1, MAX_MODULUS_BITS + 1)
_TEXTS = ("device", "strategy", "modulus", "board")


def check_result(job: Job) -> None:
    """Raises `InvalidInputError` for what no release up to this one could have measured."""
    if any("\0" in text for text in _texts(job.model_dump())):
        raise invalid("result", job.id, "has a null character in its text")
    _check_spec(job.spec)
    _among("status", job.status, (SUCCEEDED, FAILED))
    _among("origin", job.origin, ("measured", "estimated", "imported"))
    _among("method", job.method, range(1, METHOD + 1))
    _among("assurance", job.assurance, (None, *MEANINGS))
    if job.withdrawn or not all(check.passed for check in job.checks):
        raise invalid("result", job.id, "has failed a check, so it can have no figures")
    if job.core:
        _check_core(job.core)
        _among("n_bits", job.spec.n_bits, _WIDTHS)
    elif job.spec.algorithm or job.assurance or any(run.metrics and run.metrics.cycles for run in job.runs):
        raise invalid("core", None, "is not allowed for a multiplier that was simulated")
    if not any(run.metrics and run.counted for run in job.runs) or len(job.runs) > _MOST_RUNS:
        raise invalid("runs", len(job.runs), "is not allowed", f"1 to {_MOST_RUNS}, of which one has figures")
    for metrics in (job.metrics, *(run.metrics for run in job.runs if run.metrics)):
        _check_metrics(metrics)


def _check_spec(spec: JobSpec) -> None:
    if spec.design is None:
        _among("algorithm", spec.algorithm, list(algorithms()))
    elif spec.algorithm:
        raise invalid("algorithm", spec.algorithm, "is given beside `design`")
    _among("toolchain", spec.toolchain, list(toolchains()))
    values.text("name", spec.name)
    for name in _TEXTS:
        if (text := getattr(spec, name)) is not None:
            values.text(name, text)
    if spec.modulus:
        _check_modulus(spec.modulus)
    for name, allowed in (("n_bits", _WIDTHS), ("k", _WIDTHS), ("version", VERSIONS), ("seeds", range(1, _MOST_RUNS))):
        if (number := getattr(spec, name)) is not None:
            _among(name, number, allowed)
    if spec.target_mhz is not None and not 0 < spec.target_mhz < _LARGEST:
        raise invalid("target_mhz", spec.target_mhz, "is no frequency")
    if spec.algorithm:
        _among("version", spec.version, VERSIONS)
        known = [parameter.name for parameter in algorithms()[spec.algorithm].parameters]
        for name in spec.params:
            _among("params", name, known)


def _check_core(core: CoreFacts) -> None:
    _among("operation", core.operation, list(operations()))
    for name in ("r_exponent", "input_bound", "output_bound", "input_bits"):
        _among(name, getattr(core, name) or 0, range(2**20))
    if core.modulus is not None:
        _check_modulus(core.modulus)


def _check_modulus(name: str) -> None:
    try:
        bits = modulus_value(name).bit_length()
    except ValueError:
        raise invalid("modulus", name, "is neither hex nor a name that this montbench knows") from None
    _among("modulus", bits, _WIDTHS)


def _check_metrics(metrics: Metrics) -> None:
    for name, value in metrics:
        if value is not None and not (value == 0 and name not in _POSITIVE) and not 1 / _LARGEST < value < _LARGEST:
            raise invalid(name, value, "is no figure that a tool gives")


def _among(field: str, value: object, allowed: Any) -> None:
    if value not in allowed:
        raise not_one_of(field, value, allowed)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([*value, *value.values()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
