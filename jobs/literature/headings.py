"""The columns of a file of published figures: what people call them, and the units that they give."""

import re
import unicodedata
from dataclasses import dataclass

from ..basics.problems import echo
from ..basics.spreadsheets import unreadable

COUNTS = ("version", "n_bits", "k", "luts", "ffs", "slices", "dsps", "logic_elements", "cycles")
MEASURES = ("brams", "fmax_mhz", "period_ns", "latency_us", "throughput_mbps", "sec", "atp")

_ALIASES = {
    **dict.fromkeys(("n", "bits", "width", "bit_width"), "n_bits"),
    **{name: f"{name}s" for name in ("lut", "ff", "slice", "dsp", "bram", "cycle", "logic_element")},
    **dict.fromkeys(("fpga", "platform", "part"), "device"),
    **dict.fromkeys(("fmax", "f_max", "frequency", "frequency_mhz", "freq", "mhz"), "fmax_mhz"),
    **dict.fromkeys(("mb_s", "mbps", "mbit_s"), "throughput_mbps"),
    **dict.fromkeys(("le", "les"), "logic_elements"),
    **{"notes": "note", "prime": "modulus", "period": "period_ns", "design": "algorithm", "setting": "variant"},
    **{"registers": "ffs", "flip_flops": "ffs", "clock_cycles": "cycles"},
}
# Papers give these in several units, so a column must say which.
_NEED_A_UNIT = {"latency": "latency_us", "time": "latency_us", "throughput": "throughput_mbps"}
_MICROSECONDS = {"ps": 1e-6, "ns": 1e-3, "us": 1.0, "ms": 1e3, "s": 1e6}
_BITS_PER_SECOND = ("b_s", "bps", "bit_s")
# For each field, what a figure in each unit is multiplied by.
_UNITS: dict[str, dict[str, float]] = {
    "latency_us": _MICROSECONDS,
    "period_ns": {unit: 1000 * factor for unit, factor in _MICROSECONDS.items()},
    "fmax_mhz": {"hz": 1e-6, "khz": 1e-3, "mhz": 1, "ghz": 1e3},
    "throughput_mbps": {
        prefix + unit: factor for prefix, factor in (("k", 1e-3), ("m", 1), ("g", 1e3)) for unit in _BITS_PER_SECOND
    },
    "atp": {
        f"{area}{times}{unit}": factor / 1000
        for area in ("area", "sec", "slice", "slices")
        for times in ("_", "_x_")
        for unit, factor in _MICROSECONDS.items()
    },
    **{name: {"bit": 1, "bits": 1} for name in ("n_bits", "k")},
    "cycles": {"cc": 1, "clocks": 1, "clk": 1},
    "sec": {"slices": 1},
}
_PLAIN_COUNTS = ("", "count", "number", "no", "blocks", "pcs", "units")
# A longer heading is not searched for a unit, which takes time by the square of its length.
_LONGEST_WITH_UNIT = 200
_CLOCKS = ("cycles", "clock_cycles", "cc", "clocks")


@dataclass(frozen=True)
class Column:
    title: str
    # A field of a published row, or the title of a column that is none.
    name: str
    # What turns its figures into the field's unit. None if it must have a unit, and has none.
    factor: float | None = 1


def field_of(title: str) -> str:
    return _split(title)[0]


def column_of(title: str, unit_below: str = "") -> Column:
    """`unit_below` is its cell in a row of units."""
    name, unit, needs_one = _split(title)
    if name not in (*COUNTS, *MEASURES):
        return Column(title, name)
    if "%" in title + unit_below:
        raise unreadable(f"The column {echo(title)} is in per cent. Give the figures themselves.")
    units = [text for text in (unit, unit_below) if _spelt(text)]
    if needs_one and name == "latency_us" and units and all(_spelt(text) in _CLOCKS for text in units):
        return Column(title, "cycles")
    factors = set[float]()
    for text in units:
        if (factor := factor_of(name, text)) is None:
            raise unreadable(f"The column {echo(title)} is in {echo(text)}, which is not known as a unit of {name}.")
        factors.add(factor)
    if len(factors) > 1:
        raise unreadable(f"The column {echo(title)} has {echo(unit_below)} under it. Which of the two units is meant?")
    return Column(title, name, next(iter(factors), None if needs_one else 1))


def factor_of(name: str, unit: str) -> float | None:
    """What turns a figure in this unit into the field's own, if it is one of the field's units."""
    spelt = _spelt(unit)
    # MB/s are bytes.
    if re.search(r"B(?:/s|ps)", unit):
        return None
    if spelt in _UNITS.get(name, {}):
        return _UNITS[name][spelt]
    return 1 if spelt in _PLAIN_COUNTS or _ALIASES.get(spelt, spelt) == name else None


def _split(title: str) -> tuple[str, str, bool]:
    """The field, the unit that the title gives, and whether the field's name leaves its unit open."""
    whole = _spelt(title)
    if (name := _ALIASES.get(whole, whole)) in (*COUNTS, *MEASURES):
        if whole.rpartition("_")[2] in _UNITS.get(name, {}):
            return name, re.split(r"[\W_]+", title.strip("()[] "))[-1], False
        return name, title if name == "throughput_mbps" else "", False
    if len(title) > _LONGEST_WITH_UNIT:
        return name, "", False
    parts = re.fullmatch(r"(.+?)\s*[(\[](.*)[)\]]|(\S+) (?:in )?(\S+)", title)
    head, unit = (_spelt(parts[1] or parts[3]), parts[2] or parts[4] or "") if parts else (whole, "")
    field = _NEED_A_UNIT.get(head) or _ALIASES.get(head, head)
    # "LUT count" has a unit, and "LUT type" is another column.
    in_words = parts is not None and parts[3] is not None
    if field in (*COUNTS, *MEASURES) and not (in_words and factor_of(field, unit) is None):
        return field, unit, head in _NEED_A_UNIT
    return name, "", False


def _spelt(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).lower().replace("\u03bc", "u")
    return re.sub(r"[^a-z0-9]+", "_", letters).strip("_")
