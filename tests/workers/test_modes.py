"""Modes that nextpnr accepts and does not write, held against what the real nextpnr writes."""

import json

import pytest

from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.stages.synthesise import NETLIST
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.toolchains.open import steps
from montbench.workers.toolchains.open.modes import unwritten_modes

# Two blocks of an LFE5U-25F, by their first column. A site's column is that plus its number.
FIRST_BLOCK, SECOND_BLOCK = 42, 51
INPUTS = {"REG_INPUTA_CLK": "CLK0", "REG_INPUTB_CLK": "CLK0"}
OUTPUT = {"REG_OUTPUT_CLK": "CLK0"}


def instance(kind, name, parameters, pins, attribute=""):
    settings = ", ".join(f".{key}({json.dumps(value)})" for key, value in parameters.items())
    connections = ", ".join(f".{pin}({net})" for pin, net in pins.items())
    return f"(* keep{attribute} *) {kind} #({settings}) {name} ({connections});"


def multiplier(name, site, parameters, block=FIRST_BLOCK, **pins):
    bel = f', BEL = "X{block + site}/Y13/MULT18_{site}"'
    return instance("MULT18X18D", name, parameters, {"CLK0": "clk", "A0": "a", "B0": "a"} | pins, bel)


def placed(folder, cells, device="ecp5-25k", option="--textcfg"):
    """The caveats' messages, and the configuration."""
    folder.mkdir(exist_ok=True)
    workspace, part = Workspace(folder), find_device(device)
    top = "module top (input clk, a, input [4:1] pins); reg [0:3] en; always @(posedge clk) en <= pins;"
    workspace.write({"top.v": "\n".join([top, *cells, "endmodule"])})
    script = steps.synthesis_script(["top.v"], "top", part)
    steps.run_yosys(workspace, [*script, f"write_json {NETLIST}"])
    steps.place_and_route(workspace, part, [option, "config.txt"])
    (routed,) = json.loads(workspace.read(steps.ROUTED))["modules"].values()
    caveats = unwritten_modes(json.loads(workspace.read(NETLIST))["modules"]["top"], routed)
    assert {caveat.kind for caveat in caveats} <= {"unwritten_mode"}
    return [caveat.message for caveat in caveats], workspace.read("config.txt")


def test_an_enable_or_a_reset_that_is_lost_is_named_with_its_cells(tmp_path):
    cells = [
        multiplier("held", 0, OUTPUT | {"REG_OUTPUT_CE": "CE2"}, SECOND_BLOCK, CE2="en[1]"),
        multiplier("cleared", 1, OUTPUT | {"REG_OUTPUT_CE": "CE3"}, RST0="pins[2]"),
        multiplier("bypassed", 4, {"MULT_BYPASS": "ENABLED"}),
    ]

    (bypass, reset, enable), config = placed(tmp_path, cells)

    assert "MULT_BYPASS of MULT18X18D" in bypass and "(bypassed)" in bypass
    assert "REG_OUTPUT_RST" in reset and "loses its reset (cleared)" in reset
    assert "REG_OUTPUT_CE" in enable and "loses its enable (held)" in enable
    assert not any(name in config for name in ("MULT_BYPASS", "REG_OUTPUT_CE", "MULT18_1.REG_OUTPUT_RST"))


def holding(name, site, enable, **others):
    """As release 0.1.0 had them: the factor B is held, and the other registers run free on a constant."""
    parameters = INPUTS | OUTPUT | {"REG_INPUTA_CE": "CE0", "REG_INPUTB_CE": "CE1", "REG_OUTPUT_CE": "CE2"}
    return multiplier(name, site, parameters, CE0="1'b1", CE1=enable, CE2="1'b1", **others)


def test_an_enable_that_nextpnr_moves_to_ce3_is_found(tmp_path):
    (message,), config = placed(tmp_path, [holding(f"m{site}", site, f"en[{n}]") for n, site in enumerate((0, 1, 4))])

    assert "MULT18_4.REG_INPUTB_CE CE3" in config
    assert "another register's enable on CE3" in message


