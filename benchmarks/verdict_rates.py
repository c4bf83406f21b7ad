"""The error rates of the verdict on fmax, by resampling the placements in `placement_noise.csv`.

    .venv/bin/python benchmarks/verdict_rates.py

Each trial is one check of a suite of 20 series, shared evenly among the designs. A loss scales the candidate's samples.
The two sides always draw apart, and never by seed. Since a noisy design needs more seeds than there are samples, there
are three ways to draw:

  independent  With replacement, from a design's first 40 placements.
  blurred      With replacement from all 80, each moved by 0.5% of normal noise, so that no two draws are equal.
  disjoint     The 80 are shuffled and dealt, so that none is used twice. This allows only 40 seeds for each side.
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev

from montbench.jobs.api.verdicts import INCONCLUSIVE, REGRESSED, Finding
from montbench.service.regressions.judging.decision import BASELINE_SEEDS, FIRST_SEEDS, Rules, weigh_seeds

SAMPLES = Path(__file__).with_name("placement_noise.csv")
SERIES = 20
MOST_SEEDS = Rules.max_seeds

Samples = Sequence[float]
Draw = Callable[[random.Random, Samples], tuple[Samples, Samples]]


@dataclass(frozen=True)
class Outcome:
    alarm: bool
    baseline_seeds: int
    candidate_seeds: int
    inconclusive: bool = False
    finding: Finding | None = None


Rule = Callable[[Samples, Samples], Outcome]
# Each series of each check, with the name of its design.
Trials = list[list[tuple[str, Outcome]]]


def read_samples() -> dict[str, list[float]]:
    samples: dict[str, list[float]] = defaultdict(list)
    with SAMPLES.open(newline="") as file:
        for row in csv.DictReader(file):
            samples[row["design"]].append(float(row["fmax_mhz"]))
    return samples


def independent(chance: random.Random, samples: Samples) -> tuple[Samples, Samples]:
    return chance.choices(samples[:40], k=MOST_SEEDS), chance.choices(samples[:40], k=MOST_SEEDS)


def blurred(chance: random.Random, samples: Samples) -> tuple[Samples, Samples]:
    drawn = [sample * chance.gauss(1, 0.005) for sample in chance.choices(samples, k=2 * MOST_SEEDS)]
    return drawn[::2], drawn[1::2]


def disjoint(chance: random.Random, samples: Samples) -> tuple[Samples, Samples]:
    shuffled = chance.sample(samples, len(samples))
    return shuffled[::2], shuffled[1::2]


def montbench(comparisons: int = SERIES, max_seeds: int = MOST_SEEDS) -> Rule:
    """Gives the decision code the seeds that it asks for, as the service does."""
    rules = Rules(comparisons=comparisons, max_seeds=max_seeds)

    def rule(before: Samples, after: Samples) -> Outcome:
        tried = (FIRST_SEEDS, FIRST_SEEDS)
        while not isinstance(answer := weigh_seeds(before[: tried[0]], after[: tried[1]], rules, tried), Finding):
            tried = answer
            assert tried[0] <= len(before) and tried[1] <= len(after), "there are too few placements to deal"
        return Outcome(answer.verdict == REGRESSED, *tried, answer.verdict == INCONCLUSIVE, answer)

    return rule


def one_seed(percent: float) -> Rule:
    return lambda before, after: Outcome(after[0] <= before[0] * (1 - percent / 100), 1, 1)


def z_score(limit: float) -> Rule:
    """One new placement against the mean and the deviation of the last ten."""

    def rule(before: Samples, after: Samples) -> Outcome:
        history = before[:BASELINE_SEEDS]
        return Outcome(after[0] < fmean(history) - limit * stdev(history), BASELINE_SEEDS, 1)

    return rule


def checks(rule: Rule, draw: Draw, loss: float, trials: int) -> Trials:
    """Every rule gets the same draws."""
    chance, designs = random.Random(1), list(read_samples().items())

    def series(name: str, samples: Samples) -> tuple[str, Outcome]:
        before, after = draw(chance, samples)
        return name, rule(before, [sample * (1 - loss / 100) for sample in after])

    return [[series(*designs[index % len(designs)]) for index in range(SERIES)] for _ in range(trials)]


def false_alarms(unchanged: Trials) -> float:
    return fmean(any(outcome.alarm for _, outcome in check) for check in unchanged)


def caught(slower: Trials) -> dict[str, float]:
    """By design."""
    every = [pair for check in slower for pair in check]
    alarms = Counter(name for name, outcome in every if outcome.alarm)
    return {name: alarms[name] / count for name, count in Counter(name for name, _ in every).items()}


def _outcomes(trials: Trials, design: str | None = None) -> list[Outcome]:
    return [outcome for check in trials for name, outcome in check if design in (None, name)]


def _spent(trials: Trials, design: str | None = None) -> str:
    every = _outcomes(trials, design)
    return f"{fmean(o.candidate_seeds for o in every):.1f} + {fmean(o.baseline_seeds for o in every):.1f}"


def compare_designs(trials: int) -> None:
    unchanged, slower = (checks(montbench(), independent, loss, trials) for loss in (0, 5))
    print("| Design | MHz | Deviation | 5% losses caught | No change | 5% loss |\n|---|--:|--:|--:|--:|--:|")
    for name, samples in read_samples().items():
        spread = f"{min(samples):.1f} to {max(samples):.1f} | {stdev(samples) / fmean(samples):.1%}"
        spent = " | ".join(_spent(results, name) for results in (unchanged, slower))
        print(f"| {name} | {spread} | {caught(slower)[name]:.1%} | {spent} |", flush=True)


def compare_rules(draw: Draw, max_seeds: int, trials: int) -> None:
    rules = {
        "montbench, gate": montbench(SERIES, max_seeds),
        "montbench, allowing for drift too": montbench(2 * SERIES, max_seeds),
        **{f"One seed, {percent}%": one_seed(percent) for percent in (3, 5)},
        **{f"z-score over {limit}": z_score(limit) for limit in (2, 3)},
    }
    print(f"\nDraws: {draw.__name__}. Placements per series are the candidate's + the baseline's.\n")
    print("| Rule | Checks with a false alarm | 5% losses caught | In the worst design | No change | 5% loss |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, rule in rules.items():
        unchanged, slower = checks(rule, draw, 0, trials), checks(rule, draw, 5, trials)
        rates = caught(slower).values()
        cells = [f"{rate:.1%}" for rate in (false_alarms(unchanged), fmean(rates), min(rates))]
        print(f"| {name} | {' | '.join(cells)} | {_spent(unchanged)} | {_spent(slower)} |", flush=True)


def compare_losses(trials: int) -> None:
    print("\n| True loss | Regressed | Inconclusive | Interval holds the truth | Placements |\n|--:|--:|--:|--:|--:|")
    for loss in (0, 1, 2, 3, 4, 5, 10):
        every = _outcomes(results := checks(montbench(), independent, loss, trials))
        intervals = [o.finding.interval_percent for o in every if o.finding and o.finding.interval_percent]
        rates = (
            fmean(outcome.alarm for outcome in every),
            fmean(outcome.inconclusive for outcome in every),
            fmean(low <= -loss <= high for low, high in intervals),
        )
        print(f"| {loss}% | {' | '.join(f'{rate:.1%}' for rate in rates)} | {_spent(results)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    compare_designs(trials)
    for draw, max_seeds in ((independent, MOST_SEEDS), (blurred, MOST_SEEDS), (disjoint, 40)):
        compare_rules(draw, max_seeds, trials)
    compare_losses(trials)


if __name__ == "__main__":
    main()
