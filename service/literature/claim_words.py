"""A claim's evidence as sentences: which core, in which setting, gave which figures."""

from collections.abc import Sequence

from ...hdl.catalogue import algorithms
from ...jobs.api.tables import figure_text
from .claim_points import Figure, Place, Point
from .claims import UNFOLDED

_PHRASES = {
    "luts": "has {} LUTs",
    "slices": "has {} slices",
    "fitting_dsps": "has {} DSPs",
    "latency_us": "takes {} \u00b5s",
    "fmax_mhz": "clocks at {} MHz",
    "throughput_mbps": "gives {} Mb/s",
    "efficiency": "gives {} Mb/s per slice",
    "interval": "has an interval of {} cycles",
    "cycles": "takes {} cycles",
    "atp_interval": "has an ATP by interval of {}",
}
_SETTINGS = {"algorithm": "{}", "n_bits": "{} bits", "version": "version {}", "arch": "architecture {}"}
_VALUES = {
    ("hard", True): "hard multipliers",
    ("hard", False): "multipliers in LUTs",
    ("rows", UNFOLDED): "the single-cycle form",
    ("rows", 1): "the form with 1 row",
    ("order", "l2r"): "left to right",
    ("order", "r2l"): "right to left",
    ("stages", 1): "the form with one pipeline level",
    ("stages", 2): "the form with two pipeline levels",
}


def and_list(words: Sequence[str], comma: str = "") -> str:
    return f"{', '.join(words[:-1])}{comma} and {words[-1]}" if len(words) > 1 else words[0]


def place_text(point: Point) -> str:
    """Such as "iddmm, 256 bits, k=8 to 16, version 4"."""
    return ", ".join(_settings(_telling(point.at, point.figures)))


def figures_text(point: Point) -> str:
    """Such as "iddmm (256 bits, k=16): version 3 takes 5.99 µs, and version 4 takes 3.52 µs."."""
    first = point.figures[0].at
    shared = {name: value for name, value in first.items() if all(one.at.get(name) == value for one in point.figures)}
    clauses = []
    for figure in point.figures:
        own = _settings({name: value for name, value in figure.at.items() if name not in shared})
        subject = f"{own[0]} with {and_list(own[1:])}" if len(own) > 1 else "".join(own)
        clauses.append(
            f"{f'the core of {subject}' if subject.endswith(' bits') else subject or 'it'} {_phrase(figure)}"
        )
    cores = and_list(list(dict.fromkeys(figure.at["algorithm"] for figure in point.figures)))
    setting = ", ".join(_settings(_telling(shared, point.figures) | {"algorithm": None}))
    return f"{cores}{f' ({setting})' if setting else ''}: {and_list([*clauses, *filter(None, [point.beside])], ',')}."


def _phrase(figure: Figure) -> str:
    if figure.metric == "unfolded_routing":
        return f"has {figure.value:.0%} of its critical path in routing"
    return _PHRASES[figure.metric].format(figure_text(figure.metric.removeprefix("fitting_"), figure.value))


def _telling(at: Place, figures: Sequence[Figure]) -> Place:
    """Without the parameters that have their default."""
    cores = [algorithms()[figure.at["algorithm"]] for figure in figures]
    defaults = [(one.name, one.default) for core in cores for one in core.parameters if one.name != "rows"]
    return {name: value for name, value in at.items() if (name, value) not in defaults}


def _settings(at: Place) -> list[str]:
    return [_setting(name, value) for name, value in at.items() if value is not None]


def _setting(name: str, value: object) -> str:
    if (name, value) in _VALUES:
        return _VALUES[name, value]
    if name == "rows":
        return f"the form with {value} rows"
    return _SETTINGS.get(name, f"{name}={{}}").format(str(value).lower())
