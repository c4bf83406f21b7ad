"""A job's spec: one configuration on one part, with every default resolved."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...hdl.catalogue import algorithms
from ...hdl.description import HARD_VERSIONS, VERSIONS, Config, Contract, Core, Value
from ..basics import values
from ..basics.blocks import Typed, between, one_of, typed_fields, whole
from ..basics.problems import InvalidInputError, describe, invalid
from ..catalogue.devices import DEVICE
from ..catalogue.moduli import MAX_MODULUS_BITS, MODULUS, modulus_value
from ..catalogue.toolchains import DEFAULT_STRATEGY, Capabilities, toolchains
from ..designs.design import Design, core_design, read_design
from ..designs.interface import Interface, pipeline_interface
from ..designs.top import top_of

PARAMS = "params."
SMALLEST_WIDTH = 4
_STRATEGIES = list(dict.fromkeys(name for toolchain in toolchains().values() for name in toolchain.strategies))
_DESIGN_SCHEMA = {
    "type": "object",
    "properties": {name: typed.schema for name, typed in typed_fields(Design).items()},
    "required": ["top", "sources"],
}
_DIGIT_WIDTH = Typed(whole(range(1, MAX_MODULUS_BITS + 1)).read, schema={"type": "integer", "minimum": 1})
_PAIRS = Typed(values.pairs, schema={"type": "object", "additionalProperties": {"type": "string"}})

NO_LIMIT = "none"
_SEED_COUNTS = range(1, 101)
_PROOF_BUDGETS = range(86_401)
_BUDGET_SCHEMA = {"anyOf": [whole(_PROOF_BUDGETS).schema, one_of([NO_LIMIT]).schema]}

_EXAMPLE: dict[str, Any] = {
    **{"algorithm": "iddmm", "device": "ecp5-85k", "toolchain": "nextpnr", "n_bits": 256, "k": 16, "version": 4},
    **{"params": {"arch": 2, "chainable": False, "stages": 1}, "seeds": 3},
}


def _board_name(field: str, value: object) -> str:
    return values.word(field, value).lower()


def _seed_count(field: str, value: object) -> int:
    if isinstance(value, str) and re.fullmatch(r"[0-9]+([-,; ]+[1-9][0-9]*)+", value.strip()):
        reason = "is not one number. It says how many seeds to run, so 2 runs the seeds 1 and 2"
        raise invalid(field, value, reason, describe(_SEED_COUNTS))
    return values.integer(field, value, _SEED_COUNTS)


def _proof_budget(field: str, value: object) -> int | str:
    if isinstance(value, str) and value.strip().lower() == NO_LIMIT:
        return NO_LIMIT
    try:
        return values.integer(field, value, _PROOF_BUDGETS)
    except InvalidInputError:
        allowed = f"seconds up to {_PROOF_BUDGETS[-1]}, 0 for no proof, or {NO_LIMIT} for no limit"
        raise invalid(field, value, "is no budget", allowed) from None


class JobSpec(BaseModel):
    """One configuration on one part, with every default resolved. It has an `algorithm` or a `design`."""

    model_config = ConfigDict(frozen=True, json_schema_extra={"examples": [_EXAMPLE]})

    # The limits hold for what users submit. A check adds seeds beyond them, and an import may have any part or target.
    algorithm: Annotated[str | None, one_of(list(algorithms()))] = None
    design: Annotated[Design | None, Typed(read_design, schema=_DESIGN_SCHEMA)] = Field(
        default=None, description="Your own RTL, in place of `algorithm`. Its files come from `files` or from `git`."
    )
    device: Annotated[str, DEVICE]
    toolchain: Annotated[str, one_of(list(toolchains()))] = Field(description="By default the device's own.")
    n_bits: Annotated[int | None, whole(range(SMALLEST_WIDTH, MAX_MODULUS_BITS + 1))] = Field(
        default=None, description="The width of the modulus. Null for a design without an `interface`."
    )
    k: Annotated[int | None, _DIGIT_WIDTH] = Field(
        default=None, description="The digit width; `/algorithms` has its limits."
    )
    version: Annotated[int | None, whole(VERSIONS)] = Field(
        default=None, description="By default the highest possible."
    )
    # Each is read by the choices of the algorithm that has it.
    params: Annotated[dict[str, Value], Typed(values.mapping)] = {}
    modulus: Annotated[str | None, MODULUS] = Field(
        default=None,
        description="Hex, or a name such as `p256`. An algorithm for a fixed modulus is built for it. Any other is "
        "verified with it, beside the usual ones.",
    )
    target_mhz: Annotated[float | None, between(1, 2000)] = None
    seeds: Annotated[int, Typed(_seed_count, schema=whole(_SEED_COUNTS).schema)]
    first_seed: Annotated[int, whole(range(1, 1001))] = 1
    search_runs: Annotated[int | None, whole(range(1, 51))] = Field(
        default=None, description="The most runs for each seed, in a search for fmax."
    )
    strategy: Annotated[str, Typed(one_of(_STRATEGIES).read, schema={"type": "string"})] = DEFAULT_STRATEGY
    area_by_module: bool = Field(
        default=False, description="Asks for it in the open flow. A design and a job on a branch get it unasked."
    )
    proof_budget_s: Annotated[int | Literal["none"], Typed(_proof_budget, schema=_BUDGET_SCHEMA)] = Field(
        default=60, description="Seconds of CPU for the proof: 0 for no proof, or `none` for no limit."
    )
    board: Annotated[str | None, Typed(_board_name, schema={"type": "string"})] = Field(
        default=None, description="A kind of board, `any`, `virtual` or `none`."
    )
    tools: Annotated[dict[str, str], _PAIRS] = Field(default={}, description="Tool versions that the job is pinned to.")
    labels: Annotated[dict[str, str], _PAIRS] = Field(
        default={}, description="Labels that a worker must have to take the job."
    )

    @property
    def capabilities(self) -> Capabilities:
        return toolchains()[self.toolchain]

    @property
    def has_vhdl(self) -> bool:
        return self.design is not None and self.design.has_vhdl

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
        if self.capabilities.implements:
            return "search_best" if self.search_runs else "fixed_target"
        return None if self.capabilities.estimates else "seed_median"

    @property
    def built_for_modulus(self) -> bool:
        return self.algorithm in algorithms() and algorithms()[self.algorithm].fixed

    @property
    def is_pipeline(self) -> bool:
        """Whether it is a built-in core with parallel ports, which needs an adapter as a user's multiplier does."""
        return self.algorithm in algorithms() and algorithms()[self.algorithm].generated

    def config(self) -> Config:
        """Of a job that has an `algorithm`."""
        assert self.algorithm and self.n_bits and self.version
        modulus = modulus_value(self.modulus) if self.modulus and self.built_for_modulus else None
        return Config(self.n_bits, self.k or algorithms()[self.algorithm].default_k, self.version, self.params, modulus)

    def core(self) -> Core:
        """The configured core of a job that has an `algorithm`."""
        assert self.algorithm
        return algorithms()[self.algorithm].core(self.config())

    def interface(self) -> Interface | None:
        """How its adapter drives it, if it has one."""
        if self.design:
            return self.design.interface
        return pipeline_interface(self.core()) if self.is_pipeline else None

    def contract(self) -> Contract | None:
        if self.design:
            return self.design.interface and self.design.interface.contract(self.params)
        return self.core().contract

    def as_design(self, files: Mapping[str, str]) -> tuple[Design, dict[str, Value]]:
        """What a vendor's tool is given for the sources with these digests, and its top-level parameters."""
        if self.design:
            return self.design, self.design.project_params | self.params
        return core_design(self.name, dict(sorted(files.items())), top_of(self.core()).module), {}

    def params_text(self) -> str:
        settings = self.params | ({} if self.strategy == DEFAULT_STRATEGY else {"strategy": self.strategy})
        return " ".join(f"{name}={str(v).lower() if isinstance(v, bool) else v}" for name, v in settings.items())

    def target_text(self) -> str:
        """What a job whose `target_met` is false has missed."""
        return f"its target of {self.target_mhz:g} MHz" if self.target_mhz else "its constraints"

    def title(self) -> str:
        size = f"mod {self.modulus}" if self.built_for_modulus else self.n_bits and f"{self.n_bits}-bit"
        shape = (size, self.k and f"k={self.k}", self.version and f"v{self.version}")
        return " ".join(word for word in (self.name, *shape, self.params_text(), "on", self.device) if word)
