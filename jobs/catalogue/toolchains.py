"""What each toolchain can do, from `toolchains.yaml`. Code asks for a capability, and never for a toolchain's name."""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel

DEFAULT_STRATEGY = "default"


class Capabilities(BaseModel, frozen=True, extra="forbid"):
    # `estimate` stops after synthesis. `place` synthesises once, and places that netlist once for each seed.
    # `implement` synthesises against the clock constraint, so each run is the whole flow, on the original sources.
    flow: Literal["estimate", "place", "implement"]
    strategies: tuple[str, ...] = (DEFAULT_STRATEGY,)
    # The runner that makes bitstreams for its parts, if there is one.
    bitstreams: str | None = None
    # A toolchain whose quick counts are a lower bound on this one's, which lets `tune` drop points early.
    estimator: str | None = None
    last_seed: int | None = None
    # For a tool that has no seed: each further one tightens the constraint by this much, which moves the placement.
    seed_step_ps: int = 0

    @property
    def estimates(self) -> bool:
        return self.flow == "estimate"

    @property
    def places(self) -> bool:
        return self.flow == "place"

    @property
    def implements(self) -> bool:
        return self.flow == "implement"


@cache
def toolchains() -> dict[str, Capabilities]:
    entries = yaml.load(Path(__file__).with_name("toolchains.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)
    return {name: Capabilities.model_validate(entry) for name, entry in entries.items()}
