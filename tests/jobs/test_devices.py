"""The catalogue, the spellings of parts, and what fits."""

import json
import re
from fractions import Fraction

import pytest
import yaml

from montbench.hdl.description import Demand, Multipliers
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.catalogue.capacity import least_needed, shortfall
from montbench.jobs.catalogue.devices import Resources, devices, families_of, find_device, from_part, known_device
from montbench.jobs.spec.sweep import expand_sweep
from support.data import REAL_REPORTS, ROOT
from support.report_sets import needs_real

SPELLINGS = {
    "ecp5-85k": ["LFE5U-85F-6BG381C", "lfe5u-85f-6bg381i", "LFE5U-85F-6CABGA381"],
    "LFE5UM5G-85F-8BG381": ["LFE5UM5G-85F-8BG381C"],
    "LFE5U-25F-7TG144": ["LFE5U-25F-7TG144C", "LFE5U-25F-7TQFP144"],
    "ice40-up5k": ["iCE40UP5K-SG48I", "ICE40UP5K-SG48ITR", "ice40-up5k-sg48", " ICE40-UP5K "],
    "xc3s500e": ["xc3s500e-fg320-4", "xc3s500e-4-fg320", "XC3S500E-4FGG320C", "3s500efg320-4", "xc3s500e-4fg320"],
    "xc3s500e-fg320-5": ["XC3S500E-5FG320C"],
    "xc2vp50": ["XC2VP50-7-ff1517"],
    "xc2vp125": ["XC2VP125-7-ff1696"],
    "xc5vlx50t-ff1136-1": ["XC5VLX50T-1FFG1136C"],
    "xc6slx75l-csg484-1L": ["xc6slx75l-csg484-1l", "XC6SLX75-L1CSG484C"],
    "xc7v585t": ["XC7V585TFFG1157-3", "7v585t-ffg1157-3", "XC7V585T-3FFG1157E"],
    "xc7a35ti": ["xc7a35ticsg324-1L", "7a35ti-csg324-1l", "XC7A35T-L1CSG324I"],
    "xc7a35tcsg324-1": ["XC7A35T-1CSG324C", "xc7a35t-csg324-1"],
    "xc7a35tcsg324-2": ["7a35tcsg324-2"],
    "xc7z020": ["7z020clg484-1", "XC7Z020-1CLG484C"],
    "xc7z007sclg225-1": ["XC7Z007S-1CLG225C"],
    "xc7z030sbg485-1": ["XC7Z030-1SBG485I"],
    "xc7s50csga324-1": ["XC7S50-1CSGA324C"],
    "xcvu9p": ["xcvu9p-flga2104-2L-e", "xcvu9pflga2104-2L", "XCVU9P-L2FLGA2104E"],
    "xcvu9p-flga2104-2-e": ["xcvu9pflga2104-2", "XCVU9P-2FLGA2104E"],
    "xcku040-ffva1156-2-e": ["XCKU040-2FFVA1156E"],
    "xczu3eg-sbva484-1-i": ["XCZU3EG-1SBVA484I"],
    "ICE40LP1K-SWG16": ["iCE40LP1K-SWG16TR1K"],
    "ICE40LP1K-CM36": ["ICE40LP1K-CM36A", "iCE40LP1K-CM36TR"],
    "ice40-hx4k": ["ice40-hx8k-tq144:4k"],
    "xa3s500e-ftg256-4Q": ["XA3S500E-4FTG256Q"],
    "xa6slx9-csg324-2": ["XA6SLX9-2CSG324I"],
    "xc6slx45-fgg484-3N": ["XC6SLX45-N3FGG484C"],
    "xq5vfx130t-ef1738-1M": ["XQ5VFX130T-1EF1738M"],
    "xq6vlx240t-rf1156-2": ["XQ6VLX240T-2RF1156I"],
    "xa7a35tcsg325-1Q": ["XA7A35T-1CSG325Q", "xa7a35t-csg325-1q"],
    "xa7z020clg484-1I": ["XA7Z020-1CLG484I"],
    "xq7k325trf900-1M": ["XQ7K325T-1RF900M"],
    "xq7z020cl400-1IL": ["XQ7Z020-L1CL400I"],
    "xc7s50csga324-1Q": ["XC7S50-1CSGA324Q"],
    "xc7vx690tffg1761-3": ["XC7VX690T-3FFG1761E"],
    "xc7v2000tflg1925-2G": ["XC7V2000T-G2FLG1925E"],
    "xcvu095-ffva2104-1HV-e": ["xcvu095ffva2104-1HV"],
    "xcvu095-ffva2104-1-i": ["xcvu095ffva2104-1"],
    "xqrku060-cna1509-1M-m": ["XQRKU060-1CNA1509M"],
    "xqku115-rlf1924-2-i": ["xqku115rlf1924-2"],
    "xazu3eg-sfvc784-1Q-q": ["XAZU3EG-1SFVC784Q", "xazu3egsfvc784-1Q"],
    "xczu28dr-ffvg1517-2LVI-i": ["xczu28drffvg1517-2LVI"],
    "xczu3teg-sfvc784-1-e": ["XCZU3TEG-1SFVC784E"],
    "xcsu35p-sbvb625-2-e": ["XCSU35P-2SBVB625E"],
    "xcvu13p_CIV-fhgb2104-2-e": ["xcvu13p_civ-fhgb2104-2-e"],
    "xcu280-fsvh2892-2L-e": ["xcu280fsvh2892-2L", "XCU280-L2FSVH2892E", "xcu280-fsvh2892-2l-e"],
    "xcu280-fsvh2892-2L-e-es1": ["XCU280-FSVH2892-2L-E-ES1"],
    "xcu55c-fsvh2892-2L-e": ["xcu55cfsvh2892-2L"],
    "xck26-sfvc784-2LV-c": ["xck26-sfvc784-2lv-c", "xck26sfvc784-2LV"],
    "10AX115S2F45I1SGE2": ["10ax115s2f45i1sge2"],
    "5CSXFC6D6F31C8ES": ["5CSXFC6D6F31C8NES"],
    "ep4ce115": ["EP4CE115F29C7", "ep4ce115f29c7n"],
    "EP4CE115F29C8L": ["EP4CE115F29C8LN"],
    "EP4CGX150DF31C7": ["EP4CGX150DF31C7N"],
    "5csema5": ["5CSEMA5F31C6N"],
    "5CGXFC5C6F27C7": ["5CGXFC5C6F27C7N"],
    "10M50DAF484C6GES": ["10m50daf484c6ges"],
    "10CL025YU256I7G": ["10cl025yu256i7g"],
    "10AX115S2F45I1SG": ["10ax115s2f45i1sg"],
}
CARDS_AND_MODULES = [
    *("xcu25-ffvc1760-2L-e", "xcu26-vsva1365-2LV-e", "xcu30-fbvb900-2-e", "xcux35-vsva1365-3-e"),
    *("xcu50-fsvh2104-2-e", "xcu55c-fsvh2892-2L-e", "xcu55n-fsvh2892-2L-e"),
    *("xcu200-fsgd2104-2-e", "xcu250-figd2104-2L-e", "xcu280-fsvh2892-2L-e"),
    *("xck24-ubva530-2LV-c", "xck26-sfvc784-2LV-c", "xck26-sfvc784-2LV-i"),
]
CATALOGUE = yaml.safe_load((ROOT / "jobs/catalogue/devices.yaml").read_text())
# A part of each die and family that has no name in the catalogue.
UNNAMED = [
    *("ICE40LP384-SG32", "ICE40LP1K-CM81", "ICE40LP8K-CM81", "xc3s400-pq208-4", "xc6vlx240t-ff1156-1"),
    *("xc7s50csga324-1", "xcku040-ffva1156-2-e", "EP4CGX150DF31C7", "10CL025YU256I7G", "10AX115S2F45I1SG"),
    *CARDS_AND_MODULES,
]
# The rows of real reports that give a part's capacity, each with the resource and its number per unit of the row.
CAPACITY_ROWS = [
    (r"\| (?:Slice|CLB) LUTs\*? .*\| +(\d+) \| +\S+ \|$", "luts", 1),
    (r"\| (?:Slice|CLB) Registers .*\| +(\d+) \| +\S+ \|$", "ffs", 1),
    (r"\| DSPs .*\| +(\d+) \| +\S+ \|$", "dsps", 1),
    (r"\| Block RAM Tile .*\| +(\d+) \| +\S+ \|$", "brams", 1),
    (r"Number of (?:4 input|Slice) LUTs:.* out of +([\d,]+)", "luts", 1),
    (r"Number of Slice (?:Flip Flops|Registers):.* out of +([\d,]+)", "ffs", 1),
    (r"Number of (?:MULT18X18SIO|DSP48A1)s:.* out of +([\d,]+)", "dsps", 1),
    (r"Number of RAMB16(?:BWER)?s:.* out of +([\d,]+)", "brams", 1),
    (r"Total logic elements +[:;] [\d,]+ / ([\d,]+)", "luts", 1),
    (r"\(in ALMs\) +[:;] [\d,]+ / ([\d,]+)", "luts", 2),
    (r"(?:9-bit elements|Total DSP Blocks) +[:;] [\d,]+ / ([\d,]+)", "dsps", 1),
    (r"(?:M9Ks|Total RAM Blocks) +[:;] [\d,]+ / ([\d,]+)", "brams", 1),
    (r"Total memory bits +[:;] [\d,]+ / ([\d,]+)", "brams", Fraction(1, 9216)),
]


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_of_a_part_gives_one_device(name):
    device = find_device(name)

    assert device.name == name
    assert {find_device(text) for text in (*SPELLINGS[name], device.part)} == {device}


