"""The device catalogue, from `devices.yaml`, and full part strings of its families."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, Field

from ..basics.blocks import spelt
from ..basics.problems import InvalidInputError, describe, invalid, nearest
from .limits import CLOCK_TREE, MULTIPLIER, Limit
from .parts import READERS, Part
from .toolchains import toolchains

DEFAULT_DEVICE = "ecp5-85k"

# Li and others' weights for Virtex-7, with what they pay for: multiplier bits, kbit of RAM, and LUT4s in a slice.
_W_DSP, _MULTIPLIER_BITS = 100, 25 * 18
_W_BRAM, _BRAM_KBIT = 196, 36
_SLICE_LUT4S = 6.4
_SCALED = "Li and others' weight for Virtex-7, scaled by the bits of the block and by `slice_lut4s`"
_TYPICAL = "a round number of ours, which only starts a search and enters no result"
_LONGEST_PART = 60
_EXAMPLE = "xc7a100tcsg324-2"


class Resources(BaseModel, frozen=True):
    luts: int = 0
    ffs: int = 0
    dsps: int = 0
    brams: int | float = 0


class FigureSource(BaseModel, frozen=True):
    """Where one of a device's figures comes from."""

    figure: str = Field(description="The device's field.", examples=["capacity"])
    estimate: bool = Field(description="True if no source gives the figure.")
    source: str = Field(description="Where the figure is given, or how the estimate was made.")


class Device(BaseModel, frozen=True):
    name: str = Field(examples=["ecp5-85k"])
    vendor: str
    family: str = Field(examples=["ecp5"])
    family_name: str = Field(description="As the vendor's tool calls it.", examples=["Cyclone IV E"])
    part: str = Field(description="As the vendor's tool takes it.", examples=["xc7v585tffg1157-3"])
    die: str
    speed: str | None = None
    package: str
    toolchains: tuple[str, ...] = Field(description="The first is the default.")
    capacity: Resources | None = Field(description="Null for a die that the catalogue does not list.")
    slice_unit: str = Field(description="What `slices` counts on this family.")
    slice_lut4s: float = Field(description="The four-input LUTs that one slice holds, or is worth.")
    dsp_unit: str | None = Field(default=None, description="What `dsps` counts; null without hard multipliers.")
    bram_unit: str = Field(description="What `brams` counts.")
    bram_kbit: int | None = Field(default=None, description="The size of one block RAM, with its parity bits.")
    w_dsp: int = Field(description="Slices that one DSP counts for in `sec`.")
    w_bram: int = Field(description="Slices that one block RAM counts for in `sec`.")
    dsp_bits: tuple[int, int] | None = Field(default=None, description="The widest factors of one DSP.")
    dsp_signed: bool = Field(
        default=False, description="True if `dsp_bits` includes a sign bit, so that unsigned factors have one less."
    )
    dsp_mhz: float | None = Field(default=None, description="The `multiplier` of `limits`, where there is one.")
    typical_mhz: float = Field(description="Where a search for fmax starts.")
    max_mhz: float | None = Field(default=None, description="The `clock_tree` of `limits`, where there is one.")
    limits: tuple[Limit, ...] = Field(
        default=(), description="The silicon's limits on the clock. Empty where the vendor's tool applies them itself."
    )
    sources: tuple[FigureSource, ...] = Field(default=(), description="Of each figure. Each of `limits` has its own.")
    note: str | None = Field(default=None, description="What to know before building for this part.")

    @property
    def has_open_flow(self) -> bool:
        return any(toolchains()[name].places for name in self.toolchains)

    def limit(self, block: str) -> Limit | None:
        return next((limit for limit in self.limits if limit.block == block), None)


