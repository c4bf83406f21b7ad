"""`montbench simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from ...hdl.sources import sources
from ...jobs.basics.documents import load_document
from ...jobs.spec.operands import read_operands
from ...workers.runtime.tools import yowasp
from ...workers.runtime.workspace import StageError, fresh_workspace
from ...workers.stages.simulate import simulator
from ...workers.stages.simulate.script import Script
from .. import options
from ..options import Format, FormatOption, spec_from_options
from ..output import note, print_json, print_rows

# Narrower than any job, so that the errata's counterexamples can be tried.
_SMALLEST_WIDTH = 4


def simulate(
    vectors: Annotated[Path, typer.Argument(metavar="VECTORS.json", help='A list of {"p", "x", "y"}, in hex.')],
    algorithm: options.Algorithm,
    n_bits: options.NBits = None,
    k: options.K = None,
    version: options.Version = None,
    params: options.Params = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Run your own operands through a core's RTL, and print each result exactly as the core gave it."""
    core = spec_from_options(params, _SMALLEST_WIDTH, algorithm=algorithm, n_bits=n_bits, k=k, version=version).core()
    script = Script(core.contract)
    for p, x, y in read_operands(load_document(vectors.read_bytes()), core.contract):
        script.product(p, x, y)
    yowasp("yosys").warm(note)
    with fresh_workspace() as workspace:
        workspace.write(files := sources(core))
        trace = simulator.Simulator(workspace, list(files)).run(script)
    if fault := trace.broken_protocol():
        raise StageError("wrong_result", fault.message)

    results = [{"z": f"{seen.result:x}", "cycles": seen.cycles} for seen in trace.products]
    if format is Format.JSON:
        print_json({"r_exponent": core.contract.r_exponent, "results": results})
    else:
        note(f"R = 2^{core.contract.r_exponent}")
        print_rows(["z", "cycles"], results, format)
    if fault := trace.wrong_result():
        raise StageError("wrong_result", fault.message)
