"""What a task is to do, and the key under which its outcome is cached."""

from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.devices import family_options
from ...jobs.stages.base import Order
from ...jobs.stages.outcomes import METHOD
from ...jobs.stages.registry import STAGES
from ..database.tables import TaskRow


def order_for(task: TaskRow) -> Order:
    return STAGES[task.stage].order_for(task.job.state, task.shown)


def is_cached(task: TaskRow) -> bool:
    """Whether its outcome is kept for equal tasks, and may come from one."""
    return STAGES[task.stage].is_cached(task.job.state)


def cache_key(order: Order, identity_digest: str) -> str:
    """A digest of all that decides an outcome: the order, and the identity of the tools and their scripts."""
    # The weights only enter figures that are derived later, and the sources and the note enter none.
    unused = {"w_dsp", "w_bram", "slice_lut4s", "typical_mhz", "sources", "note"}
    inputs = order.model_dump(mode="json", exclude={"device": unused})
    if device := inputs.get("device"):
        inputs["options"] = family_options(device["family"])
    if design := inputs.get("design"):
        # The files decide, and not what they are called or which commit they came from.
        inputs["design"] = design | {"name": None, "git": design["git"] is not None}
    return json_digest([METHOD, identity_digest, inputs])