def test_each_listed_part_is_its_own_device():
    assert all(from_part(device.part) == device and device.capacity.luts for device in devices().values())


@pytest.mark.parametrize("part", CARDS_AND_MODULES)
def test_alveo_and_kria_parts_are_ultrascale_plus(part):
    device = find_device(part)

    assert (device.part, device.family, device.toolchains[0]) == (part, "ultrascaleplus", "vivado")


def test_every_figure_has_a_source_or_says_how_it_was_estimated():
    every = [*devices().values(), *map(find_device, UNNAMED)]
    figures = ("capacity", "slice_lut4s", "dsp_bits", "bram_kbit", "w_dsp", "w_bram", "typical_mhz")

    assert {device.family_name for device in every} == {family["family_name"] for family in CATALOGUE["families"]}
    assert {device.die for device in every} >= set(CATALOGUE["dies"])
    for device in every:
        assert {one.figure for one in device.sources} == {name for name in figures if getattr(device, name)}
        assert all(one.source.strip() for one in (*device.sources, *device.limits))
        assert bool(device.limits) == ("nextpnr" in device.toolchains)


def test_only_the_weights_of_virtex7_are_published():
    weights = [(device.family, one) for device in devices().values() for one in device.sources if one.figure == "w_dsp"]

    assert {family for family, one in weights if not one.estimate} == {"virtex7"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("LAE5UM-45F-7BG381E", "automotive ECP5"), ("iCE40LP640-SWG16TR", "nextpnr cannot place")],
)
def test_a_real_part_that_cannot_be_measured_is_refused_with_the_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        find_device(text)


