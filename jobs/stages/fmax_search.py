"""Which clock periods a vendor tool is run at. These are pure functions; `docs/vendor-tools.md` gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..catalogue.toolchains import toolchains

# Runs that are started together.
_WAVE = 3
# Targets, as multiples of the best frequency so far. A tool stops improving a path once it meets its target, and gives
# up on one that is far out of reach, so the best runs are those that just miss.
_FIRST = (1, 0.65, 1.5)
_WHILE_PASSING = (1.12, 1.3, 1.6)
_NEAR_THE_LIMIT = (1.02, 1.06, 1.12, 0.99, 1.04, 1.09, 1.16, 1.01, 1.03, 1.2, 0.97, 1.05, 1.075, 1.105, 1.14, 1.25)
_SAME = 0.004


@dataclass(frozen=True)
class Trial:
    period_ns: float
    # What that one implementation can run at; None if it failed or was not timed.
    fmax_mhz: float | None


def period_for(target_mhz: float, seed: int, toolchain: str) -> float:
    """The constraint of one run, in ns. A tool that has no seed gets a slightly tighter one for each further seed."""
    return (int(1e6 / target_mhz) - toolchains()[toolchain].seed_step_ps * (seed - 1)) / 1000


def next_targets(trials: Sequence[Trial], most_runs: int, typical_mhz: float) -> list[float]:
    """The next wave of a search, in MHz, or none when it is over.

    A failure at one period says nothing certain about a shorter one, so nothing is bisected and no range is ruled out.
    Each wave aims just beyond the best that any run has reached, whether or not that run met its own constraint.
    """
    room = min(_WAVE, most_runs - len(trials))
    if not trials:
        return [typical_mhz * factor for factor in _FIRST[:room]]
    best_mhz = max((trial.fmax_mhz for trial in trials if trial.fmax_mhz), default=None)
    tried = [1000 / trial.period_ns for trial in trials]
    if best_mhz is None:
        return []
    factors = (*_WHILE_PASSING, *_NEAR_THE_LIMIT) if best_mhz >= max(tried) else _NEAR_THE_LIMIT
    targets = (best_mhz * factor for factor in dict.fromkeys(factors))
    return [target for target in targets if all(abs(target / other - 1) > _SAME for other in tried)][: max(0, room)]


def ladder(most_runs: int, typical_mhz: float) -> list[float]:
    """Targets for a search that cannot look at its results: even ratios from 0.4 to 2.5 times what is typical."""
    if most_runs == 1:
        return [typical_mhz]
    return [typical_mhz * 0.4 * 6.25 ** (index / (most_runs - 1)) for index in range(most_runs)]