@pytest.mark.verify
def test_modes_that_are_written_get_no_caveat_although_nextpnr_moves_their_signals(tmp_path):
    on_ce3 = OUTPUT | {"REG_OUTPUT_CE": "CE3"}
    cells = [
        holding("first", 0, "en[0]"),
        holding("second", 1, "pins[3]"),
        multiplier("inferred", 5, {}),
        multiplier("enabled", 0, on_ce3, SECOND_BLOCK, CE3="en[3]", RST0="en[2]"),
    ]

    messages, config = placed(tmp_path, cells)

    assert "MULT18_1.REG_INPUTB_CE CE2" in config
    assert messages == []


@pytest.mark.verify
def test_a_default_that_nextpnr_leaves_behind_when_it_moves_the_signal_is_found(tmp_path):
    cells = [multiplier("first", 0, INPUTS, CE0="en[0]"), multiplier("second", 1, INPUTS, CE0="en[1]")]

    messages, config = placed(tmp_path, cells)

    assert "Connection to CE0 remapped to CE1" in (tmp_path / "nextpnr.log").read_text()
    assert "MULT18_1.REG_INPUTA_CE CE0" in config
    assert ["now picks another signal" in message for message in messages] == [True, True]


@pytest.mark.verify
@pytest.mark.parametrize(
    ("kind", "usual", "lost", "pins"),
    [
        ("MULT18X18D", {}, {"HIGHSPEED_CLK": "CLK0", "CAS_MATCH_REG": "TRUE"}, {"CLK0": "clk", "A0": "a"}),
        ("MULT18X18D", {"REG_INPUTC_CLK": "CLK0"}, {"REG_INPUTC_CE": "CE1"}, {"CLK0": "clk", "CE1": "a"}),
        ("DP16KD", {}, {"DIA0MUX": "INV"}, {"CLKA": "clk", "DIA0": "a"}),
        ("DP16KD", {"DATA_WIDTH_A": 36}, {"WRITEMODE_A": "READBEFOREWRITE"}, {"CLKA": "clk"}),
        ("PDPW16KD", {}, {"DATA_WIDTH_W": 18}, {"CLKW": "clk"}),
        ("SB_MAC16", {"A_REG": 1}, {"NEG_TRIGGER": 1}, {"CLK": "clk", "A": "a"}),
    ],
)
def test_a_parameter_that_is_reported_changes_nothing_in_the_configuration(tmp_path, kind, usual, lost, pins):
    part = ("ice40-up5k", "--asc") if kind == "SB_MAC16" else ()

    none, without = placed(tmp_path / "without", [instance(kind, "u", usual, pins)], *part)
    messages, config = placed(tmp_path / "with", [instance(kind, "u", usual | lost, pins)], *part)

    assert (none, len(messages)) == ([], len(lost))
    assert all(any(f"{name} of {kind}" in message for message in messages) for name in lost)
    assert config == without


@pytest.mark.verify
def test_the_output_of_an_adder_loses_its_enable(tmp_path):
    def bus(pin, wire, width):
        return {f"{pin}{bit}": f"{wire}[{bit}]" for bit in range(width)}

    def feeding(name):
        factors = bus("ROA", f"{name}_a", 18) | bus("ROB", f"{name}_b", 18)
        return {"A0": "a", "SIGNEDP": f"{name}_signed"} | bus("P", name, 36) | factors

    adder = {"CLK0": "clk", "CE0": "en[0]", "SIGNEDIA": "p_signed", "SIGNEDIB": "q_signed"}
    adder |= bus("MA", "p", 36) | bus("MB", "q", 36) | bus("A", "p_factors", 36) | bus("B", "q_factors", 36)
    cells = [
        "wire [35:0] p, q; wire [17:0] p_a, p_b, q_a, q_b; wire p_signed, q_signed;",
        "wire [35:0] p_factors = {p_b, p_a}, q_factors = {q_b, q_a};",
        *(instance("MULT18X18D", f"u_{name}", {}, feeding(name)) for name in "pq"),
        instance("ALU54B", "sum", {"REG_OUTPUT0_CLK": "CLK0"}, adder),
    ]

    (message,), config = placed(tmp_path, cells)

    assert "REG_OUTPUT0_CE of ALU54B" in message
    assert "REG_OUTPUT0_CLK CLK0" in config and "REG_OUTPUT0_CE" not in config
