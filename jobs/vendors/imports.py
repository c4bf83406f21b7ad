"""Turns the files of runs that were made elsewhere into jobs: a user's own project, or what `export` wrote."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from posixpath import basename, dirname, join

from pydantic import BaseModel, Field, ValidationError

from ..api.answers import Job
from ..basics.caveats import Caveat
from ..basics.digests import content_digest
from ..basics.problems import InvalidInputError, invalid
from ..catalogue.devices import find_device, from_part, known_device
from ..designs.design import FOLDER, Design
from ..spec.job import JobSpec
from ..spec.sweep import expand_job
from ..stages.outcomes import METHOD, Failure
from ..stages.placements import Placement
from . import ChosenRun, VendorRun, choose_run, placement, read_run, same_part
from .common.text import refusal
from .manifest import MANIFEST, ExportedRun, Manifest, job_wrapper_name
from .outcomes import core_outcome, failure_from
from .stored import ranking_clock


class Imported(BaseModel):
    jobs: list[Job]
    sweep: str | None = Field(description="That of the new jobs; null if all had been imported before.")
    notes: list[str] = Field(description="Which run was taken, what was left out, and what was there already.")


@dataclass(frozen=True)
class FinishedRun:
    reports: VendorRun
    outcome: Placement | Failure
    # The reports and logs, by file name.
    artifacts: Mapping[str, bytes]
    seed: int = 1
    step: int = 0
    period_ns: float | None = None


@dataclass(frozen=True)
class FinishedJob:
    spec: JobSpec
    runs: list[FinishedRun]
    origin: str = "imported"
    # Of an export, by path.
    sources: Mapping[str, bytes] = field(default_factory=dict)


def is_export(files: Mapping[str, bytes]) -> bool:
    return any(basename(path) == MANIFEST for path in files)


def read_import(
    files: Mapping[str, bytes], run: str | None = None, **choices: str | None
) -> tuple[list[FinishedJob], list[str]]:
    """The jobs, and notes on what was left out. `run` names one of several; the choices are those of `own_run`."""
    if not is_export(files):
        chosen = choose_run(files, run)
        return [own_run(chosen, files, **choices)], [chosen.note] if chosen.note else []
    for name, value in {"run": run, **choices}.items():
        if value:
            raise invalid(name, value, "does not apply to an export, whose manifest says it")
    notes: list[str] = []
    folders: dict[str, dict[str, bytes]] = defaultdict(dict)
    for path, content in files.items():
        folders[dirname(path)][basename(path)] = content
    jobs = [_exported(files, folders, dirname(path), notes) for path in sorted(files) if basename(path) == MANIFEST]
    if not any(job.runs for job in jobs):
        raise refusal("This export has not been run: no run's folder holds a report. Start run.sh or run.bat in it.")
    return [job for job in jobs if job.runs], notes


def own_run(
    chosen: ChosenRun,
    files: Mapping[str, bytes],
    name: str | None = None,
    clock: str | None = None,
    instance: str | None = None,
    device: str | None = None,
) -> FinishedJob:
    """The job of a run of the user's own project."""
    run = chosen.run
    if re.fullmatch("mb_[0-9a-f]{16}", run.design or ""):
        raise refusal(f"This is one run of an export. Import the folder that holds {MANIFEST}.")
    outcome = failure_from(run.failure) if run.failure else _qualified(placement(run, clock, instance), chosen.caveats)
    ranking = None if run.failure or run.stage == "synthesized" else ranking_clock(run, clock)
    period_ns = ranking.period_ns if ranking and not ranking.automatic else None
    title = name or "/".join(filter(None, (run.design or "unnamed", instance)))
    spec = JobSpec(
        design=Design(name=title, clock=ranking and ranking.name),
        device=_device(run, device),
        toolchain=run.tool,
        target_mhz=(int(1e5 / period_ns) / 100 or None) if period_ns else None,
        seeds=1,
    )
    finished = FinishedRun(run, outcome, _artifacts(run, files), period_ns=period_ns)
    return FinishedJob(spec, [finished], "estimated" if run.stage == "synthesized" else "imported")


def _qualified(figures: Placement, caveats: Sequence[Caveat]) -> Placement:
    return figures.model_copy(update={"caveats": [*figures.caveats, *caveats]})


