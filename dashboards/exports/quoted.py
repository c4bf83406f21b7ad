"""Published rows beside a report's results: their figures, what follows from those, and the gain over each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...jobs.api.tables import figure_text
from ...jobs.catalogue.devices import Device, known_device
from ...jobs.literature.headings import COUNTS, MEASURES
from ...jobs.literature.published import Published
from ...service.results.rankings import BY_LATENCY
from ..labels import COLUMNS, TITLES
from .blocks import Block, Gain, owner_of

WORKED_OUT = "Not printed by the source, but worked out from its other figures."
PRINTED_TITLES = TITLES | {"logic_elements": "LEs", "period_ns": "Period (ns)"}

_FIGURES = [name for name in (*COUNTS, *MEASURES) if name not in ("version", "n_bits", "k")]
# The figures that only papers give, each after the column that it stands for.
_AFTER = {"slices": "logic_elements", "fmax_mhz": "period_ns"}
# Papers round their figures. An ATP that is further than this from its own factors is in another unit, or wrong.
_ROUNDING = 1.15


@dataclass(frozen=True)
class Quoted:
    row: Published
    # Those that are known, by name.
    figures: dict[str, float]
    worked_out: set[str] = field(default_factory=set)
    gain: Gain | None = None
    # What montbench has found, which the row's note does not say.
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def as_printed(cls, row: Published) -> "Quoted":
        return cls(row, {name: value for name in _FIGURES if (value := getattr(row, name)) is not None})

    def text(self, name: str) -> str:
        if name not in self.figures:
            return ""
        value = self.figures[name]
        return figure_text(name, value) if name in self.worked_out else f"{value:.15g}"

    @property
    def doubts(self) -> list[str]:
        """What its note says of its figures, for a table that has no room for the note."""
        row = self.row
        checks = re.findall(r"(?:^|; )CHECK: ([^;]+)", row.note or "")
        # Only in the rows that ship is CHECK known to mark a disagreement.
        doubts = [f"To check: {text.rstrip('.')}." for text in checks]
        if checks and not row.added_by:
            doubts = ["The source's own figures disagree here."]
        return [*doubts, *(["Its cycles are the interval between products."] if row.counts_the_interval else [])]


def printed_columns(rows: Sequence[Quoted]) -> list[str]:
    """The usual columns, and any other for which a source prints a figure."""
    extra = {name for one in rows for name in one.figures.keys() - one.worked_out}
    return [name for usual in COLUMNS for name in (usual, *({_AFTER.get(usual, "")} & extra))]


def is_comparable(row: Published) -> bool:
    """A multiplier on an FPGA with a time and an area. What a user has added is always wanted."""
    time = row.latency_us or row.atp or ((row.cycles or row.modulus) and (row.period_ns or row.fmax_mhz))
    area = row.slices or row.luts or row.logic_elements or row.sec or row.atp
    return bool(row.added_by or (time and area and row.algorithm != "RSA"))


def quote(row: Published, blocks: Iterable[Block]) -> Quoted:
    figures = dict(printed := Quoted.as_printed(row).figures)
    base, device = _base(row, blocks)
    if "period_ns" not in figures and row.fmax_mhz:
        figures["period_ns"] = 1000 / row.fmax_mhz
    if "latency_us" not in figures and row.cycles and figures.get("period_ns") and not row.counts_the_interval:
        figures["latency_us"] = row.cycles * figures["period_ns"] / 1000
    if "sec" not in figures and device and (sec := _sec(row, device)):
        figures["sec"] = sec
    product = figures.get("sec", 0) * figures.get("latency_us", 0) / 1000
    if "atp" not in figures and product:
        figures["atp"] = product
    worked_out = figures.keys() - printed.keys()
    if row.atp and product and not 1 / _ROUNDING < row.atp / product < _ROUNDING:
        warning = (
            f"It has no gain, since its ATP is not its area times its latency in ms, {figure_text('atp', product)}."
        )
        return Quoted(row, figures, worked_out, warnings=[warning])
    # A paper gives no interval, so even beside pipelines the gain is by latency.
    return Quoted(row, figures, worked_out, base.gain(figures.get("atp"), BY_LATENCY) if base else None)


def _sec(row: Published, device: Device) -> float | None:
    """By the family's weights. A count that is not printed is unknown, and not 0."""
    slices = row.slices
    if slices is None and device.slice_unit == "logic element":
        slices = row.logic_elements
    if slices is None or row.dsps is None or row.brams is None or (row.dsps and not device.w_dsp):
        return None
    return slices + device.w_dsp * row.dsps + device.w_bram * row.brams


def _base(row: Published, blocks: Iterable[Block]) -> tuple[Block | None, Device | None]:
    """Of the bold rows on the row's family: the user's own, then that on the nearest part, then the best."""
    named = _letters(row.device or "")
    listed = known_device(row.device or "")
    found: list[tuple[tuple[float, ...], Block, Device]] = []
    for block in blocks:
        device = known_device(block.group.best.device)
        if block.bold and block.bold.metrics.atp and device and device.family == row.family and block.computes_as(row):
            same_die = _letters(device.die).removeprefix("xc") in named or bool(listed and listed.die == device.die)
            best = block.group.best
            order = (owner_of(block.bold), best.superseded, listed != device, not same_die, block.bold.metrics.atp)
            found.append((order, block, device))
    return min(found, key=lambda one: one[0])[1:] if found else (None, None)


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())