@cache
def _data() -> dict[str, Any]:
    return yaml.load(Path(__file__).with_name("devices.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)


@cache
def devices() -> dict[str, Device]:
    listed: dict[str, Device] = {}
    for name, part in _data()["devices"].items():
        found = _read(part)
        assert found, f"The part of {name} is of no family in devices.yaml."
        listed[name] = _device(name, *found)
    return listed


def families_of(toolchain: str) -> list[str]:
    """The families that a toolchain can build for."""
    able = (entry for entry in _data()["families"] if toolchain in entry["toolchains"])
    return list(dict.fromkeys(entry["family"] for entry in able))


def find_device(text: str) -> Device:
    """The device with this catalogue name or part string, in either case."""
    if device := devices().get(text.strip().lower()) or from_part(text):
        return device
    for pattern, reason in _data()["refused"].items():
        if re.match(pattern, text.strip().lower()):
            raise invalid("device", text, reason)
    parts = [device.part for device in devices().values()]
    allowed = f"{describe(list(devices()))}, or a full part string with package and speed grade, such as {_EXAMPLE}"
    raise invalid("device", text, "is not a known device", allowed, nearest(text, [*devices(), *parts]))


# A field that names a device holds its name in the catalogue, or its part string as the vendor's tool takes it.
DEVICE = spelt(lambda text: find_device(text).name)


def family_options(family: str) -> dict[str, Any]:
    """What the tools must be told of a family. `devices.yaml` says what each option means."""
    return next(entry.get("options", {}) for entry in _data()["families"] if entry["family"] == family)


def has_four_input_luts(device: Device) -> bool:
    """Whether an AMD part is from before Virtex-5, with two such LUTs in a slice."""
    return device.slice_lut4s == 2


def known_device(text: str) -> Device | None:
    """The device of a stored job, or None: an imported one may be for a part of any family."""
    try:
        return find_device(text)
    except InvalidInputError:
        return None


def from_part(text: str) -> Device | None:
    """The device of a full part string. A name such as `xc7a35t` is none: it would imply a package and a grade."""
    return _from_part(text.strip()) if len(text) <= _LONGEST_PART else None


@lru_cache(maxsize=1024)
def _from_part(text: str) -> Device | None:
    if not (found := _read(text)):
        return None
    family, part = found
    if listed := next((device for device in devices().values() if device.part == part.text), None):
        return listed
    packages = _die(part).get("packages", [part.package])
    if part.package not in packages:
        raise invalid("device", text, f"names a package that {part.die} does not come in", describe(packages))
    return _device(part.text, family, part)


def _die(part: Part) -> dict[str, Any]:
    """What the catalogue knows of a part's die, which may be nothing."""
    return _data()["dies"].get(part.fabric, {})


def _read(text: str) -> tuple[dict[str, Any], Part] | None:
    for family in _data()["families"]:
        if part := READERS[family["spelling"]](text.lower(), family["dies"]):
            return family, part
    return None


def _device(name: str, family: dict[str, Any], part: Part) -> Device:
    in_slices = _SLICE_LUT4S / family["slice_lut4s"]
    a_bits, b_bits = family.get("dsp_bits", (0, 0))
    limits = _limits(part)
    mhz = {limit.block: limit.mhz for limit in limits}
    return Device(
        **family,
        name=name,
        part=part.text,
        die=part.die,
        package=part.package,
        speed=part.speed,
        capacity=_die(part).get("capacity"),
        note=_die(part).get("note"),
        w_dsp=round(_W_DSP * a_bits * b_bits / _MULTIPLIER_BITS * in_slices),
        w_bram=round(_W_BRAM * family["bram_kbit"] / _BRAM_KBIT * in_slices),
        sources=_sources(family, _die(part)),
        limits=limits,
        dsp_mhz=mhz.get(MULTIPLIER),
        max_mhz=mhz.get(CLOCK_TREE),
    )


def _sources(family: dict[str, Any], die: dict[str, Any]) -> tuple[FigureSource, ...]:
    weights = family.get("weights_from", {"estimate": _SCALED})
    given = {
        "capacity": die.get("from"),
        "slice_lut4s": family["slice_from"],
        "dsp_bits": family.get("dsp_from"),
        "bram_kbit": family["bram_from"],
        "w_dsp": weights if "dsp_bits" in family else None,
        "w_bram": weights,
        "typical_mhz": {"estimate": _TYPICAL},
    }
    return tuple(FigureSource(figure=figure, **_basis(origin)) for figure, origin in given.items() if origin)


def _limits(part: Part) -> tuple[Limit, ...]:
    return tuple(
        Limit(block=block, mhz=given["mhz"], grade=grade, **_basis(given["from"]))
        for grade, entry in _data()["limits"].items()
        if re.fullmatch(entry["parts"], part.text)
        for block, given in entry["blocks"].items()
    )


def _basis(origin: str | dict[str, str]) -> dict[str, Any]:
    """A `from` of the catalogue, which is a source or `{estimate: how it was made}`, as a model's two fields."""
    if isinstance(origin, str):
        return {"estimate": False, "source": origin}
    return {"estimate": True, "source": origin["estimate"]}
