"""Users' multipliers, from their sweep files to the end of simulation."""

import shutil

from montbench.jobs.basics.digests import content_digest
from montbench.jobs.basics.documents import load_document
from montbench.jobs.designs.design import FOLDER, read_design
from montbench.jobs.designs.reading import parameter_value
from montbench.jobs.designs.top import Port, Top
from montbench.jobs.stages.elaborate import ELABORATED, MODELLED, ElaborationOrder
from montbench.jobs.stages.simulate import SimulationOrder
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.stages.elaborate.stage import elaborate
from montbench.workers.stages.simulate.stage import simulate

from .data import ROOT

MULTIPLIERS = ROOT / "tests/data/multipliers"


def sweep_of(name, **interface):
    sweep = load_document((MULTIPLIERS / name / "montbench.yaml").read_bytes())
    sweep["design"]["interface"] |= interface
    return sweep


def elaborated(folder, name, sweep, edit=None):
    """The workspace, and the order for simulating what it holds. `edit` is a file, a text in it and its new form."""
    return elaboration(folder, name, sweep, edit)[:2]


def elaboration(folder, name, sweep, edit=None):
    """The same, and the design's top."""
    shutil.copytree(MULTIPLIERS / name, folder / FOLDER)
    if edit:
        file, old, new = edit
        text = (folder / FOLDER / file).read_text()
        assert text.count(old) == 1
        (folder / FOLDER / file).write_text(text.replace(old, new))
    design = read_design("design", sweep["design"])
    paths = (*design.sources, *design.for_verification)
    design = design.but(files={path: content_digest((folder / FOLDER / path).read_bytes()) for path in paths})
    params = {name: parameter_value(name, value) for name, value in sweep.get("params", {}).items()}
    contract, workspace = design.interface.contract(params), Workspace(folder)
    files = {f"{FOLDER}/{path}": digest for path, digest in design.files.items()}
    figures = elaborate(
        workspace, ElaborationOrder(files=files, design=design, params=params, contract=contract, for_vendor=False)
    )
    products = {name: content_digest((folder / name).read_bytes()) for name in workspace.products}
    if MODELLED in products:
        del products[ELABORATED]
    order = SimulationOrder(files=products, contract=contract, vectors=200, modulus=None, interface=design.interface)
    return workspace, order, figures.top


def simulated(folder, name, sweep, edit=None):
    return simulate(*elaborated(folder, name, sweep, edit))


def top_of(inputs, outputs, clocks=("clk",)):
    def ports(direction, widths):
        return [Port(name=name, direction=direction, width=width) for name, width in widths.items()]

    inputs = dict.fromkeys(clocks, 1) | inputs
    return Top(module="mine", ports=(*ports("input", inputs), *ports("output", outputs)), clocks=clocks)
