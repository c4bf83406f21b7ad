"""What the registry says of one metric."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from statistics import median

Number = int | float


class Better(Enum):
    LOWER = auto()
    HIGHER = auto()


class Gate(Enum):
    """How `check` and the nightly run decide that a metric has regressed. `docs/regressions.md` has the rules."""

    # By a rank test over the seeds, of which it adds as many as it takes.
    CLOCK = auto()
    # By any change.
    EXACT = auto()
    # By a change of at least the smallest that counts, in percent.
    AREA = auto()


@dataclass(frozen=True)
class Metric:
    """How one figure is named, found and compared. A stage measures it, or else its `formula` derives it."""

    label: str
    unit: str = ""
    better: Better = Better.LOWER
    # Its parameters name earlier metrics, `n_bits`, `w_dsp` or `w_bram`. If one is unknown, so is the result.
    formula: Callable[..., Number] | None = None
    # Makes one figure of the seeds' own.
    aggregate: Callable[[Sequence[Number]], Number] = median
    # Placement moves it, so a job also gives its range over the seeds.
    seeded: bool = False
    # As tables show it, in place of four significant digits.
    decimals: int | None = None
    gate: Gate | None = None
    # The gate passes over a smaller change. Synthesis may take a LUT or two more for the same logic under other names.
    least_change: Number = 0

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    @property
    def more_is_better(self) -> bool:
        return self.better is Better.HIGHER

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.formula).parameters) if self.formula else ()
