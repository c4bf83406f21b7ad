"""The keys by which jobs find each other: those of one series or one circuit, and those whose seeds are pooled."""

from pydantic import TypeAdapter

from ...hdl.description import Contract
from ...jobs.basics.digests import json_digest
from ...jobs.designs.design import Design
from ...jobs.spec.job import JobSpec
from ...jobs.stages.placements import runs_of
from ...jobs.stages.progress import has_figures, measuring_tools
from ...jobs.stages.state import CANCELLED, Document
from ..database.tables import JobRow

CONTRACT = TypeAdapter(Contract)
_SERIES = {"algorithm", "device", "toolchain", "n_bits", "k", "version", "target_mhz", "strategy"}
# The fields of a spec that jobs and results have as columns.
FILTERED_FIELDS = {*_SERIES, "modulus", "seeds", "board"}
# The fields of a design that leave its logic as it is. `files` enters by the digests of those that do not.
_BESIDE_THE_LOGIC = {"name", "git", "files", "constraints", "scripts", "board_test", "project_remarks"}


def series_key(spec: JobSpec, origin: str, fmax_method: str | None) -> str:
    """Equal for jobs of one configuration, whatever their sources, seeds, branch and tool versions."""
    design = spec.design and (spec.design.name, spec.design.clock, spec.design.defines)
    fields = {*_SERIES, "params", *(["modulus"] if spec.built_for_modulus else [])}
    return json_digest([spec.model_dump(include=fields), design, origin, fmax_method])


def identify(job: JobRow) -> None:
    """Gives a new job the keys that follow from what was submitted."""
    contract = CONTRACT.validate_python(job.contract) if job.contract else None
    job.fixed_modulus = hex(contract.modulus) if contract and contract.modulus else None
    # Defaults are left out, so that a field which a later release adds changes no key.
    promised = contract and CONTRACT.dump_python(contract, mode="json", exclude_defaults=True)
    spec = job.job_spec
    if not job.sources:
        job.circuit_key = json_digest([job.id])
    elif spec.design:
        job.circuit_key = json_digest([_logic(spec.design), spec.params, promised])
    else:
        job.circuit_key = json_digest([job.source_hash, promised])


def _logic(design: Design) -> Document:
    test = design.board_test
    others = {*design.constraints, *design.scripts, *((test.pins, *test.files) if test else ())}
    files = sorted(item for item in design.files.items() if item[0] not in others or item[0] in design.sources)
    return design.model_dump(mode="json", exclude=_BESIDE_THE_LOGIC, exclude_defaults=True) | {"files": files}


def key_figures(job: JobRow) -> None:
    """Gives a job that has just finished the keys of its figures, if it has any."""
    state = job.state
    if job.status == CANCELLED or job.trial or not has_figures(state):
        return
    tools, design = measuring_tools(state), state.spec.design
    if not job.auxiliary:
        job.result_key = job.result_key or json_digest([job.series_key, job.branch, job.method, tools])
    measured = [job.series_key, job.circuit_key, job.source_hash, design and [design.constraints, design.scripts]]
    # What an imported run was given beside its sources is not known, so it is like no other.
    job.pool_key = json_digest([measured, job.method, tools, state.spec.search_runs, job.id if job.imported else None])
    runs = sorted(runs_of(state), key=lambda run: (run.seed, run.period_ns or 0))
    seeds = json_digest([[run.seed, bool(run.figures)] for run in runs])
    job.sample_key = f"{seeds[:16]}:{json_digest([run.figures for run in runs])[:16]}"


def seeds_in(sample_key: str) -> str:
    """The part of a `sample_key` that is equal for jobs which tried and placed the same seeds."""
    return sample_key.partition(":")[0]
