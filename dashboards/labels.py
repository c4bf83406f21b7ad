"""The words for figures and results, the same on pages and in exports."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..hdl.catalogue import algorithms
from ..hdl.description import Algorithm
from ..jobs.api.answers import Job
from ..jobs.basics.assurance import MEANINGS
from ..jobs.basics.caveats import POWER_KINDS, Caveat, labels
from ..jobs.catalogue.devices import known_device
from ..jobs.catalogue.moduli import modulus_value
from ..jobs.metrics.registry import METRICS, rests_on
from ..jobs.spec.job import PARAMS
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
# The fields of a result that a chart can have as its axis.
FIELD_TITLES = {
    **{"k": "k (bits)", "version": "Version", "n_bits": "Width (bits)", "name": "Design", "algorithm": "Algorithm"},
    **{"design": "Own design", "modulus": "Modulus", "device": "Part", "toolchain": "Toolchain", "tools": "Tools"},
    **{"target_mhz": "Target (MHz)", "strategy": "Strategy", "seeds": "Seeds", "board": "Board", "branch": "Branch"},
    **{"commit": "Commit", "dirty": "Uncommitted", "submitter": "Submitter", "lab": "Source", "origin": "Origin"},
    **{"operation": "Operation", "output_bound": "Result below (p)", "chains": "Chains", "assurance": "Assurance"},
}
OTHER_TITLES = {"efficiency": "Mb/s per slice", **FIELD_TITLES}
_MOST_NAMED = 8
_ASSURED = {
    "proved": "proved for every operand",
    "exhaustive": "tried on every operand",
    "tested": "tested on vectors, not proved",
    None: "unverified",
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
    return name.removeprefix(PARAMS) if name.startswith(PARAMS) else TITLES.get(name) or OTHER_TITLES[name]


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
        row.target_mhz and f"for {row.target_mhz:g} MHz",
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
    return bearing_on(job.caveats, [name])


def bearing_on(caveats: Sequence[Caveat], names: Sequence[str]) -> list[Caveat]:
    """The caveats that bear on any of these figures. All do, on a figure that is no metric."""
    if not caveats or not names or any(name not in METRICS for name in names):
        return list(caveats)
    measured = set[str]().union(*map(rests_on, names))
    return [caveat for caveat in caveats if measured & _QUALIFIED.get(caveat.kind, _OF_THE_CLOCK)]


def caveats_in(rows: Iterable[ResultRow], metrics: Sequence[str] = ()) -> list[str]:
    """A chart's footnotes: each kind of caveat on these metrics, or on any, with the designs that have it."""
    names: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for label in labels(bearing_on(row.caveat_list, metrics)):
            names[label].add(row.name)
    return [f"{DAGGER} {label}: {', '.join(sorted(own))}" for label, own in names.items()]


def assurance_in(rows: Sequence[ResultRow]) -> list[str]:
    """A chart's footnote on how well its results are verified. The most common level needs no names."""
    levels = {level: own for level in _ASSURED if (own := [row for row in rows if row.assurance == level])}
    if len(levels) < 2:
        return [f"All are {_ASSURED[level]}." for level in levels]
    # What is unverified is always named.
    usual = max((level for level in levels if level), key=lambda level: len(levels[level]))
    named = [f"{_ASSURED[level].capitalize()}: {_named(own, rows)}." for level, own in levels.items() if level != usual]
    return [" ".join([*named, f"The others are {_ASSURED[usual]}."])]


def source_of(row: ResultRow) -> str:
    return "reference result" if row.reference else f"from {row.lab}" if row.lab else "measured here"


def sources_in(rows: Sequence[ResultRow], hollow: bool) -> list[str]:
    """A chart's footnote on those of its results that were not measured here."""
    kinds = ["reference results, which ship with montbench"] if any(row.reference for row in rows) else []
    if labs := sorted({row.lab for row in rows if row.lab}):
        kinds.append(f"results from {_listed(labs)}")
    return [f"{'Hollow marks' if hollow else 'All'} are {', and '.join(kinds)}."] if kinds else []


def _named(some: Sequence[ResultRow], rows: Sequence[ResultRow]) -> str:
    """Each design by its name if all of its results are meant, and else the results by their settings."""
    others = {row.name for row in rows if row not in some}
    return _listed(list(dict.fromkeys(_short_label(row, rows) if row.name in others else row.name for row in some)))


def _short_label(row: ResultRow, rows: Sequence[ResultRow]) -> str:
    """Only what tells the result from the others."""
    alike = [other.settings for other in rows if other.name == row.name]
    algorithm = algorithms().get(row.algorithm or "")
    same = {
        f"{name}={str(value).lower()}"
        for name, value in row.settings.items()
        if all(other.get(name) == value for other in alike)
    }
    needless = same | (_needless_words(algorithm) if algorithm else set())
    words = [word for word in row_label(row).split(" ") if word not in needless]
    if row.fixed_modulus and any(other.fixed_modulus != row.fixed_modulus for other in rows):
        words.append(f"for {short_name(int(row.fixed_modulus, 16))}")
    elif any(other.n_bits != row.n_bits for other in rows):
        words.append(f"at {row.n_bits} bits")
    if any(other.device != row.device for other in rows):
        words.append(f"on {row.device}")
    return " ".join(words)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def atp_rule(device_name: str) -> str:
    if not (device := known_device(device_name)):
        return "This part has no weights, so there is no SEC and no ATP."
    return (
        f"SEC = slices + {device.w_dsp} \u00d7 DSPs + {device.w_bram} \u00d7 BRAMs, "
        f"and ATP = SEC \u00d7 latency in ms; lower is better."
    ) + ("" if device.slice_unit == "slice" else f" Slices are counted as {device.slice_unit}s.")
