"""Runs the searches of `montbench tune`, as a series of small sweeps."""

from collections.abc import Iterator, Sequence
from typing import Any

import typer

from ...jobs.basics import values
from ...jobs.designs.design import read_design
from ...jobs.spec.sweep import SweepPlan, expand_job
from ...jobs.stages.state import CANCELLED
from .. import exits
from ..output import note
from ..sweep_runs import wait_for
from ..wiring import Session
from .points import Point, Step
from .search import Search


def run_searches(session: Session, searches: Sequence[Search], plan: SweepPlan, document: dict[str, Any]) -> None:
    """Measures points until every search is over. `plan` is what the document expands to."""
    client = session.client
    designs = {read_design("design", block): block for block in _designs(document)}

    def block_for(point: Point, step: Step) -> dict[str, Any]:
        return point.fields(step) | ({"design": designs[point.spec.design]} if point.spec.design else {})

    # A tool that has no seeds left for the winner is refused now, and not hours later.
    for search in searches:
        expand_job(block_for(max(search.points, key=lambda point: point.spec.seed_numbers.stop), Step.FRESH_SEEDS))
    room = max(1, sum(worker.slots for worker in client.workers() if worker.status == "online"))
    while due := [point for search in searches for point in search.due(room)]:
        # Only the winners' runs on fresh seeds are results, so they get a sweep to themselves.
        trials = [point for point in due if point.next_step is not Step.FRESH_SEEDS]
        # Points that differ only in what placement is told share their synthesis.
        sharing: dict[str, list[Point]] = {}
        blocks: dict[str, dict[str, Any]] = {}
        for point in trials or due:
            block = block_for(point, point.next_step)
            key = expand_job(block).jobs[0].model_dump_json()
            sharing.setdefault(key, []).append(point)
            blocks[key] = block
        sweep = _options(plan, bool(trials)) | {"matrix": list(blocks.values())}
        finished = wait_for(session, client.submit_sweep(sweep, jobs=False))
        for points, job in zip(sharing.values(), finished.jobs, strict=True):
            for point in points:
                point.jobs[point.next_step] = job
        if finished.counts[CANCELLED]:
            note(f"A job of sweep {finished.id} was cancelled. Run the command again to go on from what was finished.")
            raise typer.Exit(exits.FAILED)


def _options(plan: SweepPlan, trial: bool) -> dict[str, Any]:
    name = " ".join(filter(None, ("Tuning", plan.name, "" if trial else "(the best)")))
    common = {"name": name, "fresh": plan.fresh, "priority": plan.priority, "auxiliary": trial or plan.auxiliary}
    return common if trial else common | {"branch": plan.branch, "commit": plan.commit, "dirty": plan.dirty}


def _designs(document: object) -> Iterator[object]:
    """Each `design` as it is written, which a spec no longer tells."""
    for item in document if isinstance(document, list) else [document]:
        block = values.mapping("matrix", item)
        design = block.get("design", [])
        yield from design if isinstance(design, list) else [design]
        yield from _designs(block.get("matrix", []))
