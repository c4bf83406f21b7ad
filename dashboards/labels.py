"""The words for figures and results, the same on pages and in exports."""

from collections import defaultdict
from collections.abc import Iterable

from ..hdl.catalogue import algorithms
from ..hdl.description import Algorithm
from ..jobs.api.answers import Job
from ..jobs.basics.assurance import MEANINGS
from ..jobs.basics.caveats import POWER_KINDS, Caveat, labels
from ..jobs.catalogue.devices import known_device
from ..jobs.catalogue.moduli import modulus_value
from ..jobs.metrics.registry import METRICS, rests_on
from ..service.results.primes import short_name
from ..service.results.rankings import BY_INTERVAL
from ..service.results.tables import ResultRow
from .arithmetic import operand_text

TITLES = {name: metric.title for name, metric in METRICS.items()}
# The columns of a table of results, in their order. Any other metric joins them when the table is ranked by it.
COLUMNS = (
    "luts",
    "ffs",
    "slices",
    "dsps",
    "brams",
    "sec",
    "fmax_mhz",
    "cycles",
    "latency_us",
    "throughput_mbps",
    "atp",
)
_PIPELINE_COLUMNS = (*COLUMNS[: COLUMNS.index("latency_us")], "interval", "atp", BY_INTERVAL)
OTHER_TITLES = {
    "efficiency": "Mb/s per slice",
    "name": "Design",
    "k": "k (bits)",
    "version": "Version",
    "n_bits": "Width (bits)",
}
# Marks a figure that has a caveat.
DAGGER = "\u2020"

# The measured figures that a caveat bears on, and so on all that follow from them. Any other kind is about the clock.
_OF_THE_CLOCK = {"fmax_mhz"}
_OF_THE_AREA = {"luts", "ffs", "slices"}
_OF_THE_POWER = {"cycle_energy_pj", "static_mw"}
_QUALIFIED = {
    "area_includes": _OF_THE_AREA,
    "glue": _OF_THE_AREA | {"cycles", "interval"},
    "model_in_sources": _OF_THE_AREA | {"dsps", "brams"},
    "unweighted_blocks": {"slices"},
    "signed_result": _OF_THE_AREA,
    "hex_modulus": set[str](),
    "unsuited_setting": {"dsps"},
    "cycle_count": {"cycles", "interval", "load_cycles", "unload_cycles"},
    **dict.fromkeys(POWER_KINDS.values(), _OF_THE_POWER),
    **dict.fromkeys(
        (
            *("optimised_away", "ambiguous_parameter", "rewritten_source", "unwritten_mode", "netlist_unchecked"),
            *("missing_seeds", "tool_warning", "project_remark", "superseded_method"),
        ),
        _OF_THE_AREA | _OF_THE_CLOCK | {"cycle_energy_pj"},
    ),
}


def columns_for(sort: str, measure: str) -> list[str]:
    """The columns of a group with this measure, in this order."""
    name = sort.removeprefix("-")
    usual = _PIPELINE_COLUMNS if measure == BY_INTERVAL else COLUMNS
    return list(dict.fromkeys([*usual, *([name] if name in METRICS else [])]))


def title_of(name: str) -> str:
    return (TITLES | OTHER_TITLES)[name]


def setting_of(job: Job) -> str:
    """What tells a job from others of its name on one part and width."""
    spec = job.spec
    words = [
        spec.k and f"k={spec.k}",
        spec.version and f"v{spec.version}",
        *spec.params_text().split(),
        spec.target_mhz and f"for {spec.target_mhz:g} MHz",
        job.source.branch and f"@{job.source.branch}" + ("+uncommitted" if job.source.dirty else ""),
    ]
    algorithm = algorithms().get(spec.algorithm or "")
    needless = _needless_words(algorithm) if algorithm else ()
    return " ".join(word for word in words if word and word not in needless)


