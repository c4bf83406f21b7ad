"""The columns of a result's row that follow from its job as the API shows it."""

from functools import lru_cache

from ...jobs.api.answers import Job
from ...jobs.api.tables import tool_versions
from ...jobs.basics.digests import json_digest
from ...jobs.catalogue.devices import known_device
from ...jobs.metrics.derivation import derive, weights_of
from ...jobs.metrics.registry import METRICS
from ...jobs.stages.state import Document


def description(job: Job, fixed_modulus: str | None) -> Document:
    """What was measured and how, with the keys of the results that it may be ranked with."""
    spec = job.spec
    # GHDL only reads the sources, so a VHDL design ranks with those in Verilog.
    tools = tool_versions({name: version for name, version in job.tools.items() if name != "ghdl"})
    facts = {name: job.core and getattr(job.core, name) for name in ("operation", "output_bound", "chains")}
    flow = [spec.device, spec.toolchain, tools, job.origin, job.fmax_method, job.method]
    fixed = [fixed_modulus] if fixed_modulus else []
    return {
        **facts,
        "assurance": job.assurance,
        "group_key": json_digest([flow, spec.n_bits, facts["operation"], *fixed])[:12],
        "flow_key": json_digest(flow)[:12],
        "derivation": derivation_of(spec.device),
        "name": spec.name,
        "tools": tools,
        "settings": spec.params,
    }


def figures(job: Job) -> Document:
    return {
        **job.metrics.model_dump(include={"latency_us", "sec", "atp", "atp_interval"}),
        "metrics": job.metrics.model_dump(exclude_none=True),
        "ranges": job.ranges,
        "caveats": [caveat.model_dump() for caveat in job.caveats] or None,
    }


@lru_cache(maxsize=1024)
def derivation_of(device: str) -> str:
    """A digest of the metrics of some made-up seeds on this part, which changes with any weight, name or formula."""
    measured = [name for name, metric in METRICS.items() if not metric.formula]
    seeds = [{name: 101 + 7 * index + seed**3 for index, name in enumerate(measured)} for seed in range(3)]
    metrics, _ = derive({"n_bits": 256, **weights_of(known_device(device))}, seeds)
    return json_digest(metrics.model_dump())[:12]
