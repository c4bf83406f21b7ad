"""What a task is to do, what it demands of a worker, and the key under which its outcome is cached."""

from pydantic import TypeAdapter

from ...hdl.description import HARD_VERSIONS, Contract
from ...jobs.devices import find_device
from ...jobs.figures import METHOD
from ...jobs.protocol import SIMULATOR, Order, PlacementOrder, SimulationOrder, SynthesisOrder
from ..database.tables import JobRow, TaskRow
from ..digests import json_digest
from .routing import Route

CONTRACT = TypeAdapter(Contract)


def synthesis_of(job: JobRow) -> TaskRow | None:
    return next((task for task in job.current_tasks if task.stage == "synthesise"), None)


def order_for(task: TaskRow) -> Order:
    job = task.job
    if task.stage == "simulate":
        contract = CONTRACT.validate_python(job.contract)
        return SimulationOrder(sources=job.sources, contract=contract, vectors=job.vectors, modulus=job.modulus)
    device = find_device(job.device)
    if task.stage == "synthesise":
        return SynthesisOrder(sources=job.sources, device=device, hard_multipliers=job.version in HARD_VERSIONS)
    synthesis = synthesis_of(job)
    assert synthesis and synthesis.netlist
    return PlacementOrder(netlist=synthesis.netlist, device=device, seed=task.seed, target_mhz=job.target_mhz)


def route_for(job: JobRow, stage: str) -> Route:
    if stage == "simulate":
        return Route(toolchain=SIMULATOR, labels=job.spec["labels"])
    synthesis = synthesis_of(job) if stage == "place" else None
    return Route(
        toolchain=job.toolchain,
        family=find_device(job.device).family,
        device=job.device,
        tools=job.spec["tools"],
        labels=job.spec["labels"],
        identity=synthesis.identity["digest"] if synthesis and synthesis.identity else None,
    )


def cache_key(order: Order, identity_digest: str) -> str:
    """The order holds the sources, vectors, device and seed; the identity covers the tools, scripts and wrapper."""
    # The weights only enter figures that are derived later.
    inputs = order.model_dump(mode="json", exclude={"device": {"w_dsp", "w_bram"}})
    return json_digest([METHOD, identity_digest, inputs])