def _needless_words(algorithm: Algorithm) -> set[str]:
    """Those for a parameter at its default, and for the only k or the only version."""
    defaults = {f"{p.name}={str(p.default).lower()}" for p in algorithm.parameters if not p.default_for}
    axes = (("k=", algorithm.k), ("v", algorithm.versions))
    return defaults | {f"{word}{known[0]}" for word, known in axes if len(known) == 1}


def row_label(row: ResultRow) -> str:
    settings = (f"{name}={str(value).lower()}" for name, value in row.settings.items())
    words = [
        row.name,
        row.k and f"k={row.k}",
        row.version and f"v{row.version}",
        *settings,
        row.branch and f"@{row.branch}",
        row.dirty and "uncommitted",
    ]
    return " ".join(word for word in words if word)


def remarks_on(job: Job) -> list[tuple[str, str]]:
    """Each thing that a reader must know before comparing this job with others: a word, and what it means."""
    return [*((caveat.label, caveat.message) for caveat in job.caveats), *facts_of(job)]


def facts_of(job: Job) -> list[tuple[str, str]]:
    """The remarks that are no caveats: they say what the circuit is, and not how far its figures hold."""
    core, remarks = job.core, []
    if job.reference:
        remarks.append(("reference", "It ships with montbench. Your own run of the same point takes its place."))
    if job.lab:
        remarks.append((f"from {job.lab}", f"It is from the bundle of {job.lab}, and was not measured here."))
    if job.assurance:
        remarks.append((job.assurance, MEANINGS[job.assurance]))
    elif not job.withdrawn:
        remarks.append(("unverified", "It was not simulated, so nothing shows that it is right."))
    if core and core.held_outside:
        remarks.append(("inputs held", f"Its area leaves out registers for {', '.join(core.held_outside)}."))
    if core and not core.constant_time:
        remarks.append(("cycles vary", "Its cycles depend on the operands; the worst that was seen is given."))
    if core and core.includes_loading and all(caveat.kind != "cycle_count" for caveat in job.caveats):
        remarks.append(("includes loading", "Its cycles include the clocks in which the operands go in."))
    if core and core.modulus and job.spec.design:
        remarks.append(("fixed p", f"It takes only one modulus, {short_name(modulus_value(core.modulus))}."))
    if core and core.operation == "reduction":
        remarks.append(
            (f"{core.input_bits}-bit X" if core.input_bits else "reduces products", f"{operand_text(core)}.")
        )
    if job.pooled_from:
        remarks.append(("pooled", "Its figures are over the seeds of every job with these sources and tools."))
    if job.source.dirty:
        remarks.append(("uncommitted", "Its files differed from its commit."))
    if job.target_met is False:
        remarks.append(("misses target", f"It does not meet {job.spec.target_text()}."))
    for check in job.checks:
        if check.level == "board" and check.passed:
            kind = "virtual board" if check.virtual else "physical board"
            remarks.append((kind, f"It passed on a {kind} at {check.clock_mhz:g} MHz."))
    return remarks


def caveats_on(job: Job, name: str) -> list[Caveat]:
    """Those of a job's caveats that bear on one of its figures."""
    return [caveat for caveat in job.caveats if rests_on(name) & _QUALIFIED.get(caveat.kind, _OF_THE_CLOCK)]


def caveats_in(rows: Iterable[ResultRow]) -> list[str]:
    """A chart's footnotes: each kind of caveat among these results, with the designs that have it."""
    names: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for label in labels(row.caveat_list):
            names[label].add(row.name)
    return [f"{DAGGER} {label}: {', '.join(sorted(own))}" for label, own in names.items()]


def atp_rule(device_name: str) -> str:
    if not (device := known_device(device_name)):
        return "This part has no weights, so there is no SEC and no ATP."
    return (
        f"SEC = slices + {device.w_dsp} \u00d7 DSPs + {device.w_bram} \u00d7 BRAMs, "
        f"and ATP = SEC \u00d7 latency in ms; lower is better."
    ) + ("" if device.slice_unit == "slice" else f" Slices are counted as {device.slice_unit}s.")
