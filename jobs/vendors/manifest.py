"""The file by which `montbench import` recognises a folder that `montbench export` wrote."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from ...hdl.description import Value
from ..basics.caveats import Caveat
from ..basics.digests import json_digest
from ..basics.names import Digest, FileName, Identifier, RelativePath
from ..catalogue.devices import find_device
from ..designs.design import Design
from ..spec.job import JobSpec
from ..stages.outcomes import METHOD

MANIFEST = "montbench-export.json"
# All that the tools printed, in the folder of each run.
CONSOLE = "console.log"


class ExportedRun(BaseModel):
    folder: FileName = Field(description="Beside the manifest. The tool leaves its reports there.")
    seed: int = Field(ge=1, lt=2**31)
    period_ns: float = Field(gt=0, allow_inf_nan=False)
    caveats: list[Caveat] = Field(default=[], description="What its script ignores or rewrites.")


class Manifest(BaseModel):
    """The sources lie beside it, under `design/`."""

    format: int = 1
    method: int = Field(ge=1, lt=2**31)
    spec: JobSpec
    files: dict[RelativePath, Digest]
    source_hash: Digest = Field(description="`json_digest` of `files`, as in a job.")
    top: Identifier = Field(description="The wrapper. Its name holds a hash of the job, which the reports repeat.")
    clock: str = Field(description="The clock that ranks, as the reports name it.")
    runs: list[ExportedRun]


def wrapper_name(design: Design, params: Mapping[str, Value], part: str, strategy: str, method: int = METHOD) -> str:
    """The timing wrapper's module. Reports repeat it, so those of other sources or settings are told apart."""
    inputs = design.model_dump(mode="json", exclude={"name", "git", "interface", "board_test"})
    return f"mb_{json_digest([method, inputs, dict(params), part, strategy])[:16]}"


def job_wrapper_name(spec: JobSpec, files: Mapping[str, str], method: int = METHOD) -> str:
    return wrapper_name(*spec.as_design(files), find_device(spec.device).part, spec.strategy, method)