def _device(run: VendorRun, given: str | None) -> str:
    printed = run.full_part or run.part
    if given:
        device = find_device(given)
        if printed and not same_part(printed, device.part):
            raise invalid("device", given, f"is {device.part}, and the reports are for {printed}")
        return device.name
    if printed and (device := from_part(printed)):
        return device.name
    # A bare die may also be a name in the catalogue, which stands for one package and speed grade.
    return f"{printed} of unknown grade" if printed and known_device(printed) else printed or "unknown"


def _artifacts(run: VendorRun, files: Mapping[str, bytes]) -> dict[str, bytes]:
    named: dict[str, bytes] = {}
    for path in run.files:
        name = re.sub(r"[^A-Za-z0-9_.-]|^[.-]", "_", basename(path)[-90:])
        named[f"{len(named)}-{name}" if name in named else name] = files[path]
    return named


def _exported(
    files: Mapping[str, bytes], folders: Mapping[str, Mapping[str, bytes]], folder: str, notes: list[str]
) -> FinishedJob:
    manifest, spec = _manifest(files, join(folder, MANIFEST))
    sources = {path: files.get(join(folder, FOLDER, path)) for path in manifest.files}
    for path, content in sources.items():
        if content is None or content_digest(content) != manifest.files[path]:
            state = "is missing" if content is None else "has changed since the export"
            raise refusal(f"{join(folder, FOLDER, path)} {state}, so the reports cannot be matched to the job.")
    runs: list[FinishedRun] = []
    steps = Counter[int]()
    for planned in manifest.runs:
        here = join(folder, planned.folder)
        if spec.search_runs:
            steps[planned.seed] += 1
        if left := folders.get(here):
            try:
                runs.append(_exported_run(manifest, planned, steps[planned.seed], left))
            except InvalidInputError as error:
                raise refusal(f"{here}: {error} Run it again, or delete that folder.") from None
    versions = {run.reports.tool_version for run in runs if run.reports.tool_version}
    if len(versions) > 1:
        raise refusal(f"The runs of {spec.title()} come from several releases: {', '.join(sorted(versions))}.")
    if missing := len(manifest.runs) - len(runs):
        notes.append(f"{spec.title()}: {missing} of {len(manifest.runs)} runs have not been made.")
    return FinishedJob(spec, runs, sources={path: content or b"" for path, content in sources.items()})


def _manifest(files: Mapping[str, bytes], path: str) -> tuple[Manifest, JobSpec]:
    try:
        manifest = Manifest.model_validate_json(files[path])
    except ValidationError as error:
        first = error.errors()[0]
        raise refusal(f"{path} is damaged: {' '.join(map(str, first['loc']))} {first['msg']}.") from None
    if manifest.format != Manifest.model_fields["format"].default or not 1 <= manifest.method <= METHOD:
        raise refusal(f"{path} is from a later release of montbench. Import it with that one, or export the job again.")
    # It came from outside, so it passes the checks of any submission.
    (spec,) = expand_job(manifest.spec.model_dump(mode="json", exclude_defaults=True, exclude={"board"})).jobs
    planned = [(run.seed, run.period_ns) for run in manifest.runs]
    seeds = Counter(seed for seed, _ in planned)
    consistent = set(seeds) == set(spec.seed_numbers) and max(seeds.values()) <= (spec.search_runs or 1)
    if not consistent or manifest.top != job_wrapper_name(spec, manifest.files, manifest.method):
        raise refusal(f"{path} has been edited: its job is not the one that its runs were written for.")
    return manifest, spec


def _exported_run(manifest: Manifest, planned: ExportedRun, step: int, files: Mapping[str, bytes]) -> FinishedRun:
    run, spec = read_run(files), manifest.spec
    outcome = core_outcome(
        run,
        top=manifest.top,
        part=find_device(spec.device).part,
        clock=manifest.clock,
        period_ns=planned.period_ns,
        hard_multipliers=spec.hard_multipliers,
    )
    if isinstance(outcome, Placement):
        older = [_older_method(manifest)] if manifest.method < METHOD else []
        outcome = _qualified(outcome, [*planned.caveats, *older])
    return FinishedRun(run, outcome, _artifacts(run, files), planned.seed, step, planned.period_ns)


def _older_method(manifest: Manifest) -> Caveat:
    """The caveat of an older export: it is read and simulated by today's method, but the tool's inputs are older."""
    message = f"The runs were exported under method {manifest.method}, with its sources, scripts and wrapper."
    if manifest.spec.design:
        message += " Those could give a wrong fmax to a design with falling edges or a duty cycle."
    return Caveat(kind="superseded_method", message=f"{message} Export the job again to measure it as it is today.")
