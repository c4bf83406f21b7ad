"""`montbench tune`."""

from collections import Counter
from typing import Annotated

import typer

from ...jobs.api.tables import figure_text
from ...jobs.basics import values
from ...jobs.basics.values import name_values
from ...jobs.metrics.registry import METRICS
from ...jobs.spec.budgets import read_budgets
from ...jobs.spec.sweep import expand_sweep
from .. import exits
from ..options import Format, FormatOption, Server, SweepFile, Workers
from ..output import note, print_jobs
from ..sweep_files import read_sweep
from ..sweep_runs import explain
from ..tune.points import Step
from ..tune.running import run_searches
from ..tune.search import Goal, Search, searches
from ..wiring import connected, load_settings


def tune(
    sweep: SweepFile,
    objective: Annotated[str, typer.Option(metavar="FIGURE", help=f"One of: {', '.join(METRICS)}.")] = "atp",
    limits: Annotated[
        list[str] | None,
        typer.Option("--limit", metavar="FIGURE=VALUE", help="Such as dsps=8, for at most 8; fmax_mhz is at least."),
    ] = None,
    each_core: Annotated[
        bool, typer.Option("--each-core", help="Find the best point of every algorithm or design, not one for all.")
    ] = False,
    workers: Workers = None,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Find the best point of a sweep without running all of it, and print its figures on fresh seeds."""
    local = read_sweep(sweep)
    plan = expand_sweep(local.document, load_settings().max_sweep_points)
    budgets = (plan.budgets or {}) | read_budgets("--limit", name_values("--limit", limits))
    groups = searches(plan.jobs, Goal(values.name("--objective", objective, list(METRICS)), budgets), each_core)
    with connected(server, workers) as session:
        session.client.upload_sources(local.contents.values())
        run_searches(session, groups, plan, local.document)
    winners = [search.winner.job for search in groups if search.winner and search.winner.job]
    if winners or format is not Format.TABLE:
        print_jobs(winners, format)
    failed = [point.job for search in groups for point in search.points if point.job and point.job.failure]
    explain([*failed, *winners], plan.skipped)
    for search in groups:
        _sum_up(search, each_core)
    if len(winners) < len(groups) or not all(job.answered for job in failed):
        raise typer.Exit(exits.FAILED)


def _sum_up(search: Search, each_core: bool) -> None:
    points, objective, winner = search.points, search.goal.objective, search.winner
    steps = Counter(point.step for point in points)
    spec = points[0].spec
    size = f"the modulus {spec.modulus}" if spec.built_for_modulus else spec.n_bits and f"{spec.n_bits} bits"
    where = f"{size} on {spec.device}" if size else spec.device
    if each_core:
        where = f"{spec.name}, {where}"
    costs = ", ".join(f"{steps[step]} {step.value}" for step in Step if steps[step])
    note(f"Of {len(points)} point{'' if len(points) == 1 else 's'} for {where}, {costs}.")
    if winner:
        chosen, fresh = (getattr(winner.jobs[step].metrics, objective) for step in (Step.ALL_SEEDS, Step.FRESH_SEEDS))
        figures = f"{figure_text(objective, fresh)} on fresh seeds, and {figure_text(objective, chosen)}"
        note(f"The best is {winner.spec.title()}. Its {objective} is {figures} on those that chose it.")
    else:
        note("None of them will do." + "".join(f"\n  {count}: {why}" for why, count in _reasons(search).items()))


def _reasons(search: Search) -> Counter[str]:
    reasons: Counter[str] = Counter()
    for point, figures in search.hopes().items():
        goal, unknown = search.goal, point.job.unknown if point.job else {}
        for name in goal.missed(figures) or [goal.objective]:
            if name in goal.limits and getattr(figures, name) is not None:
                reasons[f"The limit of {goal.limits[name]:g} on {name} is missed."] += 1
            else:
                reasons[unknown.get(name, "The job failed.")] += 1
    return reasons