def test_a_name_is_no_part_string():
    assert from_part("xc7a35t") is None


@pytest.mark.parametrize(
    ("name", "unit", "w_dsp", "w_bram", "toolchain"),
    [
        ("xc7v585t", "slice", 100, 196, "vivado"),
        ("ecp5-85k", "slice", 230, 314, "nextpnr"),
        ("ice40-hx8k", "logic cell", 0, 139, "nextpnr"),
        ("ice40-up5k", "logic cell", 364, 139, "nextpnr"),
        ("xc3s500e", "slice", 230, 314, "ise"),
        ("xc6slx75", "slice", 72, 98, "ise"),
        ("xcvu9p", "CLB", 54, 98, "vivado"),
        ("ep4ce115", "logic element", 230, 314, "quartus"),
        ("5csema5", "ALM", 518, 174, "quartus"),
    ],
)
def test_weights_units_and_default_toolchains(name, unit, w_dsp, w_bram, toolchain):
    device = find_device(name)
    (spec,) = expand_sweep({"algorithm": "iddmm", "device": name}).jobs

    assert (device.slice_unit, device.w_dsp, device.w_bram, spec.toolchain) == (unit, w_dsp, w_bram, toolchain)
    assert device.family in families_of(toolchain)


def test_another_grade_has_the_capacity_of_its_die_and_another_die_has_none():
    unlisted = find_device("xc7k410tffg900-2")

    assert find_device("xc7a100tfgg484-3").capacity == devices()["xc7a100t"].capacity
    assert find_device("LFE5UM-45F-8BG381C").capacity == devices()["ecp5-45k"].capacity
    assert find_device("xa7a35tcsg325-1Q").capacity == devices()["xc7a35t"].capacity
    assert (unlisted.capacity, unlisted.w_dsp) == (None, 100)
    assert shortfall(Resources(luts=10**9), unlisted) is None


