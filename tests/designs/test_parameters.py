"""A value in `params` means what the declaration and its spelling say, on every flow."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from montbench.jobs.basics.documents import load_document
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.designs.design import Design
from montbench.jobs.designs.parameters import parameter_caveats
from montbench.jobs.spec.sweep import expand_job
from montbench.workers.outline.reading import units_of
from montbench.workers.toolchains.vendor.project import parameter_literals
from support.designs import elaborated, output_of, refusal

# A declaration, the value as it is typed in YAML, and the same value in the design's language.
VERILOG = [
    ('parameter P = "FALSE"', '"TRUE"', '"TRUE"'),
    ('parameter P = "FALSE"', "TRUE", '"TRUE"'),
    ('parameter P = "false"', "true", '"true"'),
    ('parameter [39:0] P = "OFF"', "on", '"on"'),
    ('parameter P = "00"', "007", '"007"'),
    ('parameter P = "1"', "12", '"12"'),
    ('parameter P = "0x00"', "'\"0x10\"'", '"0x10"'),
    ("parameter P = 0", "True", "1"),
    ("parameter P = 1", "no", "0"),
    ("parameter P = 0", "016", "16"),
    ("parameter P = 0", "1_000", "1000"),
    ("parameter P = 0", "0b101", "5"),
    ("parameter P = 0", "8'hf0", "240"),
    ("parameter integer P = 0", "010", "10"),
    ("parameter [7:0] P = 0", "00000101", "5"),
    ("parameter [W-1:0] P = 0", '"10000101"', "133"),
    ("parameter [7:0] P = 0", "101", "101"),
    ("parameter P = 4'b0000", "1010", "10"),
]
VHDL = [
    ("std_logic_vector(7 downto 0)", '"00000101"', '"00000101"', "8'b00000101"),
    ("std_logic_vector(0 to 2*W-13)", "1010", '"1010"', "4'b1010"),
    ("std_logic_vector", "0010", '"0010"', "4'b0010"),
    ("unsigned(W-1 downto 0)", "0x2a", "42", "8'b00101010"),
    ("signed(7 downto 0)", "-2", "-2", "8'b11111110"),
    ("nibble", "0110", '"0110"', "4'b0110"),
    ("string", "TRUE", '"TRUE"', '"TRUE"'),
    ("string", "00000101", '"00000101"', '"00000101"'),
    ("boolean", "TRUE", "true", "1'b1"),
    ("boolean", "0", "false", "1'b0"),
    ("std_logic", "\"'1'\"", "'1'", "1'b1"),
    ("natural", "010", "10", "10"),
    ("integer", "8'hff", "255", "255"),
]
TYPES = """library ieee; use ieee.std_logic_1164.all;
package types is subtype nibble is std_logic_vector(3 downto 0); end;
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all; use work.types.all;
"""


def typed(values):
    """As they come out of a sweep file, and out of the service's second reading of what it has stored."""
    text = "design: {top: top, sources: [top.v]}\nparams:\n" + "".join(f"  {n}: {v}\n" for n, v in values.items())
    [spec] = expand_job(load_document(text.encode())).jobs
    assert expand_job(spec.model_dump(mode="json", exclude_defaults=True)).jobs == [spec]
    return spec.params


def for_vendors(name, text, params):
    return parameter_literals(
        Design(name="top", top="top", sources=(name,)), params, {name: text.encode()}, ("1'b0", "1'b1")
    )


