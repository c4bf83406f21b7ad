"""A job's spec: one configuration on one part, with every default resolved."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ...hdl.catalogue import algorithms
from ...hdl.description import HARD_VERSIONS, Config, Contract, Core, Value
from ..catalogue.toolchains import DEFAULT_STRATEGY, ESTIMATOR, VENDOR_TOOLCHAINS
from ..designs.design import Design

PARAMS = "params."

_EXAMPLE: dict[str, Any] = {
    **{"algorithm": "iddmm", "device": "ecp5-85k", "toolchain": "nextpnr", "n_bits": 256, "k": 16, "version": 4},
    **{"params": {"arch": 2, "chainable": False, "stages": 1}, "seeds": 3},
}


class JobSpec(BaseModel):
    """One configuration on one part, with every default resolved. It has an `algorithm` or a `design`."""

    model_config = ConfigDict(frozen=True, json_schema_extra={"examples": [_EXAMPLE]})

    algorithm: str | None = None
    design: Design | None = None
    device: str
    toolchain: str
    n_bits: int | None = Field(default=None, description="Null for a design without an `interface`.")
    k: int | None = None
    version: int | None = None
    params: dict[str, Value] = {}
    modulus: str | None = Field(default=None, description="A modulus to verify with, beside the usual ones.")
    target_mhz: float | None = None
    strategy: str = DEFAULT_STRATEGY
    seeds: int
    first_seed: int = 1
    search_runs: int | None = Field(default=None, description="The most runs for each seed, in a search for fmax.")
    area_by_module: bool = Field(
        default=False, description="Asks for it in the open flow. A design and a job on a branch get it unasked."
    )
    board: str | None = None
    tools: dict[str, str] = Field(default={}, description="Tool versions that the job is pinned to.")
    labels: dict[str, str] = Field(default={}, description="Labels that a worker must have to take the job.")

    @property
    def name(self) -> str:
        return self.design.name if self.design else str(self.algorithm)

    @property
    def seed_numbers(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)

    @property
    def hard_multipliers(self) -> bool:
        """Whether it may use DSPs."""
        return self.version is None or self.version in HARD_VERSIONS

    @property
    def fmax_method(self) -> str | None:
        if self.toolchain in VENDOR_TOOLCHAINS:
            return "search_best" if self.search_runs else "fixed_target"
        return None if self.toolchain == ESTIMATOR else "seed_median"

    def core(self) -> Core:
        """Of a built-in algorithm."""
        assert self.algorithm and self.n_bits and self.k and self.version
        return algorithms()[self.algorithm].core(Config(self.n_bits, self.k, self.version, self.params))

    def contract(self) -> Contract | None:
        if self.design:
            return self.design.interface and self.design.interface.contract(self.params)
        return self.core().contract

    def params_text(self) -> str:
        settings = self.params | ({} if self.strategy == DEFAULT_STRATEGY else {"strategy": self.strategy})
        return " ".join(f"{name}={str(v).lower() if isinstance(v, bool) else v}" for name, v in settings.items())

    def target_text(self) -> str:
        """What a job whose `target_met` is false has missed."""
        return f"its target of {self.target_mhz:g} MHz" if self.target_mhz else "its constraints"

    def title(self) -> str:
        shape = {f"{self.n_bits}-bit": self.n_bits, f"k={self.k}": self.k, f"v{self.version}": self.version}
        words = (self.name, *filter(shape.get, shape), self.params_text(), "on", self.device)
        return " ".join(filter(None, words))
