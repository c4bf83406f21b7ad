"""What a task is to do, from its job and from what the stages before it left, and the key of its outcome."""

from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

from ...hdl.description import Contract
from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.devices import find_device
from ...jobs.catalogue.toolchains import OPEN_FLOW, VENDOR_TOOLCHAINS
from ...jobs.designs.design import FOLDER, Design
from ...jobs.designs.top import CORE_TOP, Top
from ...jobs.spec.job import JobSpec
from ...jobs.stages import orders
from ...jobs.stages.figures import METHOD, Simulation
from ...jobs.stages.orders import ADAPTER, ELABORATED, ELABORATED_TOP, NETLIST, Order
from ...jobs.vendors.manifest import design_of
from ..database.tables import Document, JobRow, TaskRow
from .stages import counted_runs

CONTRACT = TypeAdapter(Contract)

Fields = dict[str, Any]


def order_for(task: TaskRow) -> Order:
    model, fields = _ORDERS[task.stage]
    return model(**fields(task, task.job, JobSpec.model_validate(task.job.spec)))


def cache_key(order: Order, identity_digest: str) -> str:
    """The order holds the sources, vectors, device and seed; the identity covers the tools, scripts and wrapper."""
    # The weights only enter figures that are derived later, and the sources and the note enter none.
    unused = {"w_dsp", "w_bram", "slice_lut4s", "typical_mhz", "sources", "note"}
    inputs = order.model_dump(mode="json", exclude={"device": unused})
    if design := inputs.get("design"):
        # The files decide, and not what they are called or which commit they came from.
        inputs["design"] = design | {"name": None, "git": design["git"] is not None}
    return json_digest([METHOD, identity_digest, inputs])


def _left(job: JobRow, stage: str) -> tuple[Document, Document]:
    """The figures and the files of an earlier stage."""
    task = job.task_of(stage)
    return (task.figures or {}, task.products or {}) if task else ({}, {})


def _in_folder(job: JobRow) -> Document:
    return {f"{FOLDER}/{path}": digest for path, digest in job.sources.items()}


def _on_common_ports(job: JobRow) -> Document:
    return _left(job, "elaborate")[1] if job.design else job.sources


def _own_top(job: JobRow) -> Top:
    return Top.model_validate(_left(job, "elaborate")[0]["top"]) if job.design else CORE_TOP


def _open_top(job: JobRow) -> Top:
    return _own_top(job).model_copy(update={"module": ELABORATED_TOP}) if job.design else CORE_TOP


def _design(job: JobRow, spec: JobSpec) -> Design:
    return design_of(spec, job.sources)[0]


def _elaboration(_: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    vendor = job.toolchain in VENDOR_TOOLCHAINS
    return {"files": _in_folder(job), "contract": job.contract, "for_vendor": vendor, **dict(spec)}


def _simulation(_: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    checked = {"contract": job.contract, "vectors": job.vectors, "modulus": spec.modulus}
    return checked | {"files": _on_common_ports(job), "interface": spec.design and spec.design.interface}


def _on_device(spec: JobSpec) -> Fields:
    device = find_device(spec.device)
    return dict(spec) | {"device": device, "hard_multipliers": spec.hard_multipliers}


def _synthesis(_: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    files = {ELABORATED: _on_common_ports(job)[ELABORATED]} if spec.design else job.sources
    # It takes a second synthesis, so it is left out unless somebody is changing the RTL, or asks.
    by_module = job.toolchain == OPEN_FLOW and bool(spec.area_by_module or job.design or job.branch)
    return _on_device(spec) | {"files": files, "top": _open_top(job), "area_by_module": by_module}


def _netlist_check(_: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    files = {NETLIST: _left(job, "synthesise")[1][NETLIST]}
    files |= {name: digest for name, digest in _left(job, "elaborate")[1].items() if name == ADAPTER}
    return {
        "files": files,
        "family": find_device(spec.device).family,
        "top": _open_top(job),
        "contract": job.contract,
        "modulus": spec.modulus,
        "sample_cycles": Simulation.model_validate(_left(job, "simulate")[0]).sample_cycles,
    }


def _placement(task: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    constraints = {f"{FOLDER}/{path}": job.sources[path] for path in _design(job, spec).constraints}
    files = _left(job, "synthesise")[1] | constraints
    return _on_device(spec) | {"files": files, "top": _open_top(job), "seed": task.seed, "constraints": [*constraints]}


def _implementation(task: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    rtl = {"design": _design(job, spec), "params": spec.params if spec.design else {}, "top": _own_top(job)}
    return _on_device(spec) | rtl | {"files": _in_folder(job), "seed": task.seed, "period_ns": task.period_ns}


def _on_board(job: JobRow, spec: JobSpec) -> Fields:
    return _on_device(spec) | {"contract": job.contract, "board": job.board_kind}


def _bitstream(_: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    originals = spec.design and (spec.design.board_test or job.toolchain in VENDOR_TOOLCHAINS)
    untimed = _left(job, "elaborate")[0].get("untimed")
    routed = [mhz for task in counted_runs(job) if (mhz := (task.figures or {}).get("fmax_mhz"))]
    return _on_board(job, spec) | {
        "routed_mhz": None if spec.target_mhz or untimed else min(routed, default=None),
        "files": _on_common_ports(job) | (_in_folder(job) if originals else {}),
        "params": spec.params if spec.design else {},
        "top": _own_top(job),
        "virtual": spec.board == "virtual",
    }


def _board_check(_: TaskRow, job: JobRow, spec: JobSpec) -> Fields:
    bitstream, files = _left(job, "build")
    return _on_board(job, spec) | {
        "files": files | (_in_folder(job) if spec.design and spec.design.board_test else {}),
        "bitstream": bitstream,
        "simulation": _left(job, "simulate")[0] or None,
        "vectors": job.vectors,
    }


# Each order takes the fields that it declares, and ignores the rest of the spec.
_ORDERS: dict[str, tuple[Callable[..., Order], Callable[[TaskRow, JobRow, JobSpec], Fields]]] = {
    "elaborate": (orders.ElaborationOrder, _elaboration),
    "simulate": (orders.SimulationOrder, _simulation),
    "synthesise": (orders.SynthesisOrder, _synthesis),
    "resimulate": (orders.NetlistOrder, _netlist_check),
    "place": (orders.PlacementOrder, _placement),
    "implement": (orders.ImplementationOrder, _implementation),
    "build": (orders.BitstreamOrder, _bitstream),
    "check": (orders.BoardOrder, _board_check),
}