@pytest.mark.parametrize("suffix", ["v", "sv"])
def test_a_verilog_parameter_gets_what_was_meant(tmp_path, suffix):
    """Each bit of `q` says that one parameter has the value that the language would give it."""
    declared = ", ".join(re.sub(r"\bP\b", f"P{index}", case[0]) for index, case in enumerate(VERILOG))
    checks = ", ".join(f"P{index} == {case[2]}" for index, case in enumerate(VERILOG))
    text = f"""module top #(parameter W = 8, {declared}) (input clk, output reg [31:0] q);
        always @(posedge clk) q <= {{{checks}}}; endmodule"""
    params, all_right = typed({f"P{index}": case[1] for index, case in enumerate(VERILOG)}), "1" * len(VERILOG)

    assert f"{output_of(elaborated(tmp_path, {f'top.{suffix}': text}, params)[1]):b}" == all_right

    given = ", ".join(f".{name}({value})" for name, value in for_vendors("top.v", text, params).items())
    (tmp_path / "t.v").write_text(
        f"""{text}\nmodule t; reg clk = 0; wire [31:0] q; top #({given}) u (clk, q);
        initial begin #1 clk = 1; #1 $display("%0b", q); end endmodule"""
    )
    subprocess.run(["iverilog", "-o", "t", "t.v"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["vvp", "t"], cwd=tmp_path, text=True).strip() == all_right


def test_a_vhdl_generic_gets_what_was_meant(tmp_path):
    declared = "; ".join(f"P{index} : {case[0]}" for index, case in enumerate(VHDL))
    checks = " ".join(f"if P{index} = {case[2]} then q({index}) <= '1'; end if;" for index, case in enumerate(VHDL))
    text = f"""{TYPES} entity top is generic (W : natural := 8; {declared});
        port (clk : in std_logic; q : out std_logic_vector(31 downto 0)); end;
        architecture rtl of top is begin process (clk) begin if rising_edge(clk) then
        q <= (others => '0'); {checks} end if; end process; end;"""
    params = typed({f"p{index}": case[1] for index, case in enumerate(VHDL)})

    figures, rtlil = elaborated(tmp_path, {"top.vhd": text}, params)

    assert f"{output_of(rtlil):b}" == "1" * len(VHDL)
    assert for_vendors("top.vhd", text, params) == {f"P{index}": case[3] for index, case in enumerate(VHDL)}
    assert figures.top.vhdl_standard == "2008"


@pytest.mark.parametrize(
    ("declared", "value", "message"),
    [
        ('parameter P = "FALSE"', "true", "is ambiguous.*TRUE, or '\"true\"'"),
        ('parameter P = "slow"', "2", "is ambiguous"),
        ('parameter P = "0x00"', "0x10", "is read as a number"),
        ("parameter P = 0", "00000101", "8'b00000101 for bits, 101 for a number"),
        ("parameter P = 0", "ffff0001", "a number such as"),
        ("parameter P = `DEFAULT", "TRUE", "1 for the number"),
        ('parameter P = 0, parameter Q = P == "TRUE"', "TRUE", "is ambiguous"),
        ("parameter [7:0] P = 0", "0101", "has 4 bits"),
        ("parameter [7:0] P = 0", "256", "does not fit"),
        ("parameter integer P = 0", "wide", "a whole number"),
        ("P : std_logic_vector(7 downto 0)", "0101", "has 4 bits"),
        ("P : std_logic_vector(7 downto 0)", "4'h5", "does not suit"),
        ("P : std_logic_vector", "101", "may be bits or a decimal number"),
        ("P : boolean", "2", "true, false, 1 or 0"),
    ],
)
def test_a_value_that_could_mean_two_things_is_refused(declared, value, message):
    name, text = "top.vhd", f"entity top is generic ({declared}); end;"
    if declared.startswith("parameter"):
        name, text = "top.v", f"module top #({declared}) (); endmodule"

    with pytest.raises(InvalidInputError, match=f"params.P: .*{message}"):
        for_vendors(name, text, typed({"P": value}))


def test_the_front_end_refuses_such_a_value_as_a_fault_of_the_source(tmp_path):
    text = 'module top #(parameter REG = "FALSE") (output q); assign q = REG == "TRUE"; endmodule'

    assert 'is ambiguous for `REG = "FALSE"`' in refusal(tmp_path, {"top.v": text}, params={"REG": True})


def test_a_number_that_looks_like_too_few_bits_is_a_caveat():
    contents = {"top.vhd": b"entity top is generic (A, B, C : unsigned(7 downto 0); D : natural); end;"}

    [caveat] = parameter_caveats(units_of(contents)[0], {"A": 101, "B": 10000101, "C": 12, "D": 101}, contents)

    assert "params.A is taken as the decimal number 101" in caveat.message


@pytest.mark.parametrize(
    ("context", "declarations", "standard"),
    [
        ("", "shared variable v : bit := '0';", "1993"),
        ("library unisim; use unisim.vcomponents.all;", "signal context : bit;", "1993"),
        ("library unisim; use unisim.vcomponents.all;", "", "2008"),
    ],
)
def test_vhdl_that_is_not_legal_in_2008_is_known_as_older(tmp_path, context, declarations, standard):
    text = f"""{context} entity top is port (clk, a : in bit; q : out bit); end;
        architecture rtl of top is {declarations} begin process (clk) begin
        if clk'event and clk = '1' then {"q <= v; v := a;" if "shared" in declarations else "q <= a;"} end if;
        end process; end;"""

    assert elaborated(tmp_path, {"top.vhd": text}, for_vendor=True)[0].top.vhdl_standard == standard
    if not context:
        ghdl = Path(shutil.which("ghdl")).resolve()
        assert subprocess.run([ghdl, "-s", "--std=08", "top.vhd"], cwd=tmp_path, capture_output=True).returncode
