"""A job's spec, and how the fields that a user gave become one."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ..hdl.catalogue import algorithms
from ..hdl.description import HARD_VERSIONS, Algorithm, Config, Core, Value
from .devices import DEFAULT_DEVICE, Device, find_device
from .moduli import modulus_value
from .problems import InvalidInputError, Problem, invalid, not_one_of

DEFAULT_N_BITS = 256
DEFAULT_SEEDS = 3
PARAMS = "params."

_EXAMPLE: dict[str, Any] = {
    **{"algorithm": "iddmm", "device": "ecp5-85k", "toolchain": "nextpnr", "n_bits": 256, "k": 16, "version": 4},
    **{"params": {"arch": 2, "chainable": False, "stages": 1}, "seeds": 3},
}


class JobSpec(BaseModel):
    """One configuration on one part, with every default resolved."""

    model_config = ConfigDict(frozen=True, json_schema_extra={"examples": [_EXAMPLE]})

    algorithm: str
    device: str
    toolchain: str
    n_bits: int
    k: int
    version: int
    params: dict[str, Value]
    modulus: str | None = Field(default=None, description="A modulus to verify with, beside the usual ones.")
    target_mhz: float | None = None
    seeds: int
    tools: dict[str, str] = Field(default={}, description="Tool versions that the job is pinned to.")
    labels: dict[str, str] = Field(default={}, description="Labels that a worker must have to take the job.")

    def config(self) -> Config:
        return Config(self.n_bits, self.k, self.version, self.params)

    def core(self) -> Core:
        return algorithms()[self.algorithm].core(self.config())

    def params_text(self) -> str:
        return " ".join(f"{name}={str(value).lower()}" for name, value in self.params.items())

    def title(self) -> str:
        parts = (self.algorithm, f"{self.n_bits}-bit k={self.k} v{self.version}", self.params_text(), "on", self.device)
        return " ".join(filter(None, parts))


def applicable(point: Mapping[str, Any]) -> dict[str, Any]:
    """A point without the fields that mean nothing to its algorithm. Parameters have keys such as `params.arch`."""
    algorithm = algorithms()[point["algorithm"]]
    kept = {
        field: value
        for field, value in point.items()
        if not (field == "k" and len(algorithm.k) == 1) and not (field == "version" and len(algorithm.versions) == 1)
    }
    version = kept.get("version") or _default_version(algorithm, find_device(point.get("device", DEFAULT_DEVICE)))
    names = {PARAMS + parameter.name for parameter in algorithm.parameters_of(version)}
    return {field: value for field, value in kept.items() if not field.startswith(PARAMS) or field in names}


def resolve(point: Mapping[str, Any], smallest_width: int | None = None) -> JobSpec:
    """The spec for applicable fields of the right types. Raises `InvalidInputError` if they do not go together."""
    algorithm = algorithms()[point["algorithm"]]
    device = find_device(point.get("device", DEFAULT_DEVICE))
    modulus_bits = modulus_value(point["modulus"]).bit_length() if "modulus" in point else 0
    given = Config(
        n_bits=point.get("n_bits", max(DEFAULT_N_BITS, modulus_bits)),
        k=point.get("k", algorithm.default_k),
        version=point.get("version") or _default_version(algorithm, device),
        params={field.removeprefix(PARAMS): value for field, value in point.items() if field.startswith(PARAMS)},
    )
    toolchain = point.get("toolchain", device.toolchains[0])

    def check(field: str, value: object, choices: Sequence[Any], owner: str = algorithm.name) -> None:
        if value not in choices:
            raise not_one_of(field, value, choices, f"is not supported by {owner}")

    check("toolchain", toolchain, device.toolchains, device.name)
    check("n_bits", given.n_bits, range(smallest_width or algorithm.n_bits.start, algorithm.n_bits.stop))
    check("k", given.k, algorithm.k)
    check("version", given.version, algorithm.versions)
    check("version", given.version, _versions_on(algorithm, device), f"{device.name}, which has no hard multipliers")
    for parameter in algorithm.parameters:
        if parameter.name in given.params:
            check(PARAMS + parameter.name, given.params[parameter.name], parameter.choices)
    if modulus_bits > given.n_bits:
        reason = f"has {modulus_bits} bits, and n_bits is {given.n_bits}"
        raise invalid("modulus", point["modulus"], reason, f"at most {given.n_bits} bits, or n_bits of {modulus_bits}")
    config = algorithm.with_defaults(given)
    if reason := algorithm.refuse(config):
        message = (
            f"{algorithm.name} cannot be built with n_bits {config.n_bits} and k {config.k}: {reason.rstrip('.')}."
        )
        raise InvalidInputError(Problem(field="params", message=message))
    return JobSpec(
        algorithm=algorithm.name,
        device=device.name,
        toolchain=toolchain,
        n_bits=config.n_bits,
        k=config.k,
        version=config.version,
        params=dict(config.params),
        modulus=point.get("modulus"),
        target_mhz=point.get("target_mhz"),
        seeds=point.get("seeds", DEFAULT_SEEDS),
        tools=dict(point.get("tools", ())),
        labels=dict(point.get("labels", ())),
    )


def _versions_on(algorithm: Algorithm, device: Device) -> list[int]:
    return [version for version in algorithm.versions if device.capacity.dsps or version not in HARD_VERSIONS]


def _default_version(algorithm: Algorithm, device: Device) -> int:
    return max(_versions_on(algorithm, device) or algorithm.versions)