@pytest.mark.parametrize(
    "text", ["xc7k410t", "xc7a35tcsg324", "EP4CE115F29", "LFE5UM5G-85F-6BG381C", "GW1NR-LV9QN88PC6/I5", "", "x" * 999]
)
def test_what_is_no_whole_part_is_refused(text):
    with pytest.raises(InvalidInputError, match="full part string with package and speed grade"):
        find_device(text)

    assert known_device(text) is None


@pytest.mark.parametrize(
    ("device", "toolchain", "allowed"),
    [("xc3s500e", "vivado", "ise, yosys"), ("xc7a35t", "nextpnr", "vivado, yosys"), ("10cx220", "yosys", "quartus")],
)
def test_a_toolchain_that_cannot_build_for_the_part_is_refused(device, toolchain, allowed):
    with pytest.raises(InvalidInputError, match=f"'{toolchain}' is not supported by {device}. Allowed: {allowed}"):
        expand_sweep({"algorithm": "iddmm", "device": device, "toolchain": toolchain})


@pytest.mark.parametrize(
    ("device", "bits", "really"),
    [("xc7v585t", (16, 24), 1), ("xc7v585t", (32, 32), 4), ("5csema5", (18, 18), 0.5), ("ep4ce115", (18, 18), 2)],
)
def test_the_least_dsps_of_a_vendor_part_are_no_more_than_its_tool_takes(device, bits, really):
    demand = Demand(multipliers=(Multipliers(count=100, a_bits=bits[0], b_bits=bits[1]),), flip_flops=0)

    assert 50 * really < least_needed(demand, True, find_device(device)).dsps <= 100 * really


@needs_real
def test_capacities_are_those_of_real_reports():
    compared = 0
    for expected in REAL_REPORTS.glob("*/expected.json"):
        device = known_device(json.loads(expected.read_text())["part"])
        text = "\n".join(path.read_text(encoding="latin-1") for path in sorted(expected.parent.iterdir()))
        for pattern, resource, per_unit in CAPACITY_ROWS if device and device.capacity else ():
            if row := re.search(pattern, text, re.MULTILINE):
                assert getattr(device.capacity, resource) == int(row[1].replace(",", "")) * per_unit, device.name
                compared += 1

    assert compared > 50


def test_the_docs_list_the_catalogue():
    page = (ROOT / "docs" / "devices.md").read_text()

    for device in (*devices().values(), *map(find_device, UNNAMED)):
        if device.capacity:
            counts = " | ".join(f"{count:,}" for _, count in device.capacity)
            row = f"| `{device.name}` | {device.part} |" if device.name in devices() else f"| {device.die} |"
            assert f"{row} {counts} |" in page
        assert re.search(rf"{re.escape(device.family_name)}.* {device.w_dsp or ''} \| {device.w_bram} \|", page)
        assert all(one.source in page for one in device.sources)
        for limit in device.limits:
            assert re.search(rf"\| {limit.mhz:g}{', an estimate' if limit.estimate else ''} \|", page)
            assert limit.source in page
